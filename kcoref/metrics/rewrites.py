"""How often a rewritten pronoun names the right entity."""

from collections.abc import Sequence

from kcoref.document import Document
from kcoref.metrics.pronouns import gold_antecedents, is_judged, key_of
from kcoref.result import Resolution
from kcoref.rewrite.edits import rewrite


def rewrite_figures(pairs: Sequence[tuple[Document, Resolution]]) -> dict[str, float]:
    """Accuracy is over the rewrites that the corpus can judge. Coverage is the share that were
    rewritten of the third-person pronouns whose entity has a noun, and recall the share that were
    rewritten rightly."""
    judged = right = covered = answerable = 0
    for document, result in pairs:
        gold, parse = document.gold, result.parse
        if gold is None or not gold.coverage.has_whole_entities:
            continue
        antecedents = gold_antecedents(parse, gold)
        answerable += sum(map(bool, antecedents.values()))
        for edit in rewrite(result).edits:
            token = parse.token_span(edit.span)[0]
            if len(edit.sources) == 1 and is_judged(parse, token, gold, antecedents):
                judged += 1
                right += key_of(parse, edit.sources[0]) in antecedents.get(token, ())
                covered += bool(antecedents.get(token))
    if not judged:
        return {}
    return {
        "rewrite_accuracy": right / judged,
        "rewrite_coverage": covered / max(1, answerable),
        "rewrite_recall": right / max(1, answerable),
    }
