"""Lemmas and coarse parts of speech, remembered by word, tag and dependency.

spaCy's rules for them take a third of its time, and depend on those three alone.
"""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

RULE_COMPONENTS = ("attribute_ruler", "lemmatizer")
MOST_REMEMBERED = 200_000

Form = tuple[str, str, str]  # word, tag, dependency


class WordForms:
    """Takes the rule components out of a pipeline, and runs them on unseen forms only."""

    def __init__(self, pipeline: "Pipeline") -> None:
        self._vocab = pipeline.vocab
        names = [name for name in RULE_COMPONENTS if name in pipeline.pipe_names]
        self._rules: list[Any] = [pipeline.remove_pipe(name)[1] for name in names]
        ruler = self._rules[0]
        # The few rules that look at a neighbour ("gon na") would make answers depend on order.
        patterns = [rule for rule in ruler.patterns if all(len(p) == 1 for p in rule["patterns"])]
        ruler.clear()
        ruler.add_patterns(patterns)
        for lemmatizer in self._rules[1:]:  # it searches these lists once for each guess
            index = lemmatizer.lookups.get_table("lemma_index")
            for pos, lemmas in list(index.items()):
                index[pos] = frozenset(lemmas)
        self._known: dict[Form, tuple[str, str]] = {}

    def lemmas_and_pos(self, forms: Sequence[Form]) -> list[tuple[str, str]]:
        from spacy.tokens import Doc

        if len(self._known) > MOST_REMEMBERED:
            self._known = {}
        known = self._known
        unseen = [form for form in dict.fromkeys(forms) if form not in known]
        if unseen:
            words, tags, deps = map(list, zip(*unseen, strict=True))
            doc = Doc(self._vocab, words=words, tags=tags, deps=deps, heads=list(range(len(words))))
            for rule in self._rules:
                doc = rule(doc)
            for form, token in zip(unseen, doc, strict=True):
                known[form] = (
                    sys.intern((token.lemma_ or token.text).lower()),
                    sys.intern(token.pos_),
                )
        return [known[form] for form in forms]
