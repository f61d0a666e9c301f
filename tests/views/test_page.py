import re
import shutil
from html.parser import HTMLParser

import pytest

from kcoref.views.page import fragment, page

MARKUP = '</div><script>alert(1)</script><img src="x">&amp;{{7*7}}'


class Outline(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("render", [fragment, lambda result: page([result])])
def test_markup_in_the_text_stays_text(explained, render):
    marked, plain = Outline(render(explained(MARKUP, MARKUP))), Outline(render(explained()))
    assert marked.tags == plain.tags
    assert marked.text.count(MARKUP) >= 4  # text, antecedent, candidate, fact


def test_a_page_needs_nothing_from_outside_and_can_be_saved(explained):
    html = page([explained("a \ud800 pot"), explained()]).encode().decode()
    assert html.count("<style>") == 1 and html.count("<section") == 2
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", html)


def test_a_fragment_styles_only_itself(explained):
    html = fragment(explained())
    rules = re.search("<style>(.*)</style>", html, re.DOTALL)[1].strip().splitlines()
    assert rules and all(rule.startswith(".kcoref ") for rule in rules)
    assert not any("id" in names for _, names in Outline(html).tags)


def test_without_candidates_a_pronoun_shows_its_link(linked):
    outline = Outline(fragment(linked("[Ida|1] met [Omar|2]. [They|1+2] ate.")))
    assert "They → Ida + Omar probability 0.90" in " ".join(outline.text.split())
    assert "table" not in dict(outline.tags)


def test_click_or_keyboard_opens_the_heat_map_without_scripts(explained):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    result = explained(MARKUP)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        tab = browser.new_page(java_script_enabled=False)
        tab.set_content(page([result]))
        panel = tab.locator(".kc-panel")
        assert tab.locator(".kc-text").inner_text() == result.text
        tab.keyboard.press("Tab")
        assert panel.is_visible()
        tab.click("h1")
        assert not panel.is_visible()
        tab.click(".kc-pronoun > .kc-words")
        tab.click("summary")
        assert "attention 0.80" in panel.locator(".kc-best .kc-heat-8").inner_text()
        assert "70 pruned" in panel.inner_text()
