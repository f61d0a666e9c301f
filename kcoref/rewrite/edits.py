"""Replacing pronouns with the names of what they stand for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from numbers import Real
from typing import Any, Literal

from kcoref.document import Parse, Span
from kcoref.errors import InputError
from kcoref.result import Pronoun, Resolution
from kcoref.rewrite.english import Change, EnglishGrammar
from kcoref.rewrite.markup import in_source
from kcoref.text.pronouns import is_target, pronoun_form


@dataclass(frozen=True)
class Edit:
    """One replacement. That of a pronoun has the pronoun's span, and only it has sources."""

    span: Span  # in the original text
    new_span: Span  # in the rewritten text
    replacement: str
    sources: tuple[Span, ...]  # the mention that each entity's name was taken from

    def to_dict(self) -> dict[str, Any]:
        return {
            "span": list(self.span),
            "new_span": list(self.new_span),
            "replacement": self.replacement,
            "sources": [list(source) for source in self.sources],
        }


@dataclass(frozen=True)
class Rewriting:
    """A rewritten text, and its edits in text order."""

    text: str
    edits: tuple[Edit, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"rewritten": self.text, "edits": [edit.to_dict() for edit in self.edits]}


def rewrite(
    result: Resolution, *, outside: Literal["sentence"] | Sequence[Span] | None = None
) -> Rewriting:
    """Names third-person pronouns: all, or those that point outside their sentence or chunk."""
    return applied(result.text, chain.from_iterable(changes_by_pronoun(result, outside).values()))


def changes_by_pronoun(
    result: Resolution,
    outside: Literal["sentence"] | Sequence[Span] | None = None,
    renamed: Mapping[Span, str] = {},
) -> dict[Span, list[Change]]:
    """`renamed` has the user's own names, by mention."""
    result = _without_doubtful_answers(result)
    wanted = sorted((p for p in result.pronouns if p.antecedents), key=lambda p: p.span)
    if outside is not None:
        wanted = list(_reaching_outside(wanted, checked_chunks(result.parse, outside)))
    read, prose = result.in_prose or (result, None)
    read = _without_doubtful_answers(read)
    as_read = {given.span: own for given, own in zip(result.pronouns, read.pronouns, strict=True)}
    names = {prose.in_prose(span) if prose else span: name for span, name in renamed.items()}
    parse, grammar, changes = read.parse, EnglishGrammar(read, names), {}
    for given in wanted:
        pronoun = as_read[given.span]
        token, end = parse.token_span(pronoun.span)
        if token < end and parse.offsets[token] == pronoun.span and is_target(parse, token):
            if parse.language == "zh":
                own = list(_chinese_changes(parse, pronoun, token))
            else:
                own = list(grammar.changes(pronoun, token))
            changes[given.span] = in_source(own, prose) if prose else own
    return changes


def _without_doubtful_answers(result: Resolution) -> Resolution:
    least = result.rewrite_threshold
    kept = (p if p.probability >= least else replace(p, antecedents=()) for p in result.pronouns)
    return replace(result, pronouns=tuple(kept))


def checked_chunks(parse: Parse, outside: object) -> list[Span]:
    if isinstance(outside, str) and outside == "sentence":
        return [parse.char_span(sentence) for sentence in parse.sentences]
    if isinstance(outside, str) or not isinstance(outside, Sequence):
        raise InputError(f"expected 'sentence' or a list of [start, end] chunks, not {outside!r}")
    for chunk in outside:
        is_pair = isinstance(chunk, Sequence) and len(chunk) == 2
        if not (is_pair and all(isinstance(n, Real) and float(n).is_integer() for n in chunk)):
            raise InputError(f"chunk {chunk!r} is not a pair of character offsets, [start, end]")
        if not 0 <= chunk[0] <= min(chunk[1], len(parse.text)):
            raise InputError(
                f"chunk {chunk!r} must start within the text's {len(parse.text)} characters,"
                " and not after its own end"
            )
    return [(int(start), int(end)) for start, end in outside]


def _reaching_outside(pronouns: Iterable[Pronoun], chunks: list[Span]) -> Iterator[Pronoun]:
    """Chunks may overlap: one that holds the pronoun without its antecedent is reason enough."""
    waiting = sorted(chunks, reverse=True)
    around: list[Span] = []
    for pronoun in pronouns:
        while waiting and waiting[-1][0] <= pronoun.span[0]:
            around.append(waiting.pop())
        around = [chunk for chunk in around if chunk[1] >= pronoun.span[1]]
        spans = [antecedent.span for antecedent in pronoun.antecedents]
        if any(first < start or last > end for first, last in spans for start, end in around):
            yield pronoun


def _chinese_changes(parse: Parse, pronoun: Pronoun, token: int) -> Iterator[Change]:
    """Nothing inflects, so the antecedents go in as they stand."""
    spans = sorted({antecedent.span for antecedent in pronoun.antecedents})
    if not any(start <= pronoun.span[0] < end for start, end in spans):
        form = pronoun_form(parse, token)
        marker = "的" if form and form.role == "possessive" else ""
        names = "和".join(parse.text[start:end] for start, end in spans)
        yield Change(pronoun.span, names + marker, tuple(spans))


def applied(text: str, changes: Iterable[Change], part: Span | None = None) -> Rewriting:
    """The text, or that part of it, with the changes made."""
    pieces, edits, length = [], [], 0
    done, last = part or (0, len(text))
    for (start, end), replacement, sources in sorted(changes):
        if start < done:  # two pronouns have claimed one verb
            continue
        length += start - done
        edits.append(Edit((start, end), (length, length + len(replacement)), replacement, sources))
        pieces += [text[done:start], replacement]
        done, length = end, length + len(replacement)
    return Rewriting("".join([*pieces, text[done:last]]), tuple(edits))
