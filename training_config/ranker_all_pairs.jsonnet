// The mention ranker's first stage. `kcoref ranker train` runs all five.
local ranker = import 'lib/ranker.libsonnet';

function(language='en') ranker(
  language,
  objective={ type: 'all_pairs' },
  epochs=2,
  learning_rate=1e-3,
  model={ wrong_pair_rate: 0.25 },
)
