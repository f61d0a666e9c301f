// The sources' scores are summed, not weighed.
local pronoun = import '../lib/pronoun.libsonnet';

pronoun(knowledge=['plurality', 'animacy_gender', 'preference'], model={ attention: false })
