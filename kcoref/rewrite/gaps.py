"""The signs that a question leaves its topic out, and the place where that would go."""

from collections.abc import Collection, Iterator
from math import log

from kcoref.document import Parse, Span
from kcoref.text.pronouns import pronoun_form

_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "NUM")
_COMPLEMENTS = ("prep", "relcl", "acl", "poss", "appos")
# Nouns that are of something, by WordNet's class or by themselves.
RELATIONAL = frozenset(
    "advantage alternative application argument benefit cause complication con consequence cost "  # noqa: SIM905
    "criticism cure danger deadline difference disadvantage downside drawback effect evidence "
    "example exception feature fee history impact importance kind limit limitation method option "
    "origin outcome population price pro problem process purpose reason remedy requirement result "
    "risk role rule salary sign size stage step symptom treatment type use variety version".split()
)
_LEANING = ("other", "else", "also", "more", "another", "next", "after", "then", "there", "any")
_POINTING = ("this", "that", "these", "those")


def content_words(parse: Parse, tokens: Span) -> set[str]:
    return {parse.lemmas[token] for token in range(*tokens) if parse.pos[token] in _CONTENT}


def _open_nouns(parse: Parse, tokens: Span) -> Iterator[int]:
    """Common nouns that nothing ties to anything."""
    for token in range(*tokens):
        is_head = parse.pos[token] == "NOUN" and parse.deps[token] not in ("compound", "npadvmod")
        is_tied = parse.dependents(token, *_COMPLEMENTS) or parse.tags[token + 1 : token + 2] == [
            "IN"
        ]
        modifiers = parse.dependents(token, "compound", "amod", "nmod")
        if is_head and not is_tied and all(parse.pos[other] != "PROPN" for other in modifiers):
            yield token


def bare_definites(parse: Parse, tokens: Span) -> Iterator[int]:
    """The heads of such as "the symptoms"."""
    for noun in _open_nouns(parse, tokens):
        first = parse.heads[noun] if parse.deps[noun] == "conj" else noun
        articles = [parse.lowered[token] for token in parse.dependents(first, "det")]
        if "the" in articles and not parse.dependents(noun, "conj"):
            yield noun


def stand_in(parse: Parse, tokens: Span) -> int | None:
    """The "one" of "a cheaper one"."""
    ones = (t for t in range(*tokens) if parse.lowered[t] in ("one", "ones"))
    return next(
        (
            t
            for t in ones
            if parse.deps[t] != "nummod"
            and not parse.dependents(t, "prep")
            and parse.lowered[t - 1] not in ("which", "no")
            and (parse.deps[t] not in ("nsubj", "poss") or parse.dependents(t, "det", "amod"))
        ),
        None,
    )


def owned_noun(parse: Parse, tokens: Span) -> int | None:
    """The noun that the topic would follow, after an "of"."""
    relational = (t for t in _open_nouns(parse, tokens) if parse.lemmas[t] in RELATIONAL)
    last = (t for t in relational if not parse.dependents(t, "conj"))
    return next(last, next(bare_definites(parse, tokens), None))


def gap_features(parse: Parse, question: Span, earlier: Collection[str]) -> dict[str, float]:
    """`earlier` has the content words of the messages before."""
    tokens, words = range(*question), parse.lowered[slice(*question)]
    nouns = [t for t in tokens if parse.pos[t] in ("NOUN", "PROPN")]
    specific = [t for t in nouns if parse.lemmas[t] not in RELATIONAL]
    is_question = "?" in words or parse.tags[question[0]] in (
        "WP",
        "WRB",
        "WDT",
        "VBZ",
        "VBP",
        "MD",
        "VBD",
    )
    definites = list(bare_definites(parse, question))
    features = {
        "": 1,
        "no question": not is_question,
        "length": log(len(words)),
        "no noun": not nouns,
        "no specific noun": not specific,
        "specific nouns": log(1 + len(specific)),
        "new name": any(parse.pos[t] == "PROPN" and parse.lemmas[t] not in earlier for t in nouns),
        "old name": any(parse.pos[t] == "PROPN" and parse.lemmas[t] in earlier for t in nouns),
        "old noun": any(parse.pos[t] == "NOUN" and parse.lemmas[t] in earlier for t in specific),
        "bare definite": bool(definites),
        "only bare definites": bool(definites)
        and {parse.heads[t] if parse.deps[t] == "compound" else t for t in nouns} <= set(definites),
        "open relational noun": any(
            parse.lemmas[t] in RELATIONAL for t in _open_nouns(parse, question)
        ),
        "tied noun": any(parse.dependents(t, "prep") for t in nouns),
        "indefinite subject": any(
            parse.deps[t] in ("nsubj", "attr")
            and parse.lowered[t] not in RELATIONAL
            and t not in definites
            for t in specific
        ),
        "asks what something is": words[:2] in (["what", "is"], ["what", "are"], ["what", "'s"])
        and "the" not in words,
        "asks who did what": words[0] == "who" and any(parse.deps[t] == "dobj" for t in specific),
        "has a thing of its own": any(
            parse.lowered[owner] in ("my", "our", "your")
            for t in specific
            for owner in parse.dependents(t, "poss")
        ),
        "specific definite": any(noun in specific for noun in definites),
        "what about": words[1:2] == ["about"],
        "stand-in": stand_in(parse, question) is not None,
        "points": any(word in _POINTING for word in words),
        "third person": any((f := pronoun_form(parse, t)) and f.person == 3 for t in tokens),
        "first person": "i" in words or "my" in words,
        **{f"says {word}": word in words for word in (*_LEANING, "article", "happened", "you")},
    }
    return {name: float(value) for name, value in features.items()}
