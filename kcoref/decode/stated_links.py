"""Links that a text states outright, and that are too rare in the corpora to be learned."""

from dataclasses import replace

from kcoref.decode import places
from kcoref.decode.letters import Links, letter_links
from kcoref.document import Parse
from kcoref.models.shared.scores import FixedLink, Scores
from kcoref.text.appositions import Apposition, cut_apart
from kcoref.text.definitions import find_definitions
from kcoref.text.mentions import mention_at

SOURCE = "wording"
_SURE = 0.95  # judged, not fitted
INTRODUCED = "is the name that is given"


def with_stated_links(scores: Scores) -> Scores:
    parse = scores.parse
    at_head = {m.head: index for index, m in enumerate(scores.mentions) if m.kind != "list"}
    by_key = {mention.key: index for index, mention in enumerate(scores.mentions)}
    terms, defined = {}, []
    for term, meaning in find_definitions(parse):
        own, other = (by_key.get(mention_at(parse, span).key) for span in (term, meaning))
        if own is not None and other is not None:
            terms[tuple(parse.words[slice(*term)])] = scores.mentions[own].head
            defined.append(Apposition(other, own))
    links = [
        *(_uses_of_terms(parse, terms) if terms else ()),
        *_former_and_latter(parse, at_head),
        *letter_links(parse),
        *_introductions(parse),
    ]
    fixed = {
        at_head[own]: FixedLink(at_head[other], chance, SOURCE, fact)
        for some, chance in (
            (places.place_links(parse, scores.mentions), places.SURE),
            (links, _SURE),
        )
        for own, other, fact in some
        if own in at_head and other in at_head
    }
    return replace(
        scores,
        mentions=cut_apart(parse, scores.mentions, defined),
        appositions=[*scores.appositions, *defined],
        fixed={**fixed, **scores.fixed},
    )


def _uses_of_terms(parse: Parse, terms: dict[tuple[str, ...], int]) -> Links:
    last_words = {term[-1] for term in terms}
    for token, word in enumerate(parse.words):
        if word in last_words and not parse.dependents(token, "nummod"):
            first = min([token, *parse.dependents(token, "compound", "amod")])
            if (head := terms.get(tuple(parse.words[first : token + 1]), token)) < token:
                yield token, head, "is defined as this"


def _former_and_latter(parse: Parse, at_head: dict[int, int]) -> Links:
    for token, word in enumerate(parse.lowered):
        if word in ("former", "latter") and token in at_head and parse.lowered[token - 1] == "the":
            first = parse.sentences[max(0, parse.sentence_of[token] - 1)][0]
            pairs = (_pair_at(parse, t) for t in range(token - 2, first, -1) if t in at_head)
            if pair := next(filter(None, pairs), None):
                yield token, pair[word == "latter"], f"is the {word} of two"


def _pair_at(parse: Parse, second: int) -> tuple[int, int] | None:
    """As in "plums and pears", or "compared plums with pears"."""
    above = parse.heads[second]
    if parse.deps[second] == "conj":
        return above, second
    if parse.deps[second] == "pobj" and parse.lowered[above] in ("with", "than", "against", "to"):
        word = parse.heads[above]
        firsts = [word] if parse.pos[word] in ("NOUN", "PROPN") else parse.dependents(word, "dobj")
        return (firsts[0], second) if firsts else None
    return None


def _introductions(parse: Parse) -> Links:
    """As in "I'm Ann" and "my name is Ann"."""
    for verb in (token for token, lemma in enumerate(parse.lemmas) if lemma == "be"):
        names = [t for t in parse.dependents(verb, "attr") if parse.pos[t] == "PROPN"]
        if not names or parse.dependents(verb, "neg") or parse.dependents(names[0], "det", "poss"):
            continue
        if not {"ADJ", "ADP", "VERB"}.isdisjoint(parse.pos[verb + 1 : names[0]]):
            continue
        if "," in parse.words[verb + 1 : names[0]]:  # "Here I am, Ann" is said to her
            continue
        for subject in parse.dependents(verb, "nsubj"):
            owners = parse.dependents(subject, "poss") if parse.lemmas[subject] == "name" else []
            if owners or (parse.lowered[subject] == "i" and subject < verb):
                yield (*owners, subject)[0], names[0], INTRODUCED
