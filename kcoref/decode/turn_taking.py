"""Who says each quotation: the subject of its tag, or else whoever the talk around it points to.
That choice is a linear model; `benchmarks/fit_speakers.py` fits its weights."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from math import log
from pathlib import Path

from kcoref.document import Parse
from kcoref.text.attribution import goes_on, is_speech, narration, opens_paragraph, tag_subject
from kcoref.text.pronouns import pronoun_form
from kcoref.text.quotes import Quote

Features = dict[str, float]
Chooser = Callable[[int, Mapping[int, Features]], int]  # a quotation, and people's features
Sign = tuple[int | None, str, float]  # a person, a feature and its value

WEIGHTS = Path(__file__).with_name("speaker_weights.json")
_SILENCE = 80  # tokens of narration that end a conversation
_MEMORY = 20  # quotations
_BEFORE, _AFTER = 160, 40  # tokens of narration that are searched


def likeliest(_: int, people: Mapping[int, Features]) -> int:
    weights = shipped_weights()
    scores = {p: sum(weights.get(n, 0.0) * v for n, v in own.items()) for p, own in people.items()}
    return max(scores, key=scores.__getitem__)


@cache
def shipped_weights() -> Mapping[str, float]:
    return json.loads(WEIGHTS.read_bytes())


def speakers_of(
    parse: Parse, quotes: Sequence[Quote], people: Mapping[int, int], choose: Chooser = likeliest
) -> list[int | None]:
    """`people` has the entity at the head of each mention of someone who can speak."""
    talk = _Talk(parse, quotes, people)
    for place, index in enumerate(talk.spoken):
        if talk.speakers[index] is None and place:
            talk.speakers[index] = talk.plain_speaker(index)
        if talk.speakers[index] is None:
            options: dict[int, Features] = {}
            for person, name, value in talk.signs(place):
                if person is not None:
                    options.setdefault(person, {}).setdefault(name, value)
            options = {p: own for p, own in options.items() if own.keys() != {"called here"}}
            talk.speakers[index] = choose(index, options) if options else None
    return talk.speakers


class _Talk:
    def __init__(self, parse: Parse, quotes: Sequence[Quote], people: Mapping[int, int]) -> None:
        self._parse, self._quotes, self._people = parse, quotes, people
        self._tags = [tag_subject(parse, quotes, index) for index in range(len(quotes))]
        self._tagged = [None if tag is None else people.get(tag) for tag in self._tags]
        self._quoted = {token for quote in quotes for token in range(*quote.tokens)}
        self.speakers = list(self._tagged)
        self.spoken = [
            index
            for index, quote in enumerate(quotes)
            if self._tagged[index] is not None or is_speech(parse, quote.tokens)
        ]

    def signs(self, place: int) -> Iterator[Sign]:
        """For the quotation at this place among the spoken ones."""
        index = self.spoken[place]
        joint = self._joint(index)
        yield from self._within(index, "here")
        yield from self._in_narration(index, joint)
        earlier = self._conversation(place, -1)
        if earlier:
            last = self.speakers[earlier[0]]
            yield last, f"spoke last, {joint}", 1
            yield from self._within(earlier[0], f"before, {joint}")
            others = (self.speakers[i] for i in earlier if self.speakers[i] not in (None, last))
            yield next(others, None), f"spoke before that, {joint}", 1
            yield from ((self._tagged[other], "tagged earlier", 1) for other in earlier)
        if later := self._conversation(place, 1):
            joint = self._joint(later[0])
            yield from self._within(later[0], f"after, {joint}")
            for steps, other in enumerate(later[:3], 1):
                yield self._tagged[other], f"tagged {steps} ahead, {joint}", 1
            yield from ((self._tagged[other], "tagged later", 1) for other in later)

    def plain_speaker(self, index: int) -> int | None:
        """Whoever goes on in a new paragraph, or was asked by name. Both are too rare to learn."""
        first, end = self._quotes[index - 1].tokens
        words = self._parse.words
        if end == self._quotes[index].tokens[0] and words[end - 1] not in ('"', "'", "''"):
            return self.speakers[index - 1]
        called = {p for p, name, _ in self._within(index - 1, "") if name.startswith("called")}
        is_answer = "?" in words[first:end] and self._joint(index) == "at once"
        others = called - {self.speakers[index - 1]}
        return others.pop() if is_answer and len(others) == 1 else None

    def _joint(self, index: int) -> str:
        """How a quotation follows the one before."""
        first, start = narration(self._parse, self._quotes, index)[0], self._quotes[index].tokens[0]
        breaks = (t for t in range(first, start + 1) if opens_paragraph(self._parse, t))
        # The corpus that the weights were fitted on has no paragraphs, but a new one is a new turn.
        if index and (first == start or next(breaks, None) == start):
            return "at once"
        if index and goes_on(self._parse, first, start, self._tags[index - 1]):
            return "after its tag"
        return "after narration"

    def _conversation(self, place: int, step: int) -> list[int]:
        """The quotations in one direction, the nearest first, up to a silence."""
        found, last = [], self._quotes[self.spoken[place]].tokens
        for other in range(place + step, place + step * _MEMORY, step):
            if not 0 <= other < len(self.spoken):
                break
            own = self._quotes[self.spoken[other]].tokens
            if max(own[0] - last[1], last[0] - own[1]) > _SILENCE:
                break
            found.append(self.spoken[other])
            last = own
        return found

    def _within(self, index: int, where: str) -> Iterator[Sign]:
        parse = self._parse
        for token in filter(self._people.__contains__, range(*self._quotes[index].tokens)):
            form = pronoun_form(parse, token)
            if form and form.person == 1:
                role = "I" if form.number == "singular" else "we"
            elif (form and form.person == 2) or (not form and _is_called(parse, token)):
                role = "you" if form else "called"
            else:
                role = "spoken of"
            if role in ("I", "you", "called") or where == "here":
                yield self._people[token], f"{role} {where}", 1

    def _in_narration(self, index: int, joint: str) -> Iterator[Sign]:
        parse, (start, end) = self._parse, self._quotes[index].tokens
        first, last = narration(parse, self._quotes, index)
        sides = {
            "before": range(start - 1, max(-1, start - _BEFORE), -1),
            "after": range(end, min(last, end + _AFTER)),
        }
        for side, tokens in sides.items():
            told = [t for t in tokens if t in self._people and t not in self._quoted]
            for token in told:
                yield self._people[token], f"told of {side}", 1
                yield self._people[token], f"far {side}", log(1 + abs(token - tokens[0])) / 4
            for token in [t for t in told if _acts(parse, t)][:1]:
                is_apart = opens_paragraph(parse, start if side == "before" else end)
                where = "apart" if token < first or is_apart else "beside it"
                yield self._people[token], f"acts {side}, {where}, {joint}", 1


def _acts(parse: Parse, token: int) -> bool:
    """Whether it is the subject of a main clause."""
    return parse.deps[token] == "nsubj" and parse.deps[parse.heads[token]] in ("ROOT", "conj")


def _is_called(parse: Parse, head: int) -> bool:
    before = min([head, *parse.dependents(head, "compound", "amod", "poss")]) - 1
    edges = parse.words[before], *parse.words[head + 1 : head + 2]
    return not any(word[0].isalnum() for word in edges) and parse.deps[head] != "conj"
