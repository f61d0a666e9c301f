"""Messages, and uses of "it", that point to no topic."""

from kcoref.document import Parse, Span

_SMALL_TALK = frozenset(
    "thanks thank you so very much a lot cheers ok okay great good nice cool perfect fine wow hmm "  # noqa: SIM905
    "oh hi hello hey bye goodbye morning night day have see later yes no yeah nope sure please "
    "sorry never mind got get forget it i that 's is was all makes sense helps helpful understood "
    "understand right really interesting to know how are one".split()
)
_OF_ITS_SUBJECT = frozenset({"able", "unable", "going", "likely", "meant", "ready", "supposed"})
_TIME_OR_WEATHER = frozenset({"time", "day", "date", "rain", "raining", "snow", "snowing"})
_TAKE_A_CLAUSE = frozenset({"be", "take", "cost", "matter", "make", "seem"})


def is_small_talk(parse: Parse, message: Span) -> bool:
    words = [word for word in parse.lowered[slice(*message)] if word[-1].isalnum()]
    asks = "how" in words or "?" in parse.words[slice(*message)]
    return _SMALL_TALK.issuperset(words) and not (asks and "it" in words)


def is_empty_it(parse: Parse, token: int) -> bool:
    """As in "Is it hard to learn Dutch?", where "Is it hard to learn?" has an "it" to name."""
    if parse.lowered[token] != "it" or not parse.deps[token].startswith("nsubj"):
        return False
    first, last = parse.sentences[parse.sentence_of[token]]
    words = parse.lowered[first:last]
    if words[:1] == ["what"] and not _TIME_OR_WEATHER.isdisjoint(words[1:2]):
        return parse.lemmas[token - 1] == "be" and parse.heads[token] == token - 1
    if parse.lemmas[parse.heads[token]] in ("rain", "snow") or " to rain " in " ".join(
        [*words, ""]
    ):
        return True
    if parse.lowered[token + 1 : token + 3] in (["matter", "if"], ["matter", "whether"]):
        return True
    if parse.lemmas[parse.heads[token]] not in _TAKE_A_CLAUSE:
        return False
    for at in range(token + 2, min(last - 1, token + 5)):
        if parse.lowered[at - 1] in _OF_ITS_SUBJECT:
            break
        if parse.lowered[at] in ("that", "whether") and parse.deps[at] == "mark":
            return True
        if parse.tags[at] == "TO" or (parse.tags[at] == "VBG" and "worth" in words):
            verb = parse.heads[at] if parse.tags[at] == "TO" else at
            return bool(parse.dependents(verb, "dobj", "attr", "acomp"))
    return False
