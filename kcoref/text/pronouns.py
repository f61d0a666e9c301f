"""Which words are pronouns."""

from kcoref.document import Parse, Span
from kcoref.text.languages import LANGUAGES, PronounForm

_ACRONYMS = ("IT", "US")
_STRAY_MARKS = ".,;:!?-–—_*\"'()[]"


def pronoun_form(parse: Parse, token: int) -> PronounForm | None:
    forms = LANGUAGES[parse.language].pronouns
    form = forms.get(parse.lowered[token])
    if form is None:
        # The tokeniser leaves "I." and "him--" whole. In a name, "I." is an initial.
        bare = parse.lowered[token].strip(_STRAY_MARKS)
        return forms[bare] if bare in forms and not _is_in_a_name(parse, token) else None
    is_acronym = parse.words[token] in _ACRONYMS and not _is_shouted(parse, token)
    is_acronym |= parse.lowered[token] in ("it", "us") and _follows_the(parse, token)
    # "a gold mine", "World War I"
    is_noun = parse.lowered[token] in ("mine", "i") and (
        parse.tags[token] == "CD" or _has_modifier(parse, token)
    )
    return None if is_acronym or is_noun else form


def _is_in_a_name(parse: Parse, token: int) -> bool:
    is_acronym = parse.words[token].strip(_STRAY_MARKS) in _ACRONYMS
    return is_acronym or parse.deps[token] == "compound" or _has_modifier(parse, token)


def _follows_the(parse: Parse, token: int) -> bool:
    return token > 0 and parse.lowered[token - 1] == "the"


def _has_modifier(parse: Parse, token: int) -> bool:
    return bool(parse.dependents(token, "det", "poss", "compound"))


def _is_shouted(parse: Parse, token: int) -> bool:
    start, end = parse.sentences[parse.sentence_of[token]]
    neighbours = parse.words[max(start, token - 2) : min(end, token + 3)]
    beside = parse.words[max(start, token - 1) : min(end, token + 2)]  # not so in "HR, IT, PR"
    return sum(map(str.isalpha, beside)) > 1 and all(word == word.upper() for word in neighbours)


def is_target(parse: Parse, token: int) -> bool:
    """Whether this is one of the pronoun paper's: third person and not reflexive."""
    form = pronoun_form(parse, token)
    is_third = form is not None and form.person == 3 and form.role != "reflexive"
    return is_third and parse.lowered[token] in LANGUAGES[parse.language].pronouns


def names_nothing(parse: Parse, tokens: Span) -> bool:
    """Whether a span is a lone pronoun of any kind, and so cannot be given as an antecedent."""
    start, end = tokens
    return end - start == 1 and (
        pronoun_form(parse, start) is not None
        or (
            parse.lowered[start] in LANGUAGES[parse.language].pointers
            and parse.words[start] != "WHO"
        )
    )
