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


def test_what_is_asked_about_is_a_noun_unless_it_ends_like_an_adjective():
    parse = "WP VBZ JJ .", "nsubj ROOT acomp punct", [1, 1, 1, 1]
    noun = "WP VBZ NN .", "attr ROOT nsubj punct", [1, 1, 1, 1]
    assert repaired("What is kombucha ?", *parse[:2], [1] * 4) == noun
    assert repaired("What is different ?", *parse[:2], [1] * 4) == parse


def test_a_question_whose_do_was_taken_for_its_verb():
    parse = "WRB JJ VBZ DT JJ NN .", "advmod dobj ROOT det amod nsubj punct"
    assert repaired("How much does a hive cost ?", *parse, [1, 2, 2, 5, 5, 2, 2]) == (
        "WRB JJ VBZ DT NN VB .",
        "advmod dobj aux det nsubj ROOT punct",
        [1, 5, 5, 4, 5, 5, 5],
    )
    parse = "WP VBZ DT NN .", "nsubj ROOT det dobj punct"
    assert repaired("What does the damage ?", *parse, [1, 1, 3, 1, 1]) == (*parse, [1, 1, 3, 1, 1])
