// Without plurality.
local pronoun = import '../lib/pronoun.libsonnet';

pronoun(knowledge=['animacy_gender', 'preference'])
