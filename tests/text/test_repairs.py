from kcoref.text.repairs import Tree, repair


def repaired(words, tags, deps, heads):
    tree = Tree(words.split(), tags.split(), deps.split(), heads)
    repair(tree, 0)
    return " ".join(tree.tags), " ".join(tree.deps), tree.heads


def test_a_question_with_do_gets_its_verb_back():
    found = repaired(
        "Does a fuel cell leak",
        "VBZ DT NN NN NN",
        "aux det compound compound ROOT",
        [4, 4, 3, 4, 4],
    )
    assert found == ("VBZ DT NN NN VB", "aux det compound nsubj ROOT", [4, 3, 3, 4, 4])


def test_a_firm_is_one_name_and_two_authors_are_not():
    parse = "JJ NNP CC NNPS VBD", "amod nsubj cc conj ROOT"
    firm = "JJ NNP CC NNP VBD", "amod compound cc nsubj ROOT", [3, 3, 1, 4, 4]
    assert repaired("Old Hale & Sons left", *parse, [1, 4, 1, 1, 4]) == firm
    assert repaired("Old Hale & Jones left", *parse, [1, 4, 1, 1, 4]) == (*parse, [1, 4, 1, 1, 4])
