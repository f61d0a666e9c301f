"""What the mention ranker is judged by: the CoNLL metrics, and the recall of its mentions."""

from collections import Counter
from dataclasses import replace

from kcoref.document import Coverage, Document, Gold, Parse
from kcoref.metrics.coreference import CorefCounts
from kcoref.metrics.evaluation import count_chains, with_possessive_marker
from kcoref.models.ranker.mentions import ranker_mentions
from kcoref.models.shared.labels import align
from kcoref.result import Resolution


def count_labelled_chains(document: Document, result: Resolution) -> CorefCounts:
    """Unless every entity is labelled, only the clusters that hold a gold mention are judged."""
    assert document.gold is not None
    if document.gold.coverage is not Coverage.COMPLETE:
        labelled = {span for cluster in document.gold.clusters for span in cluster}
        judged = tuple(cluster for cluster in result.clusters if labelled.intersection(cluster))
        result = replace(result, clusters=judged)
    return count_chains(document, result)


def count_detected(parse: Parse, gold: Gold) -> Counter[str]:
    """Gold mentions, detected ones, and the gold ones that are found by head and exactly."""
    mentions = ranker_mentions(parse)
    spans = {parse.char_span(mention.span) for mention in mentions}
    spans |= {with_possessive_marker(parse, span) for span in spans}
    labelled = [span for cluster in gold.clusters for span in cluster]
    return Counter(
        gold=len(labelled),
        detected=len(mentions),
        head=int((align(parse, mentions, gold).entities >= 0).sum()),
        exact=sum(span in spans for span in labelled),
    )
