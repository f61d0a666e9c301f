"""What a resolver returns. Spans are half-open offsets into the text as it was given."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from kcoref.document import Cluster, Parse, Person, Span

if TYPE_CHECKING:
    from kcoref.prose import Prose


@dataclass(frozen=True)
class Antecedent:
    """A mention that names an entity which a pronoun stands for."""

    span: Span
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"span": list(self.span), "text": self.text}


@dataclass(frozen=True)
class Evidence:
    """What one knowledge source says of one candidate."""

    value: str
    fact: str  # the value's grounds, in words
    weight: float  # attention, averaged over the rival candidates; 0 with no rival or when pruned
    score: float  # this source's share of the knowledge score


@dataclass(frozen=True)
class Candidate:
    """A mention that was weighed for a pronoun. Having no antecedent scores 0."""

    span: Span
    text: str
    context_score: float  # F_c
    knowledge_score: float  # F_k, the sum of the sources' scores
    pruned: bool
    knowledge: dict[str, Evidence]
    chosen: bool = field(default=False, repr=False, compare=False)  # its entity is the answer

    @property
    def score(self) -> float:
        return self.context_score + self.knowledge_score

    def to_dict(self) -> dict[str, Any]:
        return {
            "span": list(self.span),
            "text": self.text,
            "score": self.score,
            "context_score": self.context_score,
            "knowledge_score": self.knowledge_score,
            "pruned": self.pruned,
            "knowledge": {name: dict(vars(found)) for name, found in self.knowledge.items()},
        }


@dataclass(frozen=True)
class Pronoun:
    """A pronoun, with one antecedent for each entity that it stands for."""

    span: Span
    text: str
    probability: float  # that the best antecedent is right, also when it is below the threshold
    antecedents: tuple[Antecedent, ...]
    candidates: tuple[Candidate, ...] | None = None  # only where an explanation was asked for
    reason: str | None = None  # likewise: what decided, in a sentence or two

    def to_dict(self) -> dict[str, Any]:
        line = {
            "span": list(self.span),
            "text": self.text,
            "probability": self.probability,
            "antecedents": [antecedent.to_dict() for antecedent in self.antecedents],
        }
        if self.candidates is not None:
            line["candidates"] = [candidate.to_dict() for candidate in self.candidates]
        return line | ({} if self.reason is None else {"reason": self.reason})


@dataclass(frozen=True)
class Entity:
    """Someone or something that a text mentions."""

    name: str
    aliases: tuple[str, ...]
    kind: str  # person, animal, group, thing or unknown
    pronouns: tuple[str, ...]  # of he, she, they and it; the commonest first
    mentions: tuple[Span, ...]

    def to_dict(self) -> dict[str, Any]:
        lists = {"aliases": list(self.aliases), "pronouns": list(self.pronouns)}
        return vars(self) | lists | {"mentions": list(map(list, self.mentions))}


@dataclass(frozen=True)
class Quotation:
    span: Span
    speaker: int | None  # an index into the entities

    def to_dict(self) -> dict[str, Any]:
        return {"span": list(self.span), "speaker": self.speaker}


@dataclass(frozen=True)
class Chunk:
    """A stretch of a text, with the names that it needs to be read alone."""

    span: Span
    text: str
    unresolved: tuple[Span, ...]  # what points outside it, but not surely; in the whole text

    def to_dict(self) -> dict[str, Any]:
        unresolved = list(map(list, self.unresolved))
        return {"span": list(self.span), "text": self.text, "unresolved": unresolved}


@dataclass(frozen=True)
class Resolution:
    """One document's clusters and pronouns."""

    id: str
    text: str
    clusters: tuple[Cluster, ...]
    pronouns: tuple[Pronoun, ...]
    parse: Parse = field(repr=False, compare=False)
    rewrite_threshold: float = field(default=0.0, repr=False, compare=False)
    people: tuple[Person, ...] = field(default=(), repr=False, compare=False)  # as listed
    # What made the clusters: two mentions, and how sure their link is.
    links: tuple[tuple[Span, Span, float], ...] = field(default=(), repr=False, compare=False)
    prefers_names: bool = field(default=False, repr=False, compare=False)  # in rewriting
    corrected: frozenset[Span] = field(default=frozenset(), repr=False, compare=False)
    # Linked by a tag, a label, the wording or the user, and not by the model.
    stated: frozenset[Span] = field(default=frozenset(), repr=False, compare=False)
    chunks: object = field(default=None, repr=False, compare=False)  # as the document has them
    last_message: Span | None = field(default=None, repr=False, compare=False)
    # Where markup or noise was taken out: the same answers in what was left, and its map.
    in_prose: "tuple[Resolution, Prose] | None" = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The output line."""
        return {
            "id": self.id,
            "clusters": [[list(span) for span in cluster] for cluster in self.clusters],
            "pronouns": [pronoun.to_dict() for pronoun in self.pronouns],
        }
