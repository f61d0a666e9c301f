// The policy gradient of the B-cubed reward. `kcoref ranker train` starts it from top pairs.
local ranker = import 'lib/ranker.libsonnet';

function(language='en') ranker(
  language,
  objective={ type: 'reinforce' },
  epochs=1,
  learning_rate=1e-4,
)
