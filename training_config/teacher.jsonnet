// The resolver on roberta-base, fine-tuned whole: a teacher for `model.teacher`.
local common = import 'lib/common.libsonnet';

(import 'resolver.jsonnet') + common.in_parts(500) + {
  model+: { encoder: 'FacebookAI/roberta-base', layers: 10, scorers_from: 'default', dropout: 0 },
  data_loader+: { batch_sampler+: { words: 400 } },
  trainer+: {
    // No gradient reaches the lowest layers, which spares a CPU. With a GPU, override it with [].
    no_grad: ['encoder\\.features', 'transformer\\.embeddings', 'layer\\.[0-3]\\.'],
    optimizer+: {
      lr: 5e-4,
      parameter_groups: [[['encoder\\.transformer'], { lr: 8e-5 }], common.slow_attention],
    },
  },
}
