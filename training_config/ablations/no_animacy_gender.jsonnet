// Without animacy and gender.
local pronoun = import '../lib/pronoun.libsonnet';

pronoun(knowledge=['plurality', 'preference'])
