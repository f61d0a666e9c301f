"""What a message such as "Tell me about X" brings up. The parser is weak on questions, and often
finds no noun in "What is rewilding?", so this goes by the words."""

import re

from kcoref.document import Parse, Span
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.rewrite.gaps import RELATIONAL
from kcoref.text.pronouns import pronoun_form

_FRAMES = re.compile(
    r"(?:(?:and|so|now|okay|ok|oh) (?:, )?)*(?:"
    r"(?:what|who) (?:is|are|was|were|'s) (?P<asked>.+?)"
    r"(?: like| about| (?:used |known |famous )?for| made (?:of|from))?"
    r"|(?:(?:can|could) you |please )?"
    r"(?:tell me (?:more )?about|explain|describe|(?:what|how) about) (?P<told>.+?)"
    r"|(?:how|what) (?:does|do|did) (?P<doing>.+?) (?:work|do|mean)"
    r")(?: [?.!])?"
)
_LONGEST = 5  # tokens
_JOINING = ("ADP", "CCONJ", "SCONJ", "AUX", "DET")
_OF_A_PREDICATE = ("VBN", "VBD", "JJ", "JJR", "JJS", "RB", "RP", "IN")
_GOING_ON = ("happening", "missing", "changing", "coming")
_LEANING = frozenset(
    "this that these those there other others else some any one ones next best more most so".split()  # noqa: SIM905
)


def subject_of(parse: Parse, message: Span) -> Span | None:
    """That of its last sentence."""
    if message[0] == message[1]:
        return None
    first = max(message[0], parse.sentences[parse.sentence_of[message[1] - 1]][0])
    text = " ".join(parse.lowered[first : message[1]])
    if (found := _FRAMES.fullmatch(text)) is None:
        return None
    start, end = (first + text.count(" ", 0, edge) for edge in found.span(found.lastgroup or 0))
    return (start, end + 1) if _is_a_term(parse, range(start, end + 1)) else None


def _is_a_term(parse: Parse, tokens: range) -> bool:
    """One name or compound, which leans on nothing."""
    if len(tokens) > _LONGEST or any(pronoun_form(parse, token) for token in tokens):
        return False
    last, words = tokens[-1], parse.lowered[tokens[0] : tokens[-1] + 1]
    if words[0] in ("in", "on", "at", "for", "with", "to") or not _LEANING.isdisjoint(words):
        return False
    edges = min(last, tokens[0] + (words[0] == "the")), last
    is_name = all(parse.words[token][0].isupper() for token in edges)
    is_phrase = any(parse.pos[token] in _JOINING for token in tokens[1:])
    return is_name or not (is_phrase or parse.lemmas[last] in RELATIONAL or _says(parse, tokens))


def _says(parse: Parse, tokens: range) -> bool:
    """As in "What is included?". The tagger takes many a rare noun for an adjective too."""
    word = parse.lowered[tokens[-1]]
    if word in _GOING_ON or not word[-1].isalnum():
        return True
    is_rare_noun = len(tokens) == 1 and len(word) > len("wrong") and word in load_lexicon().nouns
    return parse.tags[tokens[-1]] in _OF_A_PREDICATE and not is_rare_noun
