// The pronoun paper's own setting: OntoNotes, gold mentions, GloVe and ELMo. You supply the files:
// put them in these places, or change the paths in a copy of this file.
local pronoun = import 'lib/pronoun.libsonnet';

pronoun(
  knowledge=[
    { type: 'plurality', binary: true },
    { type: 'animacy_gender', binary: true },
    { type: 'preference', back_off: false },
  ],
  reader={
    mentions: 'gold',
    token_indexers: {
      glove: { type: 'single_id' },
      characters: { type: 'characters', min_padding_length: 5 },
      elmo: { type: 'elmo_characters' },
    },
  },
  model={
    word_vectors: {
      type: 'text_field',
      embedder: {
        token_embedders: {
          glove: {
            type: 'embedding',
            pretrained_file: 'data/glove.840B.300d.txt',
            embedding_dim: 300,
            trainable: false,
          },
          characters: {
            type: 'character_encoding',
            embedding: { embedding_dim: 8, vocab_namespace: 'token_characters' },
            encoder: { type: 'cnn', embedding_dim: 8, num_filters: 50, ngram_filter_sizes: [3, 4, 5] },
          },
          elmo: {
            type: 'kcoref_elmo',
            options_file: 'data/elmo/options.json',
            weight_file: 'data/elmo/weights.hdf5',
          },
        },
      },
    },
    genres: ['bc', 'bn', 'mz', 'nw', 'pt', 'tc', 'wb'],
    most_survivors: 200,
    word_dropout: 0.5,
    lstm_dropout: 0.4,
  },
) + {
  train_data_path: 'data/ontonotes/train',
  validation_data_path: 'data/ontonotes/development',
  // Words that training never shows keep their vectors.
  vocabulary: {
    pretrained_files: { tokens: $.model.word_vectors.embedder.token_embedders.glove.pretrained_file },
    min_pretrained_embeddings: { tokens: 200000 },
  },
  data_loader: { batch_size: 1, shuffle: true },
  trainer+: { num_epochs: 100, patience: 10, learning_rate_scheduler: null },
}
