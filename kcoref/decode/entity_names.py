"""The names in an entity's mentions, and the best of them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kcoref.document import Parse, spelling
from kcoref.knowledge.lexicon import Lexicon
from kcoref.knowledge.roster import after_titles
from kcoref.text.mentions import Mention

_JOINERS = ("-", "&", "of", "for", "de", "van", "von")


class ProperName(NamedTuple):
    titled: str  # as written
    bare: str


def proper_name(parse: Parse, mention: Mention, lexicon: Lexicon, *, is_person: bool) -> ProperName:
    """The run of proper nouns around the head. A person's "of Lenz" is left out."""

    def is_part(token: int) -> bool:
        is_capital = parse.words[token][0].isupper() and parse.deps[token] in ("compound", "amod")
        return mention.start <= token < mention.end and (parse.pos[token] == "PROPN" or is_capital)

    def edge(token: int, step: int) -> int:
        while 0 <= token + step < len(parse):
            joins = parse.words[token + step] in _JOINERS and not (is_person and step > 0)
            joins |= parse.words[token + step] == "and" and step < 0 and not is_person
            if is_part(token + step):
                token += step
            elif joins and 0 <= token + 2 * step < len(parse) and is_part(token + 2 * step):
                token += 2 * step
            else:
                break
        return token

    first, last = edge(mention.head, -1), edge(mention.head, 1)
    bare = after_titles(parse, (first, mention.head + 1), lexicon) if is_person else first
    last += last + 1 < mention.end and last + 1 in parse.dependents(last, "nummod")  # "Apollo 11"
    titled, name = (
        parse.text[slice(*parse.char_span((start, last + 1)))] for start in (first, bare)
    )
    return ProperName(" ".join(titled.split()), " ".join(name.split()))


def fullest(names: Sequence[ProperName]) -> ProperName:
    """Among those that agree with the commonest, since a long chain may hold a stranger."""
    counts = Counter(names)
    (commonest, _), *_ = Counter(name.bare for name in names).most_common(1)
    words = set(spelling(commonest))

    def agrees(name: ProperName) -> bool:
        initials = "".join(word[0] for word in name.bare.split() if word[0].isupper())
        return words <= set(spelling(name.bare)) or initials == commonest

    return max(filter(agrees, counts), key=lambda name: (len(name.bare.split()), counts[name]))
