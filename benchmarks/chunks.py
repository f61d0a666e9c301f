"""How many entities get their name in chunks of about 100 words, and how many of those are right.

.venv/bin/python benchmarks/chunks.py data/gum/test [--model accurate]

An entity's names are the heads of its mentions that the treebank tags as proper nouns. It is due
where a chunk mentions it, but in none of those words. An added name is judged if its head is a
proper noun, and is right if that word heads a mention of the entity or stands in apposition to one.
The model reads plain text; with --speakers, it is also told who speaks, as the corpus has it.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import kcoref
from kcoref.corpora import read_documents
from kcoref.document import Document, Parse, Span
from kcoref.io.files import numbered_lines
from kcoref.metrics.naming import head_of_span, proper_heads
from kcoref.rewrite.english import EnglishGrammar
from kcoref.rewrite.references import Kind, References
from kcoref.text.pronouns import pronoun_form

WORDS = 100
GROUPS = ("third person", "I, we or you")


def chunks(parse: Parse) -> Iterator[Span]:
    first = 0
    for _, end in parse.sentences:
        span = parse.char_span((first, end))
        if len(parse.text[slice(*span)].split()) >= WORDS or end == len(parse):
            yield span
            first = end


def with_treebank_tags(parse: Parse, document: Document, path: Path) -> Parse:
    rows = (line.split("\t") for _, line in numbered_lines(path))
    tags = [cells[3] for cells in rows if cells[0].isdigit()]
    at = {start: tag for (start, _), tag in zip(document.tokens, tags, strict=True)}
    return replace(parse, pos=[at.get(start, "X") for start, _ in parse.offsets])


def group_of(parse: Parse, heads: list[int]) -> str:
    forms = (pronoun_form(parse, head) for head in heads)
    return GROUPS[all(form and form.person < 3 for form in forms)]


def count(result: kcoref.Result, path: Path) -> Counter[tuple[str, str]]:
    (document,), parse, counts = read_documents(path), result.parse, Counter[tuple[str, str]]()
    tagged = with_treebank_tags(parse, document, path)
    read, prose = result.in_prose or (result, None)
    references = References(read, EnglishGrammar(read).namer)
    clusters = [[parse.token_span(span) for span in own] for own in document.gold.clusters]
    heads = [[head_of_span(parse, span) for span in own] for own in document.gold.clusters]
    entity_at = {head: number for number, own in enumerate(heads) for head in own}
    for chunk in chunks(parse):
        tokens, due, right = range(*parse.token_span(chunk)), {}, set()
        for number, own in enumerate(heads):
            names, inside = proper_heads(tagged, own), [head for head in own if head in tokens]
            said = (parse.lowered[a:b] for a, b in clusters[number] if a in tokens)
            if names and inside and all(map(names.keys().isdisjoint, said)):
                due[number] = group_of(parse, inside)
        for kind, (_, end), name, _ in references.within(
            prose.in_prose(chunk) if prose else chunk
        ).references:
            if not name.sources:  # a speaker whom the text never names, so the corpus cannot judge
                continue
            source = head_of_span(parse, name.sources[0])
            is_name = "PROPN" in (parse.pos[source], tagged.pos[source]) and not name.sources[1:]
            if is_name and kind in (Kind.PRONOUN, Kind.DESCRIPTION):
                number, group = entity_at.get(end - 1), group_of(parse, [end - 1])
                own = [] if number is None else heads[number]
                known = sum(
                    (proper_heads(p, own, apposed=True) for p in (parse, tagged)), Counter()
                )
                counts[group, "added"] += 1
                if parse.lowered[source] in known:
                    counts[group, "right"] += 1
                    right.add(number)
        counts.update((group, "due") for group in due.values())
        counts.update((due[number], "named") for number in right & due.keys())
    return counts


def summary(counts: Counter[tuple[str, str]]) -> Iterator[str]:
    for title, groups in [("all", GROUPS), *((group, [group]) for group in GROUPS)]:
        due, named, added, right = (
            sum(counts[group, key] for group in groups)
            for key in ("due", "named", "added", "right")
        )
        yield (
            f"{title}: {named / max(1, due):.1%} of {due} entities get their name; "
            f"{right / max(1, added):.1%} of {added} added names are right"
        )


def as_read(document: Document, *, speakers: bool) -> Document:
    """The corpus writes a speaker as "#IdaRoth"."""
    turns = (
        replace(turn, speaker=re.sub("(?<=[a-z])(?=[A-Z])", " ", turn.speaker.lstrip("#")))
        for turn in (document.turns if speakers else ())
    )
    return Document(document.id, document.text, turns=tuple(turns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of CoNLL-U files, one document each")
    parser.add_argument("--model")
    parser.add_argument("--speakers", action="store_true")
    arguments = parser.parse_args()
    paths = sorted(arguments.corpus.glob("*.conllu"))
    documents = (document for path in paths for document in read_documents(path))
    texts = (as_read(document, speakers=arguments.speakers) for document in documents)
    results = kcoref.load(arguments.model).resolve_many(texts)
    print(*summary(sum(map(count, results, paths), Counter())), sep="\n")


if __name__ == "__main__":
    main()
