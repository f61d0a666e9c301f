// The pronoun paper's strongest baseline: allennlp-models' `coref` (Lee et al. 2018).
local common = import 'lib/common.libsonnet';

common.run(
  reader={ mentions: 'gold' },
  model={
    type: 'kcoref_end_to_end',
    word_vectors: { type: 'frozen_transformer', model_name: common.encoder },
    context_layer: { type: 'lstm', input_size: 384, hidden_size: 200, bidirectional: true },
    most_antecedents: 30,
  },
  words_per_batch=400,
  trainer={
    num_epochs: 2,
    validation_metric: '+all_f1',
    grad_norm: 5.0,
    optimizer: { type: 'adam', lr: 1e-3 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 20 },
  },
)
