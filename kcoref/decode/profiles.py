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
