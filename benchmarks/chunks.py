"""How many entities get their name in chunks of about 100 words, and how many of those are right.

.venv/bin/python benchmarks/chunks.py data/gum/test [--model accurate]

An entity is due where a chunk mentions it, but never by a proper noun, and the document does. An
added name is judged if it holds a proper noun, and is right if that heads a mention of the entity.
"""

import argparse
from collections import Counter
from collections.abc import Iterator

import kcoref
from kcoref.corpora import read_documents
from kcoref.document import Gold, Parse, Span
from kcoref.metrics.naming import head_of_span, proper_heads
from kcoref.rewrite.english import EnglishGrammar
from kcoref.rewrite.references import Kind, References

WORDS = 100


def chunks(parse: Parse) -> Iterator[Span]:
    first = 0
    for _, end in parse.sentences:
        span = parse.char_span((first, end))
        if len(parse.text[slice(*span)].split()) >= WORDS or end == len(parse):
            yield span
            first = end


def count(result: kcoref.Result, gold: Gold) -> Counter[str]:
    parse, counts = result.parse, Counter[str]()
    read, prose = result.in_prose or (result, None)
    references = References(read, EnglishGrammar(read).namer)
    heads = [[head_of_span(parse, span) for span in cluster] for cluster in gold.clusters]
    entity_at = {head: number for number, own in enumerate(heads) for head in own}
    names = [proper_heads(parse, own, apposed=True) for own in heads]
    for chunk in chunks(parse):
        tokens = range(*parse.token_span(chunk))
        inside = ([head for head in own if head in tokens] for own in heads)
        due = {
            number
            for number, own in enumerate(inside)
            if own and proper_heads(parse, heads[number]) and not proper_heads(parse, own)
        }
        right = set()
        for reference in references.within(prose.in_prose(chunk) if prose else chunk).references:
            source = head_of_span(read.parse, reference.name.sources[0])
            is_name = (
                reference.kind in (Kind.PRONOUN, Kind.DESCRIPTION) and parse.pos[source] == "PROPN"
            )
            if is_name and len(reference.name.sources) == 1:
                number = entity_at.get(reference.tokens[1] - 1)
                is_right = number is not None and parse.lowered[source] in names[number]
                counts.update(added=1, right=is_right)
                right |= {number} if is_right else set()
        counts.update(due=len(due), named=len(due & right))
    return counts


def summary(counts: Counter[str]) -> str:
    return (
        f"{counts['named'] / counts['due']:.1%} of {counts['due']} entities get their name; "
        f"{counts['right'] / counts['added']:.1%} of {counts['added']} added names are right"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    documents = list(read_documents(arguments.corpus))
    results = kcoref.load(arguments.model).resolve_many(document.text for document in documents)
    pairs = zip(results, documents, strict=True)
    print(summary(sum((count(result, document.gold) for result, document in pairs), Counter())))


if __name__ == "__main__":
    main()
