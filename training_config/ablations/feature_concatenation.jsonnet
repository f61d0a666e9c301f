// Knowledge as input to the context layer, with no second layer.
local pronoun = import '../lib/pronoun.libsonnet';

pronoun(knowledge=['plurality', 'animacy_gender', 'preference'], model={ concatenate: true })
