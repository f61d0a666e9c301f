"""Clusters -> who is who in a text, and who says each quotation."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from kcoref.decode.entity_names import ProperName, fullest, proper_name
from kcoref.decode.turn_taking import Chooser, likeliest, speakers_of
from kcoref.document import Parse, Person, Span
from kcoref.knowledge.cast import unnamed_voices
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN, load_lexicon
from kcoref.knowledge.roster import Roster, third_person
from kcoref.prose import Prose
from kcoref.result import Entity, Quotation, Resolution
from kcoref.text.attribution import tag_subject
from kcoref.text.definitions import find_definitions
from kcoref.text.mentions import Mention, detect_mentions, mention_at
from kcoref.text.quotes import find_quotes

Listing = tuple[tuple[Entity, ...], tuple[Quotation, ...]]


def who_is_who(resolution: Resolution, choose: Chooser = likeliest) -> Listing:
    """Every cluster, and whatever is mentioned once by name or as a speaker."""
    if resolution.in_prose:
        read, prose = resolution.in_prose
        entities, quotes = who_is_who(read, choose)
        return (
            tuple(_in_source(entity, prose) for entity in entities),
            tuple(replace(quote, span=prose.in_source(quote.span)) for quote in quotes),
        )
    parse, found = resolution.parse, find_quotes(resolution.parse)
    tags = {tag_subject(parse, found, index) for index in range(len(found))}
    voices = unnamed_voices(parse, resolution.people)
    groups = _groups(resolution, {*tags, *voices})
    entities = _described(parse, groups, resolution.people, voices)
    speaking = {
        mention.head: index
        for index, mentions in enumerate(groups)
        for mention in mentions
        if mention.head in tags or entities[index].kind == "person"
    }
    speakers = speakers_of(parse, found, speaking, choose)
    spans = (parse.char_span(quote.tokens) for quote in found)
    return entities, tuple(map(Quotation, spans, speakers))


def _in_source(entity: Entity, prose: Prose) -> Entity:
    name, *aliases = map(prose.with_literals, (entity.name, *entity.aliases))
    mentions = tuple(map(prose.in_source, entity.mentions))
    return replace(entity, name=name, aliases=tuple(aliases), mentions=mentions)


def _groups(resolution: Resolution, speakers: set[int | None]) -> list[list[Mention]]:
    parse = resolution.parse
    groups = [[mention_at(parse, parse.token_span(s)) for s in c] for c in resolution.clusters]
    taken = {mention.head for group in groups for mention in group if mention.kind != "list"}
    for mention in detect_mentions(parse):
        is_listed = mention.kind == "proper" or (
            mention.head in speakers and mention.kind != "list"
        )
        if is_listed and mention.head not in taken and not _is_part_of_a_name(parse, mention.head):
            groups.append([mention])
    return sorted(groups)


def _is_part_of_a_name(parse: Parse, token: int) -> bool:
    """As both "Food" and "Drug" are of "the Food and Drug Administration"."""
    first = parse.heads[token] if parse.deps[token] == "conj" else token
    return parse.deps[first] in ("nmod", "compound") and parse.pos[parse.heads[first]] == "PROPN"


def _described(
    parse: Parse,
    groups: Sequence[Sequence[Mention]],
    people: Sequence[Person],
    voices: Mapping[int, Person],
) -> tuple[Entity, ...]:
    lexicon = load_lexicon()
    listed = {found.head: found.person for found in Roster(people, lexicon).occurrences(parse)}
    listed |= voices
    terms = {tuple(parse.words[slice(*found.term)]) for found in find_definitions(parse)}
    kinds, entities, best = Kinds(lexicon), [], []
    for mentions in groups:
        person = next(
            (listed[m.head] for m in mentions if m.head in listed and m.kind != "list"), None
        )
        used = Counter(third_person(parse, m.head) for m in mentions if m.kind == "pronoun")
        pronouns = (person and person.pronouns) or tuple(p for p, _ in used.most_common() if p)
        telling = [m for m in mentions if not _is_a_term(parse, m, terms)] or mentions
        kind = _kind([kinds.of(parse, m) for m in telling if m.kind != "list"], pronouns)
        kind = "group" if any(mention.kind == "list" for mention in mentions) else kind
        proper = (mention for mention in mentions if mention.kind == "proper")
        names = {m: proper_name(parse, m, lexicon, is_person=kind == "person") for m in proper}
        own = [names[mention] for mention in telling if mention in names] or [*names.values()]
        name = fullest(own) if own else ProperName(*[_description(parse, mentions)] * 2)
        best.append(ProperName(person.name, person.name) if person else name)
        spans = tuple(parse.char_span(mention.span) for mention in mentions)
        written = tuple(dict.fromkeys(name.titled for name in names.values()))
        entities.append(Entity("", written, kind, pronouns, spans))
    titles = Counter(name.bare for name in set(best))
    chosen = (name.titled if titles[name.bare] > 1 else name.bare for name in best)
    return tuple(
        replace(entity, name=name, aliases=tuple(a for a in entity.aliases if a != name))
        for entity, name in zip(entities, chosen, strict=True)
    )


def _is_a_term(parse: Parse, mention: Mention, terms: Collection[tuple[str, ...]]) -> bool:
    """A defined one or an acronym, which tells less than the words that it stands for."""
    start = mention.start + (parse.lowered[mention.start] == "the")
    return tuple(word for word in parse.words[start : mention.head + 1] if word != '"') in terms


def _kind(votes: Sequence[str], pronouns: Sequence[str]) -> str:
    counts = Counter("person" if vote in HUMAN else vote for vote in votes if vote != "unknown")
    if "it" in pronouns[:1]:  # it tells only that this is nobody
        counts.pop("person", None)
    for kind in ("animal", "group") if "it" in pronouns else ("animal",):
        if counts[kind] and counts[kind] + counts["thing"] >= counts["person"] / 2:
            return kind
    return counts.most_common(1)[0][0] if counts else "unknown"


def _description(parse: Parse, mentions: Sequence[Mention]) -> str:
    """The first noun phrase, up to its head; else the first pronoun."""
    first = next((mention for mention in mentions if mention.kind != "pronoun"), mentions[0])
    span: Span = first.start, first.end if first.kind == "list" else first.head + 1
    return " ".join(parse.text[slice(*parse.char_span(span))].split())
