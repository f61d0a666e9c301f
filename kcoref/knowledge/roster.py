"""Where a text names the people whom the user has listed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kcoref.document import Parse, Person, Span, spelling
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN, Lexicon
from kcoref.text.mentions import Mention, head_of
from kcoref.text.pronouns import pronoun_form

Spelling = tuple[str, ...]

PRONOUN_OF_GENDER = {"masculine": "he", "feminine": "she", "any": "they", "neuter": "it"}
_ACTING = ("nsubj", "nsubjpass", "poss")
_SUFFIXES = ("jr", "sr", "ii", "iii", "iv", "phd", "md")
# The lexicon has seen these where first names stand, and so cannot tell them from one.
_TITLES = frozenset(
    "mr mrs ms miss mx dr prof professor sir dame lord captain judge king queen prince "  # noqa: SIM905
    "princess aunt uncle doctor father mother brother sister general colonel sergeant officer "
    "ceo".split()
)


class Occurrence(NamedTuple):
    """Token offsets of a name, with its title."""

    start: int
    end: int
    head: int
    person: Person


def third_person(parse: Parse, token: int) -> str:
    """He, she, they or it for any of their forms, else the empty string."""
    form = pronoun_form(parse, token)
    return PRONOUN_OF_GENDER.get(form.gender, "") if form and form.person == 3 else ""


def is_title(word: str, lexicon: Lexicon) -> bool:
    return word in _TITLES or (lexicon.nouns.get(word) in HUMAN and word not in lexicon.first_names)


def after_titles(parse: Parse, name: Span, lexicon: Lexicon) -> int:
    """The token where a person's own name starts. In "King Jr.", the King is no title."""
    last = name[1] - 1 - (parse.lowered[name[1] - 1].rstrip(".") in _SUFFIXES)
    titles = [t for t in range(name[0], last) if is_title(parse.lowered[t].rstrip("."), lexicon)]
    return titles[-1] + 1 if titles else name[0]


class Roster:
    """People by spelling. Of two who list the same one, the later has it."""

    def __init__(self, people: Sequence[Person], lexicon: Lexicon) -> None:
        self._lexicon, self._kinds = lexicon, Kinds(lexicon)
        self._listed = {spelling(f): p for p in people for f in (p.name, *p.aliases)}
        self._lower_case = {spelling(f) for p in people for f in p.aliases if f.islower()}
        bearers = defaultdict(set)
        for person in people:
            for part in self._parts(person):
                bearers[part].add(person)
        parts = {part: found.pop() for part, found in bearers.items() if len(found) == 1}
        self._owners = parts | self._listed
        self._beginnings = {form[:n] for form in self._owners for n in range(1, len(form) + 1)}

    def person(self, name: str) -> Person | None:
        return self._owners.get(spelling(name))

    def occurrences(self, parse: Parse) -> list[Occurrence]:
        found: list[tuple[Occurrence, Spelling, Spelling]] = []
        namesakes = defaultdict(set)  # "Lopez": the "Tom" of a "Tom Lopez" in the text
        for start, end, form in self._matches(parse):
            person = self._owners[form]
            if found and start < found[-1][0].end:
                continue
            whole = self._whole_name(parse, start, end, person)
            others = tuple(
                word
                for token in range(whole.start, whole.end)
                for word in spelling(parse.words[token])
                if len(word) > 1 and word not in person.words and word not in _SUFFIXES
            )
            if others:
                if self._kinds.of(parse, Mention(*whole[:3], "proper")) not in HUMAN:
                    continue
                namesakes[form].add(others)
                if len(spelling(person.name)) > 1 or person.pronouns == ("it",):
                    continue
            if whole.start and self._is_title(parse.lowered[whole.start - 1].rstrip(".")):
                title = whole.start - 1
                if parse.deps[title] == "compound":
                    if form not in self._listed and self._is_anothers(parse.words[title], person):
                        continue
                    whole = whole._replace(start=title)
            found.append((whole, form, others))

        def is_clear(form: Spelling, others: Spelling) -> bool:
            return (
                len(namesakes[form]) == 1 if others else form in self._listed or not namesakes[form]
            )

        return [whole for whole, form, others in found if is_clear(form, others)]

    def _parts(self, person: Person) -> list[Spelling]:
        """The first name and the surname."""
        if person.pronouns == ("it",) or person.name.lower().startswith("the "):
            return []
        words = [w for w in map(spelling, person.name.replace(",", " ").split()) if w]
        words = [word for word in words if word[0] not in _SUFFIXES]
        ends = words[-1:] + [word for word in words if not self._is_title(word[0])][:1]
        return [word for word in ends if len(word[0]) > 1 and word[0].isalpha()]

    def _is_title(self, word: str) -> bool:
        return is_title(word, self._lexicon)

    def _is_anothers(self, title: str, person: Person) -> bool:
        """Whether this is "Mrs." before the surname of a man."""
        pronoun = PRONOUN_OF_GENDER.get(self._lexicon.nouns.get(title.lower().rstrip("."), ""))
        usual = PRONOUN_OF_GENDER.get(self._lexicon.first_names.get(spelling(person.name)[0], ""))
        return pronoun is not None and pronoun not in (person.pronouns or (usual or pronoun,))

    def _matches(self, parse: Parse) -> Iterator[tuple[int, int, Spelling]]:
        """The longest listed spelling that starts at each token."""
        spelled = {word: spelling(word) for word in set(parse.words)}
        for first, last in parse.sentences:
            for start in range(first, last):
                form, longest = spelled[parse.words[start]], None
                for end in range(start + 1, last + 1):
                    if form not in self._beginnings:
                        break
                    if form in self._owners and spelled[parse.words[end - 1]]:
                        longest = start, end, form
                    form += spelled[parse.words[end]] if end < last else ()
                if longest is None:
                    continue
                word = parse.words[start]
                if longest[1] - start > 1 or not self._is_ordinary(
                    parse, start, word.title() in spelled
                ):
                    yield longest

    def _is_ordinary(self, parse: Parse, token: int, capitalised_elsewhere: bool) -> bool:
        """Whether a word that is spelt like a name is none: "will", "the bill", "Mark my words"."""
        word, pos, acts = parse.words[token], parse.pos[token], parse.deps[token] in _ACTING
        if pronoun_form(parse, token) or len(word) == 1:
            return True
        opens = (
            token == parse.sentences[parse.sentence_of[token]][0] or parse.pos[token - 1] == "PUNCT"
        )
        if word.istitle() and (pos == "PROPN" or not opens):
            return False
        if pos not in ("NOUN", "PROPN") and not acts:
            return True
        if spelling(word) in self._lower_case or word.lower() not in self._lexicon.nouns:
            return False
        is_bare_noun = pos == "NOUN" and word.islower() and not acts and capitalised_elsewhere
        return is_bare_noun or bool(parse.dependents(token, "det", "poss"))

    def _whole_name(self, parse: Parse, start: int, end: int, person: Person) -> Occurrence:
        """A match with the rest of the proper name that it is part of."""
        head, is_full = head_of(parse, (start, end)), end - start > 1
        while parse.deps[head] == "compound" and parse.pos[parse.heads[head]] == "PROPN":
            head = parse.heads[head]
        end = max(end, head + 1)
        while (
            start
            and not is_full
            and parse.pos[start - 1] == "PROPN"
            and parse.deps[start - 1] == "compound"
            and start <= parse.heads[start - 1] < end
            and not self._is_title(parse.lowered[start - 1].rstrip("."))
        ):
            start -= 1
        return Occurrence(min(start, head), end, head, person)
