// The context layer alone.
local pronoun = import '../lib/pronoun.libsonnet';

pronoun(knowledge=[])
