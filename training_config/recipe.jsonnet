// The stages of `kcoref recipe`. `corpora` is a JSON list of those that it was given or has made.
local common = import 'lib/common.libsonnet';
local resolver = import 'resolver.jsonnet';

function(stage, data, runs, corpora)
  local inData(paths) = [data + '/' + path for path in paths];
  local public = inData(['ontogum/train', 'litbank/train', 'gap/gap-development.tsv']);
  local shared = {
    train_data_path: public + inData(['winobias/dev_*']) + [resolver.train_data_path] + std.parseJson(corpora),
    validation_data_path: inData(['ontogum/dev', 'litbank/dev', 'gap/gap-validation.tsv']),
    trainer+: { checkpointer+: { save_every_num_seconds: 600 } },
  };
  // Short batches give a CPU more steps for its time.
  local student = resolver + shared + common.in_parts(900) + {
    model+: { scorers_from: 'default' },  // the shipped bundle's, which saves the first epochs
    data_loader+: { batch_sampler+: { words: 500 } },
    trainer+: { num_epochs: 2 },
  };
  {
    adapter: (import 'accurate.jsonnet') + shared + {
      train_data_path: public + std.parseJson(corpora),
      validation_data_path: inData(['ontogum/dev', 'litbank/dev']),
      trainer+: { num_epochs: 1 },
    },
    widen: self.adapter {
      train_data_path: inData(['ontogum/train']) + std.parseJson(corpora),
      validation_data_path: resolver.validation_data_path,  // the next stage calibrates
      trainer+: {
        optimizer+: {
          lr: 6e-4,
          parameter_groups: [[['encoder\\.layers'], { lr: 4e-4 }], common.slow_attention],
        },
      },
    },
    teacher: (import 'teacher.jsonnet') + shared + { trainer+: { num_epochs: 1 } },
    distil: student {
      train_data_path: std.parseJson(corpora),
      model+: { teacher: runs + '/teacher/model.tar.gz' },
      trainer+: { num_epochs: 1 },
    },
    student: student,
  }[stage]
