// The two-layer model. `model` and `reader` hold what differs from the defaults.
local common = import 'common.libsonnet';

function(knowledge, model={}, reader={}) common.run(
  reader,
  {
    type: 'kcoref_pronoun',
    word_vectors: { type: 'frozen_transformer', model_name: common.encoder },
    knowledge: knowledge,
    // Lower than the paper's, which suit a hundred epochs on ten times the text.
    word_dropout: 0.2,
    lstm_dropout: 0.2,
  } + model,
  words_per_batch=400,
  trainer={
    num_epochs: 2,
    validation_metric: '+all_f1',
    grad_norm: 5.0,
    optimizer: { type: 'adam', lr: 1e-3, parameter_groups: [common.slow_attention] },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 20 },
  },
)
