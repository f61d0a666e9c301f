// The stages of `kcoref recipe`. `corpora` is a JSON list of those that it was given or has made.
local common = import 'lib/common.libsonnet';
local resolver = import 'resolver.jsonnet';

function(stage, data, runs, corpora)
  local inData(paths) = [data + '/' + path for path in paths];
  local made = std.parseJson(corpora);
  local public = inData(['ontogum/train', 'litbank/train', 'gap/gap-development.tsv']);
  local dev = inData(['ontogum/dev', 'litbank/dev']);
  local shared = { trainer+: { num_epochs: 1, checkpointer+: { save_every_num_seconds: 600 } } };
  local rates(usual, others) = {
    trainer+: { optimizer+: { lr: usual, parameter_groups: others + [common.slow_attention] } },
  };
  local accurate = (import 'accurate.jsonnet') + shared;
  local student = resolver + shared + common.in_parts(900) + {
    dataset_reader+: { type: 'kcoref.plugin.ranker_reader.ScoredReader', altered: 0.15 },
    validation_data_path: dev + inData(['gap/gap-validation.tsv']),
    model+: {
      encoder: runs + '/narrow',
      precision: 'bfloat16',  // float32 is faster without a GPU, AMX or AVX512-BF16
      knows_singular_they: true,
      from_noun_bias: -0.25,
      pronoun_to_noun_bias: 0.25,
    },
  };
  {
    adapter: accurate {
      train_data_path: public + made,
      validation_data_path: dev,
      model+: { knowledge: common.knowledge, pruning_threshold: 1e-4, window: 512 },
    },
    widen: self.adapter + rates(6e-4, [[['encoder\\.layers'], { lr: 4e-4 }]]) + {
      train_data_path: inData(['ontogum/train']) + made,
      validation_data_path: resolver.validation_data_path,  // the next stage calibrates
    },
    entities: accurate {
      dataset_reader: resolver.dataset_reader,
      train_data_path: made,
      validation_data_path: dev,
      model+: { frozen_encoder: true, gender_prior: 6, from_noun_bias: -0.25, pronoun_to_noun_bias: 0.25 },
      trainer+: {
        optimizer+: { lr: 3e-3, parameter_groups: [[['pairs'], { lr: 1e-4 }], [['weighers|entity'], { lr: 5e-4 }]] },
        learning_rate_scheduler+: { warmup_steps: 20 },
      },
    },
    narrow: { encoder: 'sentence-transformers/all-MiniLM-L12-v2', layers: 6, width: 640 },
    distil: student {
      train_data_path: made,
      model+: { dropout: 0.0, knowledge: [] },  // F_k passes no gradient to the encoder, so it can wait
      trainer+: { validation_metric: '-loss', learning_rate_scheduler+: { warmup_steps: 200 } },
    },
    student: student {
      train_data_path: public + inData(['winobias/dev_*']) + [resolver.train_data_path] + made,
      model+: { pruning_threshold: 0.05, rewrite_threshold: 0.8, gender_prior: 3, rare_names: 0.8 },
      data_loader+: { batch_sampler+: { words: 500 } },  // short ones give a CPU more steps for its time
      trainer+: {
        optimizer+: {
          lr: 2e-3,  // for F_k, which is new
          parameter_groups: [
            [['encoder\\.'], { lr: 3e-5 }],
            [['mentions\\.|pairs\\.'], { lr: 1e-4 }],
            [['weighers|knowledge\\.entity'], { lr: 2e-4 }],
          ],
        },
      },
    },
  }[stage]
