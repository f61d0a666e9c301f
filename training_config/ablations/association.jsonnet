// Preference as a count's ratio to chance, in place of the count.
local pronoun = import '../lib/pronoun.libsonnet';

pronoun(knowledge=['plurality', 'animacy_gender', { type: 'preference', association: true }])
