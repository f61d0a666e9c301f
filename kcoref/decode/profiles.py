"""Each entity's profile, kept up to date as linking goes from left to right."""

from kcoref.decode.disjoint_sets import Entities
from kcoref.knowledge.entity_sources.wording import compare_names
from kcoref.knowledge.facts import Name, Scene
from kcoref.knowledge.lexicon import HUMAN
from kcoref.knowledge.profile import Profile

_ONE_BEARER = ("same", "same but for a title", "part of a person's", "acronym")


class Profiles:
    """Most entities are never asked about, so a profile is made when it first is."""

    def __init__(self, scene: Scene, entities: Entities) -> None:
        self._scene, self._entities = scene, entities
        self._profiles: dict[int, Profile] = {}  # by an entity's first mention
        self._bearers: dict[Name, int] = {}  # the latest mention with each name
        self._passed = 0
        for first, *others in entities.groups().values():
            for mention in others:
                self._merge(first, mention)
        entities.on_join = self._merge

    def of(self, mention: int) -> Profile:
        return self._own(self._entities.of(mention))

    def pass_by(self, mention: int) -> None:
        self._passed = mention + 1
        if profile := self._profiles.get(self._entities.of(mention)):
            profile.pass_by(mention, self._scene[mention])

    def namesake(self, mention: int) -> int | None:
        """An earlier mention of another entity that goes by this mention's name, as its own does.
        One missed link would otherwise split a character for the rest of a book."""
        facts = self._scene[mention]
        if facts.name is None:
            return None
        earlier, self._bearers[facts.name] = self._bearers.get(facts.name), mention
        if earlier is None or (other := self.of(earlier)) is (own := self.of(mention)):
            return None
        genders = {own.gender, other.gender} - {""}
        is_person = facts.kind in HUMAN or bool(genders)
        own_fits, other_fits = (
            name is not None and compare_names(facts.name, name, of_people=is_person) in _ONE_BEARER
            for name in (own.name, other.name)
        )
        if other_fits and not own_fits:  # it has strayed, so the name stays with the other
            self._bearers[facts.name] = earlier
        return earlier if own_fits and other_fits and len(genders) < 2 else None

    def clash(self, anaphor: int, entity: int) -> str:
        """What has plainly set the entity apart from the anaphor's own, if anything. The scores
        weigh one link, and do not count that it would mix two people for the rest of a book."""
        own, other = self.of(anaphor), self._own(entity)
        if own is other or (own.name and own.name == other.name):
            return ""
        if _differ_in_gender(own, other) and not self._entities.listed_pronouns(entity):
            return f"has been “{other.gender}” so far"
        is_person = self._scene[anaphor].kind in HUMAN or own.gender or other.gender
        return "goes by another name" if is_person and self._differ_in_name(own, other) else ""

    def _differ_in_name(self, own: Profile, other: Profile) -> bool:
        """A name that nobody bears yet may be a nickname, unless both have titles."""
        name, other_name = own.name, other.name
        if name is None or other_name is None or other.names[other_name] < 2:
            return False
        is_borne = name in self._bearers and self.of(self._bearers[name]).name == name
        is_telling = is_borne or bool(name.title and other_name.title)
        return is_telling and compare_names(name, other_name, of_people=True) not in _ONE_BEARER

    def _own(self, first: int) -> Profile:
        profile = self._profiles.get(first)
        if profile is None:
            profile = self._profiles[first] = Profile(first, self._scene[first])
            if first < self._passed:
                profile.pass_by(first, self._scene[first])
        return profile

    def _merge(self, kept: int, joined: int) -> None:
        small, large = sorted((self._own(joined), self._own(kept)), key=lambda own: own.size)
        large.absorb(small)
        self._profiles[kept] = large
        del self._profiles[joined]


def _differ_in_gender(own: Profile, other: Profile) -> bool:
    if {own.gender, other.gender} != {"he", "she"}:
        return False
    is_by_name_alone = own.pronouns.keys().isdisjoint(("he", "she")) and own.name
    if is_by_name_alone and other.name_words.issuperset(own.name_words):
        return False  # the lexicon's gender for a name gives way to the text's
    return own.has_settled_gender or other.has_settled_gender
