// The resolver, on the sample corpus. recipe.jsonnet trains it on real corpora.
local common = import 'lib/common.libsonnet';

common.run(
  reader={ raw_text: true, entities: false },
  model={
    type: 'kcoref_resolver',
    encoder: common.encoder,
    knowledge: common.entity_knowledge,
    pruning_threshold: 1e-3,
  },
  words_per_batch=1000,
  trainer={
    num_epochs: 5,
    validation_metric: '+mean_f1',
    grad_norm: 1.0,
    optimizer: {
      type: 'adamw',
      lr: 1e-3,
      weight_decay: 0.01,
      parameter_groups: [
        [['encoder\\.transformer'], { lr: 2e-4 }],
        [['encoder\\.features'], { lr: 5e-4 }],
        common.slow_attention,
      ],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 60 },
  },
)
