"""Mentions: found by rule in a parse, or given as spans and matched to it."""

from typing import NamedTuple

from kcoref.document import Parse, Span
from kcoref.text.languages import LANGUAGES
from kcoref.text.pronouns import pronoun_form

KINDS = ("pronoun", "nominal", "proper", "list")
LONGEST_MENTION = 50  # tokens on each side of the head

_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "poss", "dative", "attr", "appos"})
_RELATIVES = frozenset({"WDT", "WP", "WP$", "EX"})
_CONJUNCTS = ("conj", "cc", "preconj")
_FAMILY = ("Son", "Sons", "Daughter", "Daughters", "Associates", "Co", "Co.")
_BRACKETS = {")": "(", "]": "[", '"': '"'}


class Mention(NamedTuple):
    """Token offsets. A coordination shares its head with its first conjunct."""

    start: int
    end: int
    head: int
    kind: str

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def key(self) -> tuple[int, bool]:
        """What two spans share when they are the same mention with other boundaries."""
        return self.head, self.kind == "list"

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


def in_text_order(mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: (mention.start, -mention.end, mention.head))


def detect_mentions(parse: Parse) -> list[Mention]:
    """One mention for each noun phrase, pronoun and coordination; no two share a key or a span."""
    found: dict[Span, Mention] = {}
    for token in range(len(parse)):
        if pronoun_form(parse, token):
            found[token, token + 1] = Mention(token, token + 1, token, "pronoun")
        elif not _heads_a_mention(parse, token):
            continue
        else:
            span = _phrase(parse, token, skip=_CONJUNCTS)
            found.setdefault(span, Mention(*span, token, _kind_of_word(parse, token)))
        if parse.deps[token] != "conj" and parse.dependents(token, "conj"):
            span = _phrase(parse, token, skip=())
            if _is_coordination(parse, span, token):
                found.setdefault(span, Mention(*span, token, "list"))
    return in_text_order(list(found.values()))


def mention_at(parse: Parse, tokens: Span) -> Mention:
    """The mention with these boundaries, such as a corpus gives them."""
    head = head_of(parse, tokens)
    kind = "list" if _is_coordination(parse, tokens, head) else _kind_of_word(parse, head)
    return Mention(*tokens, head, kind)


def head_of(parse: Parse, tokens: Span) -> int:
    start, end = tokens
    words = [t for t in range(start, end) if parse.pos[t] not in ("PUNCT", "PART")] or [end - 1]
    if LANGUAGES[parse.language].head_is_last:
        return words[-1]
    tops = [t for t in words if parse.heads[t] == t or not start <= parse.heads[t] < end] or words
    nouns = [t for t in tops if parse.pos[t] in ("NOUN", "PROPN", "PRON")] or tops
    return min(nouns, key=lambda token: (depth_of(parse, token), -token))


def may_be_a_firm(parse: Parse, mention: Mention) -> bool:
    """Names joined as in "Marks & Spencer" or "Hale and Sons", however they were parsed."""
    if parse.pos[mention.head] != "PROPN":
        return False
    words, head = parse.words, mention.head
    if mention.kind != "list":
        return head > mention.start and words[head - 1] == "&"
    for last in parse.dependents(head, "conj"):
        if words[last - 1] == "and" and words[last] in _FAMILY:
            return True
        if parse.pos[last] == "PROPN" and "&" in words[head:last]:
            return True
    return False


def without_possessive_marker(parse: Parse, tokens: Span) -> Span:
    start, end = tokens
    return (start, end - 1) if end - start > 1 and parse.tags[end - 1] == "POS" else tokens


def path_to_root(parse: Parse, token: int) -> list[int]:
    path = [token]
    while parse.heads[path[-1]] != path[-1]:
        path.append(parse.heads[path[-1]])
    return path


def depth_of(parse: Parse, token: int) -> int:
    return len(path_to_root(parse, token)) - 1


def _kind_of_word(parse: Parse, token: int) -> str:
    if pronoun_form(parse, token):
        return "pronoun"
    return "proper" if parse.pos[token] == "PROPN" else "nominal"


def _is_coordination(parse: Parse, tokens: Span, head: int) -> bool:
    return any(tokens[0] <= other < tokens[1] for other in parse.dependents(head, "conj"))


def _heads_a_mention(parse: Parse, token: int) -> bool:
    pos, dep = parse.pos[token], parse.deps[token]
    if dep in LANGUAGES[parse.language].name_parts:
        # A name before a common noun can be referred to: "the Boeing factory ... its".
        return pos == "PROPN" and parse.pos[parse.heads[token]] == "NOUN"
    if pos in ("NOUN", "PROPN"):
        return True
    return dep in _ARGUMENTS and pos != "PUNCT" and parse.tags[token] not in _RELATIVES


def _phrase(parse: Parse, head: int, skip: tuple[str, ...]) -> Span:
    """The head's subtree, without conjuncts if asked, a possessive marker or stray punctuation."""
    start, end = head, head + 1
    waiting = []
    for child in parse.children[head]:
        if parse.deps[child] in skip and child > head:
            break
        if parse.deps[child] not in (*skip, "case", "punct", "intj", "mark"):
            waiting.append(child)
    for token in waiting:  # grows
        if abs(token - head) <= LONGEST_MENTION:
            start, end = min(start, token), max(end, token + 1)
            waiting += parse.children[token]
    last = end
    while start < head and parse.pos[start] == "PUNCT":
        start += 1
    while end - 1 > head and parse.pos[end - 1] == "PUNCT":
        end -= 1
    if end < min(last + 1, len(parse)) and (opening := _BRACKETS.get(parse.words[end])):
        inside = parse.words[start:end]
        unclosed = inside.count(opening) % 2 if opening == '"' else opening in inside
        end += bool(unclosed) and (opening == '"' or parse.words[end] not in inside)
    return start, end
