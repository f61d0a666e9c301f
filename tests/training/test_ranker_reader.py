from kcoref.document import Document, Gold
from kcoref.training.parts_reader import parts


def test_parts_are_cut_between_sentences_and_keep_their_own_links(parse):
    text = "Ann sang. She left. Bob ran. He fell. She laughed."
    clusters = ((0, 3), (10, 13), (38, 41)), ((20, 23), (29, 31))
    whole = parse(text)
    (first, early), (second, late) = parts(Document("", text, gold=Gold(clusters)), whole, 7)
    assert [*early.words, *late.words] == list(whole.words)
    assert late.sentences == [(0, 3), (3, 6)] and late.heads[:3] == [1, 1, 1]
    assert late.token_span((29, 31)) == (0, 1)
    assert first.gold.clusters == (((0, 3), (10, 13)), ((20, 23),))
    assert second.gold.clusters == (((38, 41),), ((29, 31),))
