// What every config shares.
{
  encoder: 'sentence-transformers/all-MiniLM-L6-v2',
  knowledge: ['plurality', 'animacy_gender', 'preference'],
  // With any of these, the resolver's knowledge layer weighs entities.
  entity_knowledge: self.knowledge + [
    'pronouns_so_far',
    'entity_kind',
    'entity_number',
    'name_match',
    'modifiers',
    'binding',
    'speaking',
    'spoken_to',
    'prominence',
    'recency',
    'noun_fit',
  ],
  // At the others' rate, attention settles on the first source to learn, and starves the rest.
  slow_attention: [['knowledge\\.weighers'], { lr: 5e-5 }],
  // Long training documents in parts, and validation on whole ones.
  in_parts(words):: {
    validation_dataset_reader: super.dataset_reader,
    dataset_reader+: { type: 'kcoref.plugin.ranker_reader.PartsReader', words: words },
  },

  // With no cuda_device, AllenNLP uses a GPU when there is one.
  run(reader, model, words_per_batch, trainer):: {
    dataset_reader: { type: 'kcoref.plugin.CorpusReader' } + reader,
    train_data_path: 'fixtures/sample/train.jsonl',
    validation_data_path: 'fixtures/sample/dev.jsonl',
    model: model,
    data_loader: { batch_sampler: { type: 'word_budget', words: words_per_batch } },
    trainer: { run_confidence_checks: false, checkpointer: { keep_most_recent_by_count: 1 } } + trainer,
    include_in_archive: ['assets'],
  },
}
