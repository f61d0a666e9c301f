// The stages of `kcoref recipe`. `corpora` is a JSON list of those that it was given or has made.
local common = import 'lib/common.libsonnet';
local resolver = import 'resolver.jsonnet';

function(stage, data, runs, corpora)
  local inData(paths) = [data + '/' + path for path in paths];
  local public = inData(['ontogum/train', 'litbank/train', 'gap/gap-development.tsv', 'winobias/dev_*']);
  local shared = {
    train_data_path: public + [resolver.train_data_path] + std.parseJson(corpora),
    validation_data_path: inData(['ontogum/dev', 'litbank/dev', 'gap/gap-validation.tsv']),
    trainer+: { checkpointer+: { save_every_num_seconds: 600 } },
  };
  // Short batches give a CPU more steps for its time.
  local student = resolver + shared + common.in_parts(900) + {
    model+: { scorers_from: 'default' },  // the shipped bundle's, which saves the first epochs
    data_loader+: { batch_sampler+: { words: 500 } },
    trainer+: { num_epochs: 2 },
  };
  local accurate = (import 'accurate.jsonnet') + shared + { trainer+: { num_epochs: 1 } };
  {
    broad: accurate {
      train_data_path: inData(['ontogum/train']) + std.parseJson(corpora),
      validation_data_path: inData(['ontogum/dev']),
      // The rate stays up, for the final stage to bring it down.
      trainer+: { learning_rate_scheduler: { type: 'constant_with_warmup', num_warmup_steps: 40 } },
    },
    final: accurate {
      train_data_path: public + std.parseJson(corpora),
      validation_data_path: inData(['ontogum/dev', 'litbank/dev']),
      dataset_reader+: { words: 700 },  // longer parts teach the links to names far back
    },
    teacher: (import 'teacher.jsonnet') + shared + { trainer+: { num_epochs: 1 } },
    distil: student {
      train_data_path: std.parseJson(corpora),
      model+: { teacher: runs + '/teacher/model.tar.gz' },
      trainer+: { num_epochs: 1 },
    },
    student: student,
  }[stage]
