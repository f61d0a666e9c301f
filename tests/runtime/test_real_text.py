"""Markup, noise and letter case, from the text to its rewriting."""

import pickle
import subprocess
import sys
from concurrent.futures import CancelledError
from dataclasses import replace
from threading import Event

import pytest

import kcoref
from kcoref.errors import InputWarning
from kcoref.prose import Prose
from kcoref.rewrite.english import Change
from kcoref.rewrite.markup import in_source

STORY = "Ingrid Berg thanked Viktor.\nHe had carried her trunk, and she paid him."


@pytest.mark.parametrize(
    ("markup", "text", "before", "after"),
    [
        ("markdown", "Ask [Ingrid **Berg**](her.md). *She* knows.", "*She*", "*Ingrid Berg*"),
        ("markdown", "`sort_it` is a script. It sorts `it`.", "It s", "`sort_it` s"),
        ("html", "<p>AT&amp;T grew.<p class='it'>It hired staff.", "It h", "AT&amp;T h"),
        ("html", "<b>Ingrid</b> says she&#39;s tired.", "she&#39;s", "Ingrid is"),
        ("html", "Ingrid says <b>s</b>he is tired.", "", ""),
        ("text", "Ingrid 🎉 (born 1970) won.[3] She sang.", "She", "Ingrid"),
        (
            "text",
            "INGRID BERG MET DAVID. HE THANKED HER.",
            "HE THANKED HER",
            "DAVID THANKED INGRID BERG",
        ),
        ("markdown", "Ingrid sold [her map].\n\n[her map]: a.png", "", ""),
        ("text", 'Viktor wrote that "[t]he court erred", as "[h]e knew".', "", ""),
        ("text", "Tenant must repair its own roof.", "its", "Tenant's"),
        ("text", "Water expands when it freezes.", " it ", " water "),
    ],
)
def test_only_pronouns_in_prose_change(bundled, markup, text, before, after):
    result = bundled.resolve(text, markup=markup, explain=True)
    assert result.rewrite().text == (text.replace(before, after) if before else text)
    for pronoun in result.pronouns:
        for mention in (pronoun, *pronoun.antecedents, *pronoun.candidates):
            assert text[slice(*mention.span)] == mention.text


@pytest.mark.parametrize(
    ("markup", "name", "written"),
    [
        ("markdown", "A*B | <i> [x] & _y_ a_b", r"A\*B \| \<i> \[x\] & \_y\_ a_b"),
        ("markdown", "1. FC Bonn", r"1\. FC Bonn"),
        ("html", "<b> & Sons'", "&lt;b&gt; &amp; Sons'"),
        ("text", "<b> & *", "<b> & *"),
    ],
)
def test_a_name_is_escaped_for_where_it_lands(markup, name, written):
    (change,) = in_source([Change((0, 2), name)], replace(Prose.of("It"), markup=markup))
    assert change.text == written


def test_quoting_changes_no_link(bundled):
    plain, quoted = (bundled.resolve(t) for t in (STORY, "> " + STORY.replace("\n", "\n> ")))
    assert quoted.rewrite().text.replace("> ", "") == plain.rewrite().text != STORY
    assert [p.probability for p in quoted.pronouns] == [p.probability for p in plain.pronouns]


def test_chunks_index_the_text_as_given(bundled):
    text = "<p class='first'>Ingrid lost her map.</p><p>She cried.</p>"
    edits = (
        bundled.resolve({"text": text, "markup": "HTML"}).rewrite(outside=[(0, 41), (41, 58)]).edits
    )
    assert [(edit.span, edit.sources) for edit in edits] == [((44, 47), ((17, 23),))]


def test_another_language_is_neither_linked_nor_edited(bundled):
    text = "Ingrid lost her map.\n\nSoy Marta, y ayer he vendido la casa de Marta."
    with pytest.warns(InputWarning):
        result = bundled.resolve(text)
    assert result.clusters == (((0, 6), (12, 15)),)


def test_a_field_of_another_shape_is_passed_over_but_a_bad_argument_is_refused(bundled):
    with pytest.warns(InputWarning, match='"speakers"'):
        assert bundled.resolve({"text": STORY, "speakers": 2}) == bundled.resolve(STORY)
    for arguments in ({"speakers": 2}, {"markup": "rst"}):
        with pytest.raises(kcoref.InputError):
            bundled.resolve(STORY, **arguments)


def test_a_pickle_keeps_the_settings_and_loads_once():
    resolver = kcoref.load(threshold=0.9, names=[{"name": "Viktor", "pronouns": "she"}])
    first, second = (pickle.loads(pickle.dumps(resolver)) for _ in range(2))
    assert first is second
    assert first.resolve(STORY) == resolver.resolve(STORY) != kcoref.load().resolve(STORY)


def test_work_can_be_stopped(bundled):
    stop = Event()
    stop.set()
    with pytest.raises(CancelledError):
        bundled.resolve_many([STORY * 300] * 3, stop=stop)


def test_telemetry_is_off_before_onnx_runtime_loads():
    program = (
        "import os, sys; os.environ.pop('ORT_DISABLE_TELEMETRY', None);"
        "sys.addaudithook(lambda event, a: event == 'import' and a[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')));"
        "import kcoref.runtime.network"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"


@pytest.mark.parametrize(
    ("markup", "kept"),
    [
        ("markdown", "<details>\n<pre>\nrun\n\nIda sold her van\n</pre>\n</details>"),
        ("markdown", "<div>\n<!-- a\n\nIda sold her van -->\n</div>"),
        ("markdown", "Ida left. Use $x or `$y; she ran`."),
        ("markdown", "$$ - A cheap cafe."),
        ("markdown", "$$\nher = 1\n\nher = 2\n$$"),
        ("markdown", "{% highlight c %}\nIda sold her van\n\nher van\n{% endhighlight %}"),
        ("markdown", "Ida read [[her notes]], {{ her }} and $her = 3$."),
        ("markdown", "---\n$schema: Ida sold her van\n---"),
        ("html", "<?php if ($a > 1) echo 'Ida sold her van'; ?>"),
        ("text", "Anna er glad for at bo her, og hun bliver her for at arbejde."),
        ("text", "Anna kommt morgen her. Was will Anna in Berlin? Das ist lange her."),
    ],
)
@pytest.mark.filterwarnings("ignore:text that is not English")
def test_what_is_no_english_prose_is_kept(bundled, markup, kept):
    result = bundled.resolve(f"{kept}\n\nEva paid $5 for her hat and $6 more.", markup=markup)
    assert result.rewrite().text == f"{kept}\n\nEva paid $5 for Eva's hat and $6 more."


@pytest.mark.parametrize(
    ("markup", "text", "ending"),
    [
        ("text", "The 401(k) plan lost its appeal.", "lost the 401(k) plan's appeal."),
        ("text", "Section 5(a) is short. It covers staff.", "Section 5(a) covers staff."),
        ("text", "https://x.org/a is a site. It has a shop.", ". https://x.org/a has a shop."),
        ("text", "Ida adores her piano sonata.", "Ida's piano sonata."),
        ("html", "The 5<sup>th</sup> Army lost its way.", "the 5th Army's way."),
        ("markdown", "The 5<sup>th</sup> Army lost its way.", "the 5th Army's way."),
        ("markdown", "{% if x %}Ida{% endif %} lost her map.", "lost Ida's map."),
        ("markdown", "Let $$\nx\n$$\n\nIda lost her map.\n\n$$\ny\n$$", "Ida's map.\n\n$$\ny\n$$"),
        ("markdown", "<div><pre>a\n\nb</pre> Ida lost her map.</div>", "Ida's map.</div>"),
        ("html", "Apollo 11<sup>3</sup> lost its way.", "lost Apollo 11's way."),
        ("html", "Ida sold <label>her</label> bike.", "<label>Ida's</label> bike."),
        ("html", "Ida met her <st1:x>son</st1:x>.", "Ida's <st1:x>son</st1:x>."),
    ],
)
def test_a_name_is_copied_whole(markup, text, ending):
    result = kcoref.load(threshold=0.3).resolve(text, markup=markup)
    assert result.rewrite().text.endswith(ending)
