"""The English words around a pronoun that depend on it: contractions and agreeing verbs."""

import re
from collections.abc import Iterator

from kcoref.document import Parse
from kcoref.text.pronouns import pronoun_form

_CONTRACTIONS = {"s": "is", "d": "would", "ll": "will", "re": "are", "ve": "have", "m": "am"}
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "'re": "is", "'ve": "has"}
_SINGULAR |= {"am": "is", "'m": "is"}
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_AUXILIARIES = ("aux", "auxpass")
_NEGATIONS = ("n't", "nt", "not")
# Participles that make no passive, and passives that take a complement.
_ALWAYS_PERFECT = re.compile(
    r"been|got|gotten|had|gone|come|become|arrived|happened|died|fallen|risen|grown|lived|stayed"
    r"|remained|seemed|appeared|existed|slept|waited|returned|tried|wanted|managed|begun"
)
_PASSIVE_WITH_COMPLEMENT = re.compile(
    r"called|named|considered|supposed|meant|expected|allowed|believed|known|used|designed|bound"
    r"|required|forced|intended|determined|convinced|worried|scared|pleased|surprised|titled"
)
_DEMANDS = frozenset({"ask", "demand", "insist", "propose", "recommend", "request", "require"})


def is_possessive(parse: Parse, token: int) -> bool:
    if parse.lowered[token] != "her":
        form = pronoun_form(parse, token)
        return form is not None and form.role == "possessive"
    if token + 1 == len(parse) or parse.tags[token + 1] in ("DT", "IN", "TO", ".", ",", "CC"):
        return parse.lowered[token + 1 : token + 2] == ["every"] and parse.deps[token] == "poss"
    return parse.deps[token] == "poss" or parse.lowered[token + 1] == "own"


def expansion(parse: Parse, token: int, *, singular: bool) -> str | None:
    """The full form of this token, if it is a verb contracted onto the word before it."""
    if token >= len(parse):
        return None
    word = parse.lowered[token]
    is_attached = word[0] == "'" or parse.offsets[token - 1][1] == parse.offsets[token][0]
    full = _CONTRACTIONS.get(word.removeprefix("'")) if is_attached else None
    verb = _after_adverbs(parse, token + 1)
    if full == "is" and verb is not None and _is_perfect(parse, token, verb):
        return "has"
    if full == "would" and _means_had(parse, token, verb):
        return "had"
    return _SINGULAR.get(full, full) if full and singular else full


def _after_adverbs(parse: Parse, token: int) -> int | None:
    for other in range(token, min(len(parse), token + 6)):
        is_adverb = parse.pos[other] == "ADV" or parse.lowered[other] in _NEGATIONS
        if not is_adverb and parse.lowered[other] not in ("all", "both", "each"):
            return other
    return None


def _is_perfect(parse: Parse, auxiliary: int, verb: int) -> bool:
    if _ALWAYS_PERFECT.fullmatch(parse.lowered[verb]):
        return True
    if parse.tags[verb] not in ("VBN", "VBD"):
        return False
    if _PASSIVE_WITH_COMPLEMENT.fullmatch(parse.lowered[verb]):
        return any(parse.pos[other] != "PROPN" for other in parse.dependents(verb, "dobj"))
    if parse.dependents(verb, "agent"):
        return False
    return bool(parse.dependents(verb, "dobj", "ccomp", "xcomp")) or parse.deps[auxiliary] == "aux"


def _means_had(parse: Parse, auxiliary: int, verb: int | None) -> bool:
    if parse.lowered[auxiliary + 1 : auxiliary + 2] in (["better"], ["best"]):
        return True
    if verb is None:
        return False
    word = parse.lowered[verb]
    is_regular_past = word.endswith("ed") and not word.endswith("eed") and len(word) > 4
    return is_regular_past or parse.tags[verb] in ("VBN", "VBD", "DT")


def singular_verbs(parse: Parse, subject: int) -> Iterator[tuple[int, str]]:
    """The verbs that agree with this "they", "I", "we" or "you", each with its singular form."""
    for verb in _finite_verbs(parse, subject):
        word = parse.lowered[verb]
        stem = word.removesuffix("n't")
        if stem in _SINGULAR:
            yield verb, _SINGULAR[stem] + word[len(stem) :]
        elif parse.tags[verb] in ("VBP", "VB") and word.isalpha() and word not in ("be", "ai"):
            yield verb, _third_person(word)


def _finite_verbs(parse: Parse, subject: int) -> Iterator[int]:
    governor, following = parse.heads[subject], _after_adverbs(parse, subject + 1)
    if parse.dependents(subject, "conj") or parse.deps[subject] == "conj":
        return
    if parse.deps[subject] not in _SUBJECTS:  # "they" is a subject, whatever the parser says
        if following is None or parse.pos[following] not in ("VERB", "AUX"):
            return
        governor = following
    if _is_subjunctive(parse, governor):
        return
    first = _finite(parse, governor)
    before = subject - 1 - (subject > 1 and parse.lowered[subject - 1] in _NEGATIONS)
    if first > subject and parse.tags[first] == "VB" and before >= 0 and parse.pos[before] == "AUX":
        first = before  # a question whose auxiliary the parser attached elsewhere
    yield first
    # After "can" or "do", a bare verb shares the auxiliary: "they can sing and dance".
    shares = first != governor and (parse.tags[first] == "MD" or parse.lemmas[first] == "do")
    verbs = [governor]
    for verb in verbs:  # grows
        for conjunct in parse.dependents(verb, "conj"):
            if parse.dependents(conjunct, *_SUBJECTS):
                continue
            verbs.append(conjunct)
            finite = _finite(parse, conjunct)
            if finite != conjunct:
                shares = parse.tags[finite] == "MD" or parse.lemmas[finite] == "do"
                yield finite
            elif parse.lowered[finite] in ("are", "were") or not (
                shares or parse.tags[first] == "VBD" and parse.tags[finite] == "VB"
            ):
                yield finite


def _finite(parse: Parse, verb: int) -> int:
    return min([verb, *parse.dependents(verb, *_AUXILIARIES)])


def _is_subjunctive(parse: Parse, verb: int) -> bool:
    """As in "we ask that they leave"."""
    is_bare = parse.tags[verb] in ("VB", "VBP") and _finite(parse, verb) == verb
    is_demanded = parse.deps[verb] == "ccomp" and parse.lemmas[parse.heads[verb]] in _DEMANDS
    return is_bare and is_demanded and parse.lowered[verb] != "are"


def _third_person(verb: str) -> str:
    if re.search(r"(s|x|z|ch|sh|[^o]o)$", verb):
        return verb + "es"
    return verb[:-1] + "ies" if re.search(r"[^aeiou]y$", verb) else verb + "s"


def is_question_tag(parse: Parse, token: int) -> bool:
    """Whether this is the pronoun of ", isn't he?" or ", is he not?"."""
    words = parse.lowered
    after = token + 1 + (words[token + 1 : token + 2] == ["not"])
    verb = token - 1 - (token > 1 and words[token - 1] in _NEGATIONS)
    if verb < 1 or (after < len(parse) and words[after] not in ("?", ".", "!", ",", '"', "?!")):
        return False
    is_auxiliary = parse.pos[verb] == "AUX" or parse.lemmas[verb] in ("do", "have", "be")
    is_subject = words[token] in ("he", "she", "it", "they", "i", "you", "we")
    return is_subject and is_auxiliary and words[verb - 1] in (",", "-", "--", "—", "–")
