// The max-margin loss with fixed costs. `kcoref ranker train` starts it from top pairs.
local ranker = import 'lib/ranker.libsonnet';

function(language='en') ranker(
  language,
  objective={ type: 'heuristic', false_new: 0.8, false_anaphor: { en: 0.4, zh: 0.5 }[language] },
  epochs=1,
  learning_rate=1e-4,
)
