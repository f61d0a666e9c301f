"""Parses, and the names that the user has listed -> what decoding starts from."""

from collections.abc import Callable, Sequence

from kcoref.decode.constraints import Constraints
from kcoref.document import Parse, Person
from kcoref.knowledge.cast import cast_of
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import Lexicon
from kcoref.knowledge.stand_ins import readings
from kcoref.models.shared.scores import Scores


def scored_readings(
    parses: Sequence[Parse],
    people: Sequence[Sequence[Person]],
    lexicon: Lexicon,
    score: Callable[[list[Parse]], list[Scores]],
) -> list[tuple[Scores, Constraints | None]]:
    casts = [cast_of(parse, own, lexicon) for parse, own in zip(parses, people, strict=True)]
    read = [
        readings(cast, Kinds(lexicon)) if cast else {"": parse}
        for parse, cast in zip(parses, casts, strict=True)
    ]
    distinct = list(dict.fromkeys(parse for own in read for parse in own.values()))
    scored = dict(zip(distinct, score(distinct), strict=True))
    by_pronoun = ({pronoun: scored[parse] for pronoun, parse in own.items()} for own in read)
    return [
        (scores[""], Constraints(cast, scores) if cast else None)
        for cast, scores in zip(casts, by_pronoun, strict=True)
    ]
