// The mention ranker: one stage of its schedule, in one language.
local common = import 'common.libsonnet';

local chinese_reader = {
  language: 'zh',
  raw_text: true,  // spaCy segments, as it will for users; gold is aligned by character offsets
  token_indexers: {
    words: { type: 'single_id' },
    characters: { type: 'characters', min_padding_length: 1 },
  },
};

local languages = {
  en: {
    model+: {
      word_vectors: { type: 'frozen_transformer', model_name: common.encoder },
      // OntoNotes', then those of OntoGUM's training set. Any other sets no feature.
      genres: std.split('bc bn mz nw pt tc wb academic bio conversation court interview news speech textbook vlog voyage', ' '),
    },
  },
  zh: {
    dataset_reader+: chinese_reader { type: 'kcoref.plugin.ranker_reader.PartsReader', words: 500 },
    validation_dataset_reader: chinese_reader { type: 'kcoref.plugin.CorpusReader' },
    train_data_path: 'fixtures/chinese/train.jsonl',
    validation_data_path: 'fixtures/chinese/dev.jsonl',
    datasets_for_vocab_creation: ['train'],
    vocabulary: { min_count: { tokens: 5, token_characters: 5 } },
    model+: {
      // Learned from the corpus. For word2vec or GloVe, give `words` a `pretrained_file`.
      word_vectors: { type: 'text_field', embedder: { token_embedders: {
        words: { type: 'embedding', embedding_dim: 32 },
        characters: {
          type: 'character_encoding',
          embedding: { embedding_dim: 32, vocab_namespace: 'token_characters' },
          encoder: { type: 'boe', embedding_dim: 32, averaged: true },
        },
      } } },
      initializer: { regexes: [['word_vectors', { type: 'normal', std: 0.3 }]] },
    },
  },
};

function(language, objective, epochs, learning_rate, model={}) common.run(
  reader={},
  model={
    type: 'kcoref_ranker',
    objective: objective,
    // The paper has 50 and 0.5, for static vectors and a far longer schedule.
    word_size: 64,
    word_dropout: 0.2,
  } + model,
  words_per_batch=250,
  trainer={
    num_epochs: epochs,
    validation_metric: '+conll_f1',
    optimizer: { type: 'rmsprop', lr: learning_rate, alpha: 0.9, eps: 1e-5 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 10 },
  },
) + languages[language]
