// A shipped model, trained further: `bundle` is default or accurate. Give it your own two data paths.
(import 'resolver.jsonnet') + {
  model+: { bundle: 'default' },
  data_loader+: { batch_sampler+: { words: 100 } },
  trainer+: {
    num_epochs: 3,
    optimizer+: { lr: 2e-4, parameter_groups: [[['encoder|weighers'], { lr: 5e-5 }]] },
    learning_rate_scheduler+: { warmup_steps: 5 },
  },
}
