// The accurate model: a low-rank adapter on a frozen roberta-large. See docs/recipe.md.
local common = import 'lib/common.libsonnet';

(import 'resolver.jsonnet') + common.in_parts(500) + {
  model+: {
    encoder: 'FacebookAI/roberta-large',
    encoder_revision: '722cf37b1afa9454edce342e7895e588b6ff1d59',
    layers: 20,
    adapter: { rank: 16, scale: 2, first_layer: 8 },
    // int8 is for x86 processors. Use bfloat16 on a GPU or with AMX, and float32 elsewhere.
    precision: 'int8',
    natural_spacing: true,
    knows_singular_they: true,
    rewrite_threshold: 0.78,
    window: 320,
    mention_size: 384,
    hidden: [256, 128],
    dropout: 0.05,
  },
  data_loader+: { batch_sampler+: { words: 300 } },
  trainer+: {
    optimizer+: {
      lr: 9e-4,
      parameter_groups: [[['encoder\\.layers'], { lr: 6e-4 }], common.slow_attention],
    },
    learning_rate_scheduler+: { warmup_steps: 40 },
  },
}
