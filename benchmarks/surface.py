"""How many of the links in clean text survive in capitals, in lower case, without punctuation and
under "> ".

.venv/bin/python benchmarks/surface.py runs/default/modern-dev-*.jsonl [--model accurate]

A third-person pronoun's link survives if its answer overlaps any mention of the entity that it had.
"""

import argparse
import re
from collections.abc import Callable, Iterator

import kcoref
from kcoref.corpora import read_documents
from kcoref.document import Span
from kcoref.text.pronouns import is_target

QUOTE = "> "
FORMS: dict[str, Callable[[str], str]] = {
    "capitals": lambda text: _by_letter(str.upper, text),
    "lower case": lambda text: _by_letter(str.lower, text),
    "no punctuation": lambda text: re.sub(r'[.,;:!?"“”()]', " ", text),
    "quoted": lambda text: QUOTE + text.replace("\n", "\n" + QUOTE),
}


def _by_letter(change: Callable[[str], str], text: str) -> str:
    """One character for one, so that offsets hold: ß stays."""
    return "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def links(result: kcoref.Result, *, is_quoted: bool = False) -> dict[Span, Span]:
    """By the clean text's offsets."""

    def clean(span: Span) -> Span:
        start, end = (
            at - is_quoted * len(QUOTE) * (1 + result.text.count("\n", 0, at)) for at in span
        )
        return start, end

    return {
        clean(pronoun.span): clean(pronoun.antecedents[0].span)
        for pronoun in result.pronouns
        if len(pronoun.antecedents) == 1
        and is_target(result.parse, result.parse.token_span(pronoun.span)[0])
    }


def survivals(clean: kcoref.Result, changed: dict[Span, Span]) -> Iterator[bool]:
    for pronoun, antecedent in links(clean).items():
        entity = next((own for own in clean.clusters if antecedent in own), [antecedent])
        first, last = changed.get(pronoun, (0, 0))
        yield any(first < end and start < last for start, end in entity)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    texts = [document.text for document in read_documents(arguments.corpus)]
    resolver = kcoref.load(arguments.model)
    clean = resolver.resolve_many(texts)
    for name, form in FORMS.items():
        results = resolver.resolve_many(map(form, texts))
        changed = (links(result, is_quoted=name == "quoted") for result in results)
        kept = [own for pair in zip(clean, changed, strict=True) for own in survivals(*pair)]
        print(f"{name}: {sum(kept) / len(kept):.1%} of {len(kept)} links")


if __name__ == "__main__":
    main()
