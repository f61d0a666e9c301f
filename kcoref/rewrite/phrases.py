"""Cutting an English mention down to the short, definite phrase that can stand for a pronoun."""

from collections.abc import Sequence
from typing import NamedTuple

from kcoref.document import Parse, Span
from kcoref.text.mentions import head_of
from kcoref.text.pronouns import names_nothing, pronoun_form

Word = int | str  # a token of the text, or a word of our own

LONGEST_MENTION = 120  # tokens
LONGEST_PHRASE = 8  # tokens, beyond which modifiers go
MOST_CONJUNCTS = 4

# "Every pupil raised her hand" does not mean "every pupil raised every pupil's hand".
_QUANTIFIERS = frozenset(
    {"every", "each", "no", "any", "either", "neither", "none", "nobody", "nothing", "whoever"}
    | {"which", "what", "whose", "whichever", "whatever"}
    | {a + b for a in ("every", "any", "some") for b in ("one", "body", "thing")}
)
_INDEFINITES = frozenset({"a", "an", "some", "one", "several", "many", "various", "certain"})
_INDEFINITES |= {"numerous"}
_AMOUNTS = frozenset({"lot", "lots", "number", "couple", "plenty", "dozens", "majority", "rest"})
_PLURALS = frozenset({"police", "people", "cattle", "folk", "clergy", "personnel", "poultry"})
_BOUNDS = (["up", "to"], ["at", "least"], ["at", "most"])
_ARTICLES = frozenset({"the", "a", "an"})
_ORDERS = frozenset(
    "beat blend boil chop cook cube dice drain fry grate grill heat mash mince mix peel "  # noqa: SIM905
    "rinse roast shred slice soak stir toast top toss trim wash whisk".split()
)
_NOUNS = ("NOUN", "PROPN")


class Phrase(NamedTuple):
    words: tuple[Word, ...]
    plural: bool
    proper: bool = False
    coordinated: bool = False


def short_phrase(parse: Parse, tokens: Span) -> Phrase | None:
    """None for what cannot be repeated: a quantified phrase, a clause, a pronoun."""
    if not 0 < tokens[1] - tokens[0] <= LONGEST_MENTION or names_nothing(parse, tokens):
        return None
    conjuncts = _conjuncts(parse, tokens)
    if len(conjuncts) == 1:
        return _single(parse, tokens)
    between = range(conjuncts[-2][1], conjuncts[-1][0])
    joiner = next((t for t in between if parse.pos[t] == "CCONJ"), None)
    if joiner is None:  # commas alone set off an apposition
        return _single(parse, conjuncts[0])
    if len(conjuncts) > MOST_CONJUNCTS or parse.lowered[joiner] not in ("and", "&"):
        return None
    parts = [_single(parse, conjunct) for conjunct in conjuncts]
    found = [part.words for part in parts if part]
    if len(found) < len(parts):
        return None
    words = [word for part in found[:-1] for word in (*part, ",")][:-1]
    return Phrase((*words, joiner, *found[-1]), plural=True, coordinated=True)


def _conjuncts(parse: Parse, tokens: Span) -> list[Span]:
    start, end = tokens
    heads, starts = [head_of(parse, tokens)], [start]
    for head in heads:  # grows
        heads += [other for other in parse.dependents(head, "conj") if head < other < end]
    heads.sort()
    for previous, first in zip(heads, heads[1:], strict=False):
        while (left := min(parse.children[first], default=first)) in range(previous + 1, first):
            first = left
        starts.append(first)
    spans = []
    for first, last in zip(starts, [*starts[1:], end], strict=True):
        while last - 1 > first and parse.pos[last - 1] in ("CCONJ", "PUNCT", "ADV"):
            last -= 1
        spans.append((first, last))
    return spans


def _single(parse: Parse, tokens: Span) -> Phrase | None:
    start, end = tokens
    head = head_of(parse, tokens)
    if pronoun_form(parse, head):  # a conjunct, as in "he and Ann"
        return Phrase((head,), plural=False) if end - start == 1 else None
    if _is_an_amount(parse, start, head):
        return None
    is_ordered = _opens_with_an_order(parse, start, head)
    start = _first_word(parse, start + is_ordered, head)
    if _is_quantified(parse, start, head) or not _is_nominal(parse, (start, end), head):
        return None
    if parse.pos[head] != "PROPN" and (name := _apposed_name(parse, head, end)):
        return _single(parse, name)
    stop = _name_end(parse, head, end)
    has_of = stop + 1 < end and parse.lowered[stop] == "of"
    if has_of and (parse.pos[head] not in _NOUNS or parse.lowered[head] in _AMOUNTS | {"one"}):
        return _part_of(parse, head, (stop + 1, end))
    proper = parse.pos[head] == "PROPN"
    core = [*_modifiers(parse, start, head), *range(head, stop)]
    complement = _complement(parse, (stop, end), proper)
    if len(core) + len(complement) > LONGEST_PHRASE:
        complement = []
    plural = _is_plural(parse, core[0], head)
    # "Pupils who cheat" are not all pupils.
    narrowed = not complement and stop < end and parse.pos[stop] != "PUNCT" and not proper
    narrowed |= is_ordered or _are_particular(parse, head)
    own = _balanced(parse, [*core, *complement])
    spelling = "".join(parse.words[token] for token in own)
    if spelling.count("(") != spelling.count(")"):
        return None
    words = _definite(parse, own, head, narrowed)
    return Phrase(tuple(words), plural, proper)


def _first_word(parse: Parse, start: int, head: int) -> int:
    """Skips what belongs to the sentence more than to the thing: "even", "such", "all"."""
    while start < head and (
        parse.pos[start] in ("PUNCT", "CCONJ", "INTJ", "SCONJ", "ADP")
        and parse.words[start + 1] != "-"
        or parse.tags[start] == "PDT"
        or parse.lowered[start : start + 2] in (["so", "many"], ["very", "many"])
        or parse.deps[start] == "preconj"
        or _ARTICLES.issuperset(parse.lowered[start : start + 2])  # a slip of the tongue
        or parse.pos[start] == "ADV"
        and parse.pos[start + 1] not in ("ADJ", "VERB", "PUNCT")
    ):
        start += 1
    return start


def _is_an_amount(parse: Parse, start: int, head: int) -> bool:
    """As "all employees", "not many" and "up to 500 workers", of whom each has their own."""
    words = parse.lowered[start:head]
    is_all = "all" in words and parse.tags[start + words.index("all")] == "DT"
    return is_all or "not" in words[:1] or "than" in words or words[:2] in _BOUNDS


def _opens_with_an_order(parse: Parse, start: int, head: int) -> bool:
    """The parser takes "Drain noodles" for a kind of noodles."""
    opens = start < head and start == parse.sentences[parse.sentence_of[start]][0]
    return opens and parse.lowered[start] in _ORDERS and not parse.deps[head].startswith("nsubj")


def _are_particular(parse: Parse, head: int) -> bool:
    """After "We ordered chairs", "they" are the chairs, and not chairs in general."""
    is_object = parse.tags[head] == "NNS" and parse.deps[head] == "dobj"
    return is_object and parse.tags[parse.heads[head]] == "VBD"


def _is_quantified(parse: Parse, start: int, head: int) -> bool:
    return (
        parse.lowered[start] in ("few", "most")
        or parse.lowered[start : start + 2] == ["many", "a"]
        or any(word in _QUANTIFIERS for word in parse.lowered[start : head + 1])
    )


def _is_nominal(parse: Parse, tokens: Span, head: int) -> bool:
    start, end = tokens
    if any(parse.pos[token] == "AUX" for token in range(start, head)):
        return False
    if parse.pos[head] in _NOUNS:
        return True
    if "of" in parse.lowered[head + 1 : min(end, head + 2)]:
        return parse.pos[head] != "VERB"
    if start < head:
        return parse.tags[start] in ("DT", "PRP$") and not parse.dependents(head, "nsubj")
    # The tagger takes many a rare name for something else.
    is_closed_class = parse.pos[head] in ("PRON", "DET", "NUM", "AUX", "PUNCT")
    is_name = parse.words[head][:1].isupper() or parse.deps[head] in ("nsubj", "dobj", "pobj")
    return end - start == 1 and is_name and not is_closed_class


def _apposed_name(parse: Parse, head: int, end: int) -> Span | None:
    """The name in "my aunt, Rosa Diaz" or "a woman called Rosa"."""
    is_named = head + 2 < end and parse.lowered[head + 1] in ("called", "named")
    if is_named and parse.pos[head + 2] == "PROPN":
        stop = _name_end(parse, head + 2, end)
        if stop == end or parse.tags[stop] != "POS":
            return head + 2, stop
    for other in parse.dependents(head, "appos"):
        first = min([other, *parse.dependents(other, "compound", "det")])
        is_next = first == head + 1 or (first == head + 2 and parse.words[head + 1] == ",")
        if is_next and other < end and parse.pos[other] == "PROPN":
            return first, _name_end(parse, other, end)
    return None


def _name_end(parse: Parse, head: int, end: int) -> int:
    """Words that follow the head and are one with it: "Apollo 11", "sister-in-law"."""
    stop = head + 1
    while stop < end:
        if parse.words[stop] in ("-", "/") and stop + 1 < end and _touches(parse, stop):
            stop += 2
        elif parse.pos[stop] in ("PROPN", "NUM", "NOUN") and not parse.dependents(stop, "relcl"):
            stop += 1
        else:
            break
    return stop


def _touches(parse: Parse, token: int) -> bool:
    return parse.offsets[token - 1][1] == parse.offsets[token][0]


def _part_of(parse: Parse, head: int, whole: Span) -> Phrase | None:
    """Makes "that guest" of "one of the guests", and "those guests" of "two of the guests"."""
    noun = head_of(parse, whole)
    if parse.tags[noun] not in ("NNS", "NNPS"):
        return None
    if parse.lowered[head] != "one":
        return Phrase(("those", noun), plural=True)
    has_singular = parse.tags[noun] == "NNS" and parse.lemmas[noun] != parse.lowered[noun]
    return Phrase(("that", parse.lemmas[noun]), plural=False) if has_singular else None


def _modifiers(parse: Parse, start: int, head: int) -> list[int]:
    owners = [t for t in range(start, head) if parse.tags[t] in ("POS", "PRP$")]
    has_article = start < head and parse.pos[start] == "DET"
    after = owners[-1] + 1 if owners else start + has_article
    first = head
    while first > after and (
        parse.pos[first - 1] == "PROPN"
        or parse.words[first - 1] == "-"
        or parse.words[first] == "-"
        or (parse.pos[head] != "PROPN" and parse.deps[first - 1] == "compound")
        or (parse.words[first - 1][0].isupper() and parse.tags[first - 1] != "JJ")
    ):
        first -= 1
    is_bare_name = parse.pos[head] == "PROPN" and after == start and first > start
    if is_bare_name and parse.words[first - 1].islower() and parse.words[head][0].isupper():
        return list(range(first, head))  # "poor old Emma"
    if head - start < LONGEST_PHRASE - 2 and "," not in parse.words[after:head]:
        return list(range(start, head))
    return [*range(start, after), *range(first, head)]


def _complement(parse: Parse, rest: Span, proper: bool) -> list[int]:
    """An of-phrase, or the rest of a name such as "Centre for Ageing"; others attach unsafely."""
    first, end = rest
    if first + 1 >= end or parse.pos[first] != "ADP":
        return []
    noun = head_of(parse, (first + 1, end))
    is_name = proper and parse.pos[noun] == "PROPN" and parse.lowered[first] in ("for", "on")
    if not (parse.lowered[first] == "of" or is_name) or parse.pos[noun] not in (*_NOUNS, "NUM"):
        return []
    last = max([noun, *(other for other in parse.dependents(noun, "conj") if other < end)])
    stop = _name_end(parse, last, end)
    if stop < end and parse.lowered[stop] == "of":
        further = _complement(parse, (stop, end), proper)
        return [*range(first, stop), *further] if further else []
    return list(range(first, stop))


def _balanced(parse: Parse, tokens: list[int]) -> list[int]:
    """Drops quotation marks and brackets whose partners were cut off."""
    for token in [t for t in tokens if "(" in parse.words[t][1:]]:  # the "401(k" of "401(k)"
        if parse.words[token + 1 : token + 2] == [")"]:
            tokens = sorted({*tokens, token + 1})
    spelling = "".join(parse.words[token] for token in tokens)
    stray = {'"'} if spelling.count('"') % 2 else set()
    for pair in ("()", "[]"):
        stray |= set(pair) if spelling.count(pair[0]) != spelling.count(pair[1]) else set()
    return [token for token in tokens if parse.words[token] not in stray] or tokens


def _definite(parse: Parse, tokens: Sequence[int], head: int, narrowed: bool) -> list[Word]:
    first, rest = tokens[0], tokens[1:]
    word = parse.lowered[first]
    if first != head and parse.pos[first] != "PROPN" and parse.words[first + 1] not in ("-", "'s"):
        if word == "another":
            return ["the", "other", *rest]
        if word in _INDEFINITES:
            return ["the", *rest]
        if parse.pos[first] == "NUM" and parse.pos[head] != "PROPN":
            return ["the", *tokens]
    is_determined = any(parse.tags[t] in ("DT", "POS", "PRP$") for t in tokens if t < head)
    return ["the", *tokens] if narrowed and not is_determined else [*tokens]


def _is_plural(parse: Parse, first: int, head: int) -> bool:
    if parse.tags[head] in ("NNS", "NNPS") or parse.lowered[head] in _PLURALS:
        return True
    if parse.lowered[first] in ("these", "those", "both"):
        return True
    if parse.pos[head] == "PROPN":  # "the Lakers", but not "James"
        return parse.lowered[first] == "the" and parse.words[head].endswith("s")
    return parse.pos[head] in ("ADJ", "NUM") and first < head and parse.lowered[head] != "one"
