// The paper's Chinese settings, on the Chinese sample. `kcoref ranker train --language zh` runs
// every stage with them.
(import 'ranker_heuristic.jsonnet')(language='zh')
