// The two-layer pronoun model (Zhang, Song and Song 2019), on the sample corpus.
local pronoun = import 'lib/pronoun.libsonnet';

pronoun(knowledge=[
  'plurality',
  'animacy_gender',
  'preference',
])
