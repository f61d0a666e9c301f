import re

import pytest

from kcoref.document import Document
from kcoref.result import Antecedent, Candidate, Evidence, Pronoun, Resolution
from kcoref.text.parser import Parser
from kcoref.text.pronouns import names_nothing


def _linked(marked):
    """A result from text such as "[Ida|1] met [Bo|2]. [They|1+2] left."; brackets may nest."""
    text, opened, mentions = "", [], []
    for piece in re.split(r"(\[|\|[\d+]*\])", marked):
        if piece == "[":
            opened.append(len(text))
        elif piece.startswith("|"):
            mentions.append(((opened.pop(), len(text)), re.findall(r"\d+", piece)))
        else:
            text += piece
    parse = Parser().parse(Document("sample", text))
    mentions.sort()
    clusters, pronouns = {}, []
    for span, entities in mentions:
        if len(entities) == 1:
            clusters.setdefault(entities[0], []).append(span)

    def antecedent(entity, pronoun):
        nouns = [s for s in clusters[entity] if not names_nothing(parse, parse.token_span(s))]
        span = max((s for s in nouns if s < pronoun), default=nouns[0])
        return Antecedent(span, text[slice(*span)])

    for span, entities in mentions:
        if names_nothing(parse, parse.token_span(span)):
            antecedents = tuple(antecedent(entity, span) for entity in entities)
            pronouns.append(Pronoun(span, text[slice(*span)], 0.9, antecedents))
    chains = tuple(tuple(spans) for spans in clusters.values() if len(spans) > 1)
    return Resolution("sample", text, chains, tuple(pronouns), parse)


def _explained(noun="the kettle", fact="seen 31 times as the subject of boil"):
    """One pronoun with two surviving candidates and seventy pruned ones."""
    text = f"Ida put {noun} on the stove and it boiled."
    kettle, stove, it = (8, 8 + len(noun)), text.index("the stove"), text.rindex("it")
    likely = {
        "plurality": Evidence("match", "both are singular", 0.2, 0.25),
        "preference": Evidence("16-31", fact, 0.8, 1.5),
    }
    unlikely = {
        "plurality": Evidence("match", "both are singular", 0.4, 0.25),
        "preference": Evidence("0", "never seen as the subject of boil", 0.6, -1.0),
    }
    candidates = (
        Candidate((stove, stove + 9), "the stove", 2.5, -0.75, False, unlikely),
        Candidate(kettle, noun, 2.0, 1.75, False, likely),
        *(Candidate((0, 3), f"thing{n}", -1.0 - n, 0.0, True, {}) for n in reversed(range(70))),
    )
    pronoun = Pronoun((it, it + 2), "it", 0.87, (Antecedent(kettle, noun),), candidates)
    parse = Parser().parse(Document(noun, text))
    return Resolution(noun, text, ((kettle, pronoun.span),), (pronoun,), parse)


@pytest.fixture(scope="session")
def linked():
    return _linked


@pytest.fixture(scope="session")
def explained():
    return _explained
