// Without selectional preference.
local pronoun = import '../lib/pronoun.libsonnet';

pronoun(knowledge=['plurality', 'animacy_gender'])
