"""What a conversation is about: the things that its last message may leave unsaid, and how likely
each is. The choice is a linear model; `benchmarks/fit_topics.py` fits its weights."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from math import exp, log
from pathlib import Path
from typing import NamedTuple

from kcoref.document import Parse, Span
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN, load_lexicon
from kcoref.knowledge.plurality import number_of
from kcoref.knowledge.roster import third_person
from kcoref.result import Pronoun
from kcoref.rewrite.gaps import RELATIONAL, bare_definites, content_words, gap_features
from kcoref.rewrite.headings import titles
from kcoref.rewrite.subjects import subject_of
from kcoref.text.mentions import Mention, head_of
from kcoref.text.pronouns import names_nothing

Features = dict[str, float]

WEIGHTS = Path(__file__).with_name("topic_weights.json")
_MESSAGES = 20  # the latest ones, which are searched beside the first
_ASKING = ("what", "which", "whose", "how")
_DAYS = frozenset(
    "today tomorrow yesterday tonight monday tuesday wednesday thursday friday saturday "  # noqa: SIM905
    "sunday".split()
)
_GENDERS = ("masculine", "feminine")
_WRONG_KINDS: dict[str, tuple[str, ...]] = {
    "he": ("feminine", "thing", "group"),
    "she": ("masculine", "thing", "group"),
}
_WRONG_KINDS |= {"it": HUMAN, "they": _GENDERS}


class Topic(NamedTuple):
    mention: Mention  # that names it best
    mentions: Sequence[Mention]
    features: Features
    title: Span | None = None  # its name, where a heading or a question gives it whole


class Topics:
    """`groups` has each entity's mentions, and `question` the last message's tokens."""

    def __init__(self, parse: Parse, groups: Sequence[Sequence[Mention]], question: Span) -> None:
        self._parse, self._question, self._kinds = parse, question, Kinds(load_lexicon())
        turns = [turn for turn in parse.turns if parse.token_span(turn.span)[0] < question[0]]
        self._messages = [parse.token_span(turn.span) for turn in turns]
        self._starts = [start for start, _ in self._messages]
        asker = parse.speakers[question[0]]
        self._asked = [index for index, turn in enumerate(turns) if turn.speaker == asker]
        self._is_headed = bool(turns) and turns[0].speaker != asker
        self._complete = [i for i in self._asked if self._is_complete(self._messages[i])]
        recent = (self._messages[index] for index in self._asked[:1] + self._asked[1:][-_MESSAGES:])
        self._subjects = [span for own in recent if (span := subject_of(parse, own))]
        self.all = list(self._topics(groups))
        for subject in self._subjects:
            self._add_subject(subject)
        for title in titles(parse, self._messages[0]) if self._is_headed else ():
            self._add_title(title)

    def for_pronoun(self, pronoun: Pronoun, token: int) -> list[Features]:
        """The features of leaving it, and then of each topic."""
        parse, word = self._parse, third_person(self._parse, token)
        chance = min(0.99, max(0.01, pronoun.probability))
        odds = log(chance / (1 - chance))
        has_clause = bool(parse.dependents(parse.heads[token], "xcomp", "ccomp", "advcl"))
        left = {"": 1.0, "odds": odds, "has a clause": float(has_clause)}
        options = [self._by_setting("pronoun left", left) | _named(f"{word} left", left)]
        answers = {parse.token_span(antecedent.span) for antecedent in pronoun.antecedents}
        for topic in self.all:
            kind, number = (f(parse, topic.mention) for f in (self._kinds.of, self._number))
            is_answer = any(mention.span in answers for mention in topic.mentions)
            own = {
                "answer": float(is_answer),
                "answer's odds": is_answer * odds,
                "wrong kind": float(kind in _WRONG_KINDS[word]),
                "wrong number": float(number == ("singular" if word == "they" else "plural")),
                "had it": float(any(third_person(parse, m.head) == word for m in topic.mentions)),
            }
            others = {third_person(parse, m.head) for m in topic.mentions} - {"", word}
            own |= {"had another": float(bool(others)), "gendered": float(kind in _GENDERS)}
            own |= topic.features
            sort = "person" if word in ("he", "she") else word
            options.append(self._by_setting("pronoun", own) | _named(sort, own))
        return options

    def for_gap(self) -> list[Features]:
        """The features of adding nothing to the question, and then of each topic."""
        parse, asked = self._parse, content_words(self._parse, self._question)
        earlier = content_words(parse, (0, self._question[0]))
        gap = gap_features(parse, self._question, earlier)
        if subject := subject_of(parse, self._question):
            gap["brings up a subject"] = float(not _is_described(parse, subject))
        options = [self._by_setting("gap", gap)]
        for topic in self.all:
            words = content_words(parse, (topic.mention.start, topic.mention.head + 1))
            own = {"partly asked": float(not words.isdisjoint(asked))}
            options.append(self._by_setting("topic", own | topic.features))
            if not words.isdisjoint(asked):
                for name in ("opens", "in latest complete question", "in last question"):
                    key = f"gap: asks of one that {name}"
                    options[0][key] = max(options[0].get(key, 0.0), topic.features[name])
        return options

    def _by_setting(self, prefix: str, features: Features) -> Features:
        """Under a heading, questions keep to it; elsewhere they wander."""
        setting = "headed" if self._is_headed else "free"
        return _named(prefix, features) | _named(f"{setting} {prefix}", features)

    def _number(self, parse: Parse, mention: Mention) -> str:
        return number_of(parse, mention, self._kinds)

    def _is_complete(self, message: Span) -> bool:
        """Whether it leans on nothing before it, and so may have brought a new topic."""
        has_pronoun = any(third_person(self._parse, token) for token in range(*message))
        is_first = message[0] == 0
        return is_first or not (has_pronoun or any(bare_definites(self._parse, message)))

    def _topics(self, groups: Sequence[Sequence[Mention]]) -> Iterator[Topic]:
        """Mentions in the same words are one topic, even where they are not linked."""
        parse, alike = self._parse, dict[frozenset[str], list[Mention]]()
        for group in groups:
            earlier = [mention for mention in group if mention.head < self._question[0]]
            if (best := self._best(earlier)) and self._is_near(earlier):
                last = best.end if best.kind == "list" else best.head + 1
                alike.setdefault(frozenset(content_words(parse, (best.start, last))), []).extend(
                    earlier
                )
        for words, mentions in alike.items():
            if words and (best := self._best(mentions)):
                yield Topic(best, mentions, self._features(best, mentions, len(words)))

    def _add_subject(self, subject: Span) -> None:
        """It takes the place of the topics that the parser has found in its words."""
        inside = [t for t in self.all if subject[0] <= t.mention.head <= subject[1]]
        main = max(inside, key=lambda topic: len(topic.mentions), default=None)
        is_name = self._parse.words[subject[1] - 1][0].isupper()
        own = Mention(*subject, subject[1] - 1, "proper" if is_name else "nominal")
        mentions = main.mentions if main else [own]
        features = self._features(own, mentions, subject[1] - subject[0]) | {"brought up": 1.0}
        self.all = [topic for topic in self.all if topic not in inside]
        self.all.append(Topic(own, mentions, features, subject))

    def _add_title(self, title: Span) -> None:
        """It becomes the name of the topic in it that is mentioned most."""
        inside = [
            place
            for place, topic in enumerate(self.all)
            if any(title[0] <= mention.head < title[1] for mention in topic.mentions)
        ]
        own = Mention(*title, head_of(self._parse, title), "proper")
        main = max(inside, key=lambda place: len(self.all[place].mentions), default=None)
        mentions = [own] if main is None else self.all[main].mentions
        best = own if main is None else self.all[main].mention
        features = self._features(best, mentions, title[1] - title[0])
        features |= {"title": 1.0, "heads": float(title[0] == 0)}
        self.all.append(Topic(best, mentions, features, title))

    def _is_near(self, mentions: Iterable[Mention]) -> bool:
        places = {bisect_right(self._starts, mention.head) - 1 for mention in mentions}
        return 0 in places or max(places) >= len(self._starts) - _MESSAGES

    def _best(self, mentions: Sequence[Mention]) -> Mention | None:
        """The first name, or else the first noun phrase."""
        parse = self._parse
        nouns = [
            m
            for m in mentions
            if not (names_nothing(parse, m.span) or _tells_the_time(parse, m))
            and parse.lowered[m.start] not in _ASKING
        ]
        return min(nouns, key=lambda m: (m.kind != "proper", m.start), default=None)

    def _is_an_answer(self, mention: Mention) -> bool:
        """Whether the message before the question opens with it."""
        last = len(self._starts) - 1
        return last > 0 and last not in self._asked and mention.start == self._starts[last]

    def _features(self, best: Mention, mentions: Sequence[Mention], words: int) -> Features:
        parse, last = self._parse, len(self._starts) - 1
        places = {bisect_right(self._starts, mention.head) - 1 for mention in mentions}
        asked = [ago for ago, index in enumerate(reversed(self._asked)) if index in places]
        complete = [ago for ago, index in enumerate(reversed(self._complete)) if index in places]
        above = parse.heads[parse.heads[best.head]]
        is_inner = parse.deps[best.head] == "pobj" and parse.pos[above] in ("NOUN", "PROPN")
        latest = max(mention.head for mention in mentions)
        subjects_since = sum(start > latest for start, _ in self._subjects)
        new = [subject for subject in self._subjects if not _is_described(parse, subject)]
        features = {
            "latest subject": _is_among(mentions, self._subjects[-1:]),
            "latest new subject": _is_among(mentions, new[-1:]),
            "subjects since": log(1 + subjects_since),
            "only in follow-ups": bool(asked) and not complete,
            "relational": best.kind == "nominal" and parse.lemmas[best.head] in RELATIONAL,
            "indefinite": parse.lowered[best.start] in ("a", "an"),
            "is an answer": any(self._is_an_answer(mention) for mention in mentions),
            "opens": 0 in places,
            "heads": self._is_headed and min(mention.start for mention in mentions) == 0,
            "in heading": self._is_headed and 0 in places,
            "in last question": 0 in asked,
            "in latest complete question": 0 in complete,
            "in complete question before": 1 in complete,
            "recently asked": 1 / (1 + asked[0]) if asked else 0,
            "times asked": log(1 + len(asked)),
            "in last answer": last in places and last not in self._asked,
            "recent": 1 / (1 + last - max(places)),
            "mentions": log(len(mentions)),
            "pronouns": log(1 + sum(mention.kind == "pronoun" for mention in mentions)),
            "name": best.kind == "proper",
            "list": best.kind == "list",
            "person": self._kinds.of(parse, best) in HUMAN,
            "subject": parse.deps[best.head] in ("nsubj", "nsubjpass", "attr"),
            "inner": is_inner,
            "modifier": parse.deps[best.head] in ("compound", "poss"),
            "definite": best.kind == "nominal" and parse.lowered[best.start] == "the",
            "possessed": bool(parse.dependents(best.head, "poss")),
            "words": log(words),
        }
        return {name: float(value) for name, value in features.items()}


def _tells_the_time(parse: Parse, mention: Mention) -> bool:
    """As "today" and "last month"."""
    is_adverb = parse.deps[mention.head] == "npadvmod" and mention.kind != "proper"
    return is_adverb or parse.lowered[mention.head] in _DAYS


def _is_described(parse: Parse, subject: Span) -> bool:
    """As "the entry fee", which may be that of something said before."""
    return parse.lowered[subject[0]] == "the" and parse.words[subject[1] - 1].islower()


def _is_among(mentions: Sequence[Mention], subjects: Sequence[Span]) -> bool:
    return any(start <= mention.head < end for start, end in subjects for mention in mentions)


def _named(prefix: str, features: Features) -> Features:
    return {f"{prefix}: {name}": value for name, value in features.items() if value}


@cache
def shipped_weights() -> Mapping[str, float]:
    return json.loads(WEIGHTS.read_bytes())


def chances(options: Sequence[Features], weights: Mapping[str, float]) -> list[float]:
    scores = [sum(weights.get(name, 0.0) * v for name, v in own.items()) for own in options]
    top = max(scores)
    odds = [exp(score - top) for score in scores]
    return [own / total for total in [sum(odds)] for own in odds]
