"""Which words are pronouns."""

from kcoref.document import Parse, Span
from kcoref.syntax.languages import LANGUAGES, PronounForm

_ACRONYMS = ("IT", "US")


def pronoun_form(parse: Parse, token: int) -> PronounForm | None:
    form = LANGUAGES[parse.language].pronouns.get(parse.lowered[token])
    if form is None:
        return None
    is_acronym = parse.words[token] in _ACRONYMS and not _is_shouted(parse, token)
    # "a gold mine", "World War I"
    is_noun = parse.lowered[token] in ("mine", "i") and (
        parse.tags[token] == "CD" or bool(parse.dependents(token, "det", "poss", "compound"))
    )
    return None if is_acronym or is_noun else form


def _is_shouted(parse: Parse, token: int) -> bool:
    start, end = parse.sentences[parse.sentence_of[token]]
    neighbours = parse.words[max(start, token - 2) : min(end, token + 3)]
    beside = parse.words[max(start, token - 1) : min(end, token + 2)]  # not so in "HR, IT, PR"
    return sum(map(str.isalpha, beside)) > 1 and all(word == word.upper() for word in neighbours)


def is_target(parse: Parse, token: int) -> bool:
    """Whether this is one of the pronoun paper's: third person and not reflexive."""
    form = pronoun_form(parse, token)
    return form is not None and form.person == 3 and form.role != "reflexive"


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
