"""Phrases that the English parser gets wrong, put right in place."""

import re
from typing import NamedTuple

_FIRM_ENDINGS = ("Associates", "Brothers", "Co", "Co.", "Company", "Partners", "Son", "Sons")
_ADJECTIVE = re.compile(r".{1,5}|.*(ing|ed|er|est|ble|ive|al|ous|ant|ent|ful|ary|ly)")
_BEFORE_DO = ("how", "what", "when", "where", "why", "much", "long", "often", "well")
_OPENINGS = {"DT": "det", "PRP$": "poss"}
_IN_A_SUBJECT = frozenset({*_OPENINGS, "JJ", "NN", "NNS", "NNP", "VBG", "VBN"})
_REACH, _LONGEST_QUESTION = 50, 8  # tokens


class Tree(NamedTuple):
    words: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]


def repair(tree: Tree, first: int) -> None:
    """The tokens from `first` on."""
    for token in range(first, len(tree.words) - 1):
        if tree.words[token].lower() in ("do", "does", "did"):
            _verb_after_do(tree, token)
            _question_without_a_verb(tree, token, first)
        elif tree.words[token] == "&" and tree.words[token + 1] in _FIRM_ENDINGS:
            _firm(tree, token)
        elif tree.deps[token] in ("acomp", "ROOT") and tree.words[token + 1] == "?":
            _unknown_noun(tree, token)


def _verb_after_do(tree: Tree, do: int) -> None:
    """In "How does a water pump work?", the last noun is the verb."""
    _, tags, deps, heads = tree
    verb, subject = heads[do], heads[do] - 1
    if (
        deps[do] == "aux"
        and subject > do
        and tags[verb] == "NN"
        and (deps[subject], heads[subject]) == ("compound", verb)
    ):
        tags[verb], deps[subject] = "VB", "nsubj"
        for token in range(do + 1, subject):
            heads[token] = subject if heads[token] == verb else heads[token]


def _question_without_a_verb(tree: Tree, do: int, first: int) -> None:
    """In "How much does a hive cost?", the last word is the verb, and the rest its subject."""
    words, tags, deps, heads = tree
    ahead = words[do : do + _LONGEST_QUESTION]
    if do == first or words[do - 1].lower() not in _BEFORE_DO or "?" not in ahead:
        return
    verb = do + ahead.index("?") - 1
    subject = range(do + 1, verb)
    is_missed = tags[verb] == "NN" or (tags[verb], deps[verb]) == ("VB", "dobj")
    if is_missed and subject and _IN_A_SUBJECT.issuperset(tags[do + 1 : verb]):
        head = subject[-1]
        if tags[head] in ("DT", "PRP$"):  # "What does the damage?"
            return
        for token in range(max(first, do - _REACH), do):
            heads[token] = verb if do <= heads[token] <= verb else heads[token]
        for token in subject:
            deps[token], heads[token] = _OPENINGS.get(tags[token], "compound"), head
        tags[head], tags[verb] = tags[head] if tags[head].startswith("NN") else "NN", "VB"
        for token, dep in {do: "aux", head: "nsubj", verb: "ROOT", verb + 1: "punct"}.items():
            deps[token], heads[token] = dep, verb


def _firm(tree: Tree, ampersand: int) -> None:
    """A name such as "Hale & Company" is no coordination. Its last word becomes its head."""
    _, tags, deps, heads = tree
    name, last = ampersand - 1, ampersand + 1
    if (deps[last], heads[last], tags[name]) == ("conj", name, "NNP"):
        tags[last], deps[last] = "NNP", deps[name]
        heads[last] = last if heads[name] == name else heads[name]
        for token in range(max(0, name - _REACH), min(len(heads), last + _REACH)):
            if heads[token] == name and token != last:
                heads[token] = last
        deps[name], heads[name], deps[ampersand], heads[ampersand] = "compound", last, "cc", name


def _unknown_noun(tree: Tree, last: int) -> None:
    """In "What is blockchain?", a word that ends like no adjective is a noun."""
    words, tags, deps, heads = tree
    opening = [word.lower() for word in words[max(0, last - 2) : last]]
    is_asked = opening[:1] == ["what"] and opening[1:] in (["is"], ["'s"], ["are"])
    if is_asked and not _ADJECTIVE.fullmatch(words[last].lower()):
        tags[last - 1 : last + 1] = "VBZ", "NNS" if opening[1] == "are" else "NN"
        deps[last - 2 : last + 2] = "attr", "ROOT", "nsubj", "punct"
        heads[last - 2 : last + 2] = [last - 1] * 4
