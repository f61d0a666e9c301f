"""Who is who across a whole book, and who says each of LitBank's quotations.

.venv/bin/python benchmarks/books.py --novel persuasion.txt [--words 30000] [--model accurate]
.venv/bin/python benchmarks/books.py --speakers data/litbank/test data/litbank-quotations/test
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from speed import cut

import kcoref
from kcoref.corpora import read_documents
from kcoref.decode.entity_names import proper_name
from kcoref.document import Cluster, Document, Parse, Span
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.roster import third_person
from kcoref.metrics.naming import head_of_span
from kcoref.text.mentions import mention_at

LARGEST = 12


def novel(result: kcoref.Result) -> str:
    """A main character's name is one of the twelve commonest names of people, as written."""
    parse, lexicon, minority, gendered = result.parse, load_lexicon(), 0, 0
    for entity in sorted(result.entities, key=lambda own: -len(own.mentions))[:LARGEST]:
        used = Counter(
            third_person(parse, parse.token_span(s)[0]) for s in entity.mentions if s[1] - s[0] < 8
        )
        minority, gendered = (
            minority + min(used["he"], used["she"]),
            gendered + used["he"] + used["she"],
        )
    bearers: dict[str, Counter[int]] = defaultdict(Counter)
    for number, entity in enumerate(result.entities):
        for mention in (mention_at(parse, parse.token_span(span)) for span in entity.mentions):
            if mention.kind == "proper":
                bearers[proper_name(parse, mention, lexicon, is_person=True).titled][number] += 1
    people = [
        own
        for own in bearers.values()
        if result.entities[own.most_common(1)[0][0]].kind == "person"
    ]
    main = sorted(people, key=lambda own: -own.total())[:LARGEST]
    together = sum(max(own.values()) for own in main) / sum(own.total() for own in main)
    return (
        f"{together:.1%} of a name's mentions are in one entity; "
        f"{minority / gendered:.1%} of he and she are of the minority gender"
    )


def labelled_quotations(document: Document, labels: Path) -> Iterator[tuple[Span, int]]:
    """Each with its speaker's gold cluster: the largest that has a mention in the label's words."""

    def letters(text: str) -> str:
        return re.sub("[^a-z]", "", text.lower())

    rows = [
        line.split("\t") for line in (labels / f"{document.id}.ann").read_text("utf-8").splitlines()
    ]
    names = {row[1]: letters(row[2]).replace("narrator", "i") for row in rows if row[0] == "ATTRIB"}
    by_size = sorted(enumerate(document.gold.clusters), key=lambda pair: len(pair[1]))
    clusters = {letters(document.text[a:b]): n for n, cluster in by_size for a, b in cluster}
    for row in rows:
        if row[0] == "QUOTE" and names[row[1]] in clusters:
            first, last = (document.sentences[int(row[at])][0] + int(row[at + 1]) for at in (2, 4))
            end = document.tokens[min(last, len(document.tokens) - 1)][1]
            yield (document.tokens[first][0], end), clusters[names[row[1]]]


@lru_cache(maxsize=1)
def _gold_at_heads(parse: Parse, clusters: Sequence[Cluster]) -> dict[int, int]:
    return {head_of_span(parse, span): n for n, own in enumerate(clusters) for span in own}


def gold_entity(result: kcoref.Result, document: Document, mentions: Sequence[Span]) -> int | None:
    """The gold cluster that has most of these mentions."""
    at_head = _gold_at_heads(result.parse, document.gold.clusters)
    heads = (head_of_span(result.parse, span) for span in mentions)
    votes = Counter(at_head[head] for head in heads if head in at_head)
    return max(votes, key=votes.get, default=None)


def speakers(resolver: Any, corpus: Path, labels: Path) -> str:
    verdicts = []
    for document in read_documents(corpus):
        if quotations := list(labelled_quotations(document, labels)):
            result = resolver.resolve(document.text)
        for (start, end), speaker in quotations:
            said = (q.speaker for q in result.quotes if q.span[0] < end and start < q.span[1])
            number = next(said, None)
            mentions = () if number is None else result.entities[number].mentions
            verdicts.append(gold_entity(result, document, mentions) == speaker)
    return (
        f"{sum(verdicts) / len(verdicts):.1%} of {len(verdicts)} quotations have the right speaker"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--novel", type=Path)
    parser.add_argument("--words", type=int, default=60_000)
    parser.add_argument("--speakers", type=Path, nargs=2, metavar=("CORPUS", "QUOTATIONS"))
    parser.add_argument("--model")
    arguments = parser.parse_args()
    resolver = kcoref.load(arguments.model)
    if arguments.novel:
        (text,) = cut(arguments.novel, arguments.words, arguments.words)
        print(novel(resolver.resolve(text)))
    if arguments.speakers:
        print(speakers(resolver, *arguments.speakers))


if __name__ == "__main__":
    main()
