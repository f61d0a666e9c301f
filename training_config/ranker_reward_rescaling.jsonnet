// The max-margin loss with B-cubed costs. `kcoref ranker train` starts it from top pairs.
local ranker = import 'lib/ranker.libsonnet';

function(language='en') ranker(
  language,
  objective={ type: 'reward_rescaling' },
  epochs=1,
  learning_rate=1e-4,
)
