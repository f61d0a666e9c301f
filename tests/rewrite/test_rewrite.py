from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcoref.document import Document, Parse
from kcoref.errors import InputError
from kcoref.result import Antecedent, Pronoun, Resolution
from kcoref.rewrite.edits import rewrite
from kcoref.text.parser import Parser
from kcoref.text.pronouns import pronoun_form

# Marked text, and how its rewriting ends.
POSSESSIVES = [
    ("[Omar|1] painted [his|1] fence.", "Omar painted Omar's fence."),
    ("[The farmers|1] sold [their|1] wheat.", "sold the farmers' wheat."),
    ("[The children|1] lost [their|1] ball.", "lost the children's ball."),
    ("[Cooks and waiters|1] pool [their|1] tips.", "pool cooks and waiters' tips."),
    ("[James|1] washed [his|1] cup.", "washed James's cup."),
    ("[Ida|1] shut [her|1] book when we called [her|1].", "Ida's book when we called Ida."),
    ("[Ida|1] came. We gave [her|1] a lamp.", "We gave Ida a lamp."),
    ("[Ida|1] says the red bike is [hers|1].", "is Ida's."),
    ("[Omar|1]'s train was late, so [he|1] ran.", "so Omar ran."),
    ("[Omar|1] bakes [his|1] own bread.", "bakes Omar's own bread."),
    ("[Omar|1] didn’t bring [his|1] hat.", "bring Omar’s hat."),
    ("[Ida and Omar|1] sold [their|1] flat.", "sold Ida and Omar's flat."),
]
CONTRACTIONS = [
    (
        "[Omar|1] rang. [He|1]'s ill and [he|1]'s missed the bus.",
        "is ill and Omar has missed the bus.",
    ),
    ("[Omar|1] rang. [He|1]’s already been there.", "Omar has already been there."),
    ("I like [the town|1]. [It|1]'s called Bree.", "The town is called Bree."),
    ("I like [the barn|1]. [It|1]'s owned by a vet.", "The barn is owned by a vet."),
    ("[Ida|1] said [she|1]'d never seen snow.", "Ida had never seen snow."),
    ("[Ida|1] said [she|1]'d rather walk.", "Ida would rather walk."),
    ("[Ida|1] is late. [She|1]'d better hurry.", "Ida had better hurry."),
    ("[Ida|1] rang. [She|1]'ll come.", "Ida will come."),
    ("[The twins|1] rang. [They|1]'re sure [they|1]'ve won.", "are sure the twins have won."),
    ("[The twins|1] rang but [they|1]re busy.", "the twins are busy."),
]
AGREEMENT = [
    ("[Robin|1] wrote. [They|1] are away.", "Robin is away."),
    ("[Robin|1] wrote. [They|1] weren't invited.", "Robin wasn't invited."),
    ("[Robin|1] wrote. [They|1] have been ill.", "Robin has been ill."),
    ("[Robin|1] wrote. [They|1] don’t drive.", "Robin doesn’t drive."),
    ("[Robin|1] wrote. [They|1]'re sure [they|1]'ve won.", "Robin is sure Robin has won."),
    ("[Robin|1] wrote. [They|1] can sing and dance.", "Robin can sing and dance."),
    ("[Robin|1] wrote. [They|1] will have left.", "Robin will have left."),
    ("[Robin|1] wrote. [They|1] often worry and go home.", "Robin often worries and goes home."),
    ("[Robin|1] wrote. [They|1] teach French and are happy.", "teaches French and is happy."),
    ("[Robin|1] wrote. [They|1] want to swim and run.", "Robin wants to swim and run."),
    ("[Robin|1] wrote. Are [they|1] coming?", "Is Robin coming?"),
    ("[Robin|1] wrote. Why don't [they|1] call?", "Why doesn't Robin call?"),
    ("[Robin|1] wrote. [They|1] and Ida are away.", "Robin and Ida are away."),
    ("[Robin|1] wrote. We insist that [they|1] stay.", "that Robin stay."),
    ("[Siemens|1] grew. [They|1] hired a chemist.", "Siemens hired a chemist."),
    ("[The council|1] met. [They|1] want a bridge.", "The council wants a bridge."),
    ("[The police|1] came. [They|1] are outside.", "The police are outside."),
    ("[Omar|1] is late. [He|1] is ill, isn't [he|1]?", "Omar is ill, isn't he?"),
]
SEVERAL = [
    ("[Ida and Omar|1] cooked. [They|1] both like rice.", "Ida and Omar both like rice."),
    ("[Ida|1] phoned [Omar|2]. [They|1+2] are friends.", "Ida and Omar are friends."),
    ("[Ida|1] sent [Omar|2] to [a vet|3]. [They|1+2+3] talked.", "Ida, Omar and the vet talked."),
    ("I saw [a fox and a crow|1]. [They|1] fled.", "The fox and the crow fled."),
    ("[The goats|1] ran. [They|1] all escaped.", "The goats all escaped."),
    ("[The goats|1] ran. We caught [them|1] all.", "We caught all the goats."),
    ("[The goats|1] ran. We gave [them|1] all the hay.", "We gave the goats all the hay."),
    ("[Ida and Omar|1] came. I like [them|1] both.", "I like both Ida and Omar."),
    ("[Ida and Omar|1] came. I like both of [them|1].", "I like both Ida and Omar."),
    ("I keep [goats|1]. Two of [them|1] are ill.", "Two of the goats are ill."),
    ("[The vets|1] paid [the nurse|2] and [she|2] hugged [them|1].", "the nurse hugged the vets."),
]
CAPITALS = [
    ("[Bakers|1] rise early, so [they|1] nap.", "so bakers nap."),
    ("[French bakers|1] rise early, so [they|1] nap.", "so French bakers nap."),
    ("[Bill|1] paid the bill and [he|1] left.", "and Bill left."),
    ("I bought [iPhones|1]. [They|1] broke.", "iPhones broke."),
    ("[Captain Okoro|1] is a good captain, and [she|1] knows.", "and Captain Okoro knows."),
    ("[NASA|1] said [it|1] agreed.", "said NASA agreed."),
    ("I fed [the cat|1]. [SHE|1] WAS SO HAPPY.", "THE CAT WAS SO HAPPY."),
    ("[Omar|1] shouted. [HE|1]'S HERE NOW.", "OMAR IS HERE NOW."),
    (
        "[THE BRIDGE|1] IS SHUT.\n\nWe saw [it|1], an old bridge.",
        "We saw the bridge, an old bridge.",
    ),
    ("[peter|1] rang [susan|2]. [he|1] owed [her|2] a pound.", "peter owed susan a pound."),
    ('[The cook|1] left. "[He|1] quit," I said.', '"The cook quit," I said.'),
    ("🌧 [Chloé|1]  sighed.\r\n\r\n\tSo [she|1] read.", "🌧 Chloé  sighed.\r\n\r\n\tSo Chloé read."),
    ("[The judge|1] rose, and then [she|1]", "and then the judge"),
]
NAMES = [
    ("[An owl|1] hooted. [It|1] flew off.", "The owl flew off."),
    ("[Two owls|1] hooted. [They|1] flew off.", "The two owls flew off."),
    ("[So many owls|1] hooted. [They|1] flew off.", "The owls flew off."),
    ("I met [a woman called Rosa|1]. [She|1] sat.", ". Rosa sat."),
    ("[Another owl|1] hooted. [It|1] flew off.", "The other owl flew off."),
    ("[One of the guests|1] sang. [He|1] bowed.", "That guest bowed."),
    ("[Some of the guests|1] sang. [They|1] bowed.", "Those guests bowed."),
    ("[Pupils who cheat|1] fail. [They|1] know why.", "The pupils know why."),
    ("[Ida Berg, who runs the mill|1], spoke. [She|1] sat.", "Ida Berg sat."),
    ("[Ida Berg, a chemist|1], spoke. [She|1] sat.", "Ida Berg sat."),
    ("[My aunt, Rosa Diaz|1], spoke. [She|1] sat.", "Rosa Diaz sat."),
    ("[The mayor of Leeds|1] spoke. [She|1] sat.", "The mayor of Leeds sat."),
    ("[The old\nsailor|1] spoke. [He|1] sat.", "The old sailor sat."),
    ("[Ida Berg|1] came. [Berg|1] spoke. [She|1] sat.", "Ida Berg sat."),
    ("[Ida Berg|1] and [Eva Berg|1] came. [Berg|1] spoke. [She|1] sat.", "spoke. Berg sat."),
    ("[Ida Berg|1] came. [The chemist|1] spoke. [She|1] sat.", "The chemist sat."),
    ("When [he|1] woke, [Omar|1] yawned.", "When Omar woke, Omar yawned."),
    ("[Omar|1] ate. [He|1] read. [He|1] slept. [He|1] woke.", "Omar read. Omar slept. Omar woke."),
    ("[Omar|1] fed [[his|1] horse|2] and [it|2] slept.", "Omar's horse and Omar's horse slept."),
    ("[Omar|1] came. [[He|1] and Ida|2] ate. [They|2] left.", "Omar and Ida left."),
    ("[My sister|1] rang. [She|1] is well.", "My sister is well."),
    ('"[[My|2] dog|1] is lost," said [Ida|2]. [It|1] came back.', "Ida's dog came back."),
    ('"[My dog|1] is lost," said Ida. [It|1] came back.', "The dog came back."),
    ("‘[My dog|1] is lost,’ said Ida. [It|1] came back.", "The dog came back."),
    (
        "The IT desk lent me [a laptop|1]. [It|1] is slow.",
        "IT desk lent me a laptop. The laptop is slow.",
    ),
]
LEFT_ALONE = [
    "",
    "Thanks",
    "[She|] waved.",
    "The soup is hot. [It|] is hard to wait.",
    "[Omar|1] cut [himself|1].",
    '"[I|1] trust [you|2]," [Ida|1] told [Omar|2].',
    "[Everyone|1] brought [their|1] lunch.",
    "[No pupil|1] lost [his|1] way.",
    "[Each of the girls|1] took [her|1] turn.",
    "[Someone|1] left [their|1] coat.",
    "[Omar|1] lives on [his|1] own.",
    "[A pupil|1] may bring [his|1] or [her|1] lunch.",
    "[The queen|1] came. [Her|1] Majesty waved.",
    "[A man who had lost [his|1] way|1] knocked.",
    "[The team|1] won. [They|1] all cheered.",
    "[Ida and Omar|1] came. The two of [them|1] sang.",
    "Prices [rose|1]. [It|1] surprised us.",
]


@pytest.mark.parametrize(
    ("marked", "ending"), POSSESSIVES + CONTRACTIONS + AGREEMENT + SEVERAL + CAPITALS + NAMES
)
def test_rewriting_is_grammatical(linked, marked, ending):
    assert rewrite(linked(marked)).text[-len(ending) :] == ending


@pytest.mark.parametrize("marked", LEFT_ALONE)
def test_what_no_name_can_replace_is_left(linked, marked):
    result = linked(marked)
    assert rewrite(result).to_dict() == {"rewritten": result.text, "edits": []}


def test_edits_give_both_spans_and_the_source_of_the_name(linked):
    rewriting = rewrite(linked("[Ida Berg|1] came. [Berg|1] said [she|1]'s well."))
    assert rewriting.to_dict() == {
        "rewritten": "Ida Berg came. Berg said Ida Berg is well.",
        "edits": [
            {
                "span": [25, 28],
                "new_span": [25, 33],
                "replacement": "Ida Berg",
                "sources": [[0, 8]],
            },
            {"span": [28, 30], "new_span": [33, 36], "replacement": " is", "sources": []},
        ],
    }


def test_cyclic_links_end(linked):
    rewriting = rewrite(linked("[[His|2] wife|1] greeted [[her|1] husband|2]."))
    assert rewriting.text == "The wife's husband's wife greeted the husband's wife's husband."


def test_names_do_not_grow_along_a_chain_of_owners(linked):
    links = " ".join(f"I met [[his|{n}] father|{n + 1}]." for n in range(60))
    rewriting = rewrite(linked(f"[Omar|0] came. {links}"))
    assert rewriting.text.endswith("I met the father's father's father's father.")


STORY = "[Ida|1] sold [her|1] van. [She|1] bought [a bike|2] and rode [it|2]."


@pytest.mark.parametrize(
    ("outside", "expected"),
    [
        ("sentence", "Ida sold her van. Ida bought a bike and rode it."),
        ([(0, 48)], "Ida sold her van. She bought a bike and rode it."),
        ([[36, 500], [0, 36]], "Ida sold her van. She bought a bike and rode the bike."),
        ([(0, 48), (9, 21)], "Ida sold Ida's van. Ida bought a bike and rode it."),
        ([], "Ida sold her van. She bought a bike and rode it."),
    ],
)
def test_outside_keeps_pronouns_whose_antecedent_is_at_hand(linked, outside, expected):
    assert rewrite(linked(STORY), outside=outside).text == expected


def test_a_name_carried_out_of_its_sentence_stands_alone(linked):
    result = linked("[Ida|1] sold [[her|1] van|2]. [It|2] was old.")
    assert rewrite(result, outside="sentence").text == "Ida sold her van. Ida's van was old."


@pytest.mark.parametrize(
    "outside", ["line", 3, [3], [(1,)], [(5, 2)], [(-1, 2)], [(90, 99)], [("0", "4")], ["ab"]]
)
def test_bad_chunks_are_refused(linked, outside):
    with pytest.raises(InputError, match="chunk"):
        rewrite(linked(STORY), outside=outside)


def test_chinese_antecedents_go_in_as_they_stand():
    words, offsets = ["小林", "说", "他", "累"], [(0, 2), (2, 3), (3, 4), (4, 5)]
    blank = [""] * 4
    parse = Parse("zh", "小林说他累", offsets, words, words, blank, blank, blank, [1] * 4, [(0, 4)])
    pronoun = Pronoun((3, 4), "他", 0.9, (Antecedent((0, 2), "小林"),))
    assert rewrite(Resolution("", parse.text, (), (pronoun,), parse)).text == "小林说小林累"


WORDS = (
    "he|She|her|his|IT|They|them|their|my|they're|he’d|are|do|all|both|of|and|a|The|dogs|Ida|own"
)
PIECES = st.sampled_from([*WORDS.split("|"), ",", ".", '"', "(", "-", "'s", "\r\n"]) | st.text(
    st.characters(exclude_categories=()), max_size=4
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(PIECES, max_size=20), st.randoms(use_true_random=False))
def test_any_links_in_any_text_change_nothing_but_the_edits(pieces, random):
    text = "Omar " + " ".join(pieces) + " saw him"
    parse = Parser().parse(Document("", text))

    def mention():
        start = random.randrange(len(parse))
        return parse.char_span((start, random.randint(start + 1, min(len(parse), start + 5))))

    pronouns = []
    for token in range(len(parse)):
        if pronoun_form(parse, token):
            spans = [mention() for _ in range(random.choice([1, 1, 2]))]
            antecedents = tuple(Antecedent(span, text[slice(*span)]) for span in spans)
            span = parse.offsets[token]
            pronouns.append(Pronoun(span, text[slice(*span)], 0.9, antecedents))
    cluster = tuple(antecedent.span for p in pronouns for antecedent in p.antecedents)
    rewriting = rewrite(Resolution("", text, (cluster,), tuple(pronouns), parse))

    old = new = 0
    for edit in rewriting.edits:
        assert old <= edit.span[0] < edit.span[1]
        assert text[old : edit.span[0]] == rewriting.text[new : edit.new_span[0]]
        assert rewriting.text[slice(*edit.new_span)] == edit.replacement
        assert bool(edit.sources) == (edit.span in [pronoun.span for pronoun in pronouns])
        old, new = edit.span[1], edit.new_span[1]
    assert text[old:] == rewriting.text[new:]


@pytest.mark.parametrize("span", [(3, 3), (3, 4), (400, 500), (8, 2)])
def test_an_antecedent_without_words_is_no_name(linked, span):
    result = linked("[Ida|1] said [she|1] won.")
    pronoun = replace(result.pronouns[0], antecedents=(Antecedent(span, ""),))
    assert rewrite(replace(result, pronouns=(pronoun,))).edits == ()
