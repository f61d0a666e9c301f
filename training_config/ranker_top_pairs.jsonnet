// The mention ranker's second stage. `kcoref ranker train` starts it from the first.
local ranker = import 'lib/ranker.libsonnet';

function(language='en') ranker(
  language,
  objective={ type: 'top_pairs' },
  epochs=1,
  learning_rate=3e-4,
)
