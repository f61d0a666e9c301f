"""The review page, in Chromium."""

import json
import shutil

import pytest
from fastapi.testclient import TestClient

import kcoref
from kcoref.runtime.network import OnnxNetwork
from kcoref.service.routes import build_service

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

STORY = "😀 Ann lost her keys. Mary found them in the garden."
MARKUP = '</div><script>alert(1)</script><img src="x" onerror="alert(2)">&amp;{{7*7}}'


@pytest.fixture(scope="module")
def browser(serving):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with serving() as url, playwright.sync_playwright() as driver:
        expect.set_options(timeout=60_000)
        yield driver.chromium.launch(executable_path=chromium), url


@pytest.fixture
def tab(browser):
    """It also checks that nothing goes wrong, and that nothing is fetched from elsewhere."""
    chromium, url = browser
    with chromium.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        tab, requests, surprises = context.new_page(), [], []
        tab.set_default_timeout(60_000)
        tab.on("request", lambda request: requests.append(request.url))
        for event in ("dialog", "pageerror"):
            tab.on(event, lambda surprise: surprises.append(surprise))
        tab.goto(url)
        yield tab
        assert not surprises
        assert all(request.removeprefix("blob:").startswith(url) for request in requests)


def resolve(tab, text):
    tab.fill("#text", text)
    tab.click("button:text-is('Resolve')")
    expect(tab.locator("#links")).to_contain_text(text.split("\n")[0][:40])


def click(tab, words):
    tab.locator("#links").get_by_text(words, exact=True).first.click()


def link(tab, words, antecedent):
    click(tab, words)
    tab.click("text=Pick in the text")
    click(tab, antecedent)


def copied(tab):
    tab.click("#copy")
    expect(tab.locator("#status")).to_have_text("Copied")
    return tab.evaluate("navigator.clipboard.readText()")


def test_a_correction_is_followed_kept_and_undone(tab):
    rewritten = tab.locator("#rewritten")
    resolve(tab, STORY)
    expect(rewritten).to_contain_text("Ann lost Ann's keys")
    link(tab, "her", "Mary")
    expect(rewritten).to_contain_text("Ann lost Mary's keys")
    expect(tab.locator("#reason")).to_contain_text("You have linked it to “Mary”")
    tab.click("text=Unlink")
    expect(rewritten).to_contain_text("Ann lost her keys")
    tab.click("#undo")
    expect(rewritten).to_contain_text("Ann lost Mary's keys")
    tab.reload()
    expect(rewritten).to_contain_text("Ann lost Mary's keys")
    assert tab.input_value("#text") == STORY
    resolve(tab, "So. " + STORY)
    expect(rewritten).to_contain_text("So. 😀 Ann lost Mary's keys")


def test_a_correction_outlives_edits_on_both_sides_until_it_is_removed(tab):
    text, rewritten = (
        f"It was a cold day in early spring. {STORY} The end.",
        tab.locator("#rewritten"),
    )
    resolve(tab, text)
    link(tab, "her", "Mary")
    expect(rewritten).to_contain_text("Ann lost Mary's keys")
    resolve(tab, text.replace("It was", "We had").replace("end", "close"))
    expect(rewritten).to_contain_text("Ann lost Mary's keys")
    click(tab, "her")
    tab.click("text=Remove my correction")
    expect(rewritten).to_contain_text("Ann lost Ann's keys")
    link(tab, "her", "Mary")
    expect(rewritten).to_contain_text("Ann lost Mary's keys")
    resolve(tab, "Bo sang.")
    expect(tab.locator("#status")).to_contain_text("1 of your decisions no longer fit")


def test_entities_are_renamed_merged_and_given_pronouns(tab):
    entities, rewritten = tab.locator("#entities"), tab.locator("#rewritten")
    resolve(tab, "Ann lost her keys. Mary sang.")
    entities.get_by_text("Ann", exact=True).click()
    assert tab.locator("#links .same").all_inner_texts() == ["Ann", "her"]
    tab.fill("[name=name]", "<b>Dr. X</b>")
    tab.keyboard.press("Enter")
    expect(rewritten).to_contain_text("lost <b>Dr. X</b>'s keys")
    tab.select_option("[name=merge]", label="2 Mary")
    tab.click("button:text-is('Merge')")
    expect(entities.get_by_role("button")).to_have_count(1)
    expect(entities).to_contain_text("she, 3 mentions")
    tab.select_option("[name=pronouns]", label="he")
    tab.click("button:text-is('Set')")
    expect(rewritten).to_contain_text("lost her keys")


def test_a_change_can_be_rejected_and_a_stale_result_is_not_copied(tab):
    resolve(tab, "Ann lost her keys.")
    assert copied(tab) == "Ann lost Ann's keys."
    tab.click("#rewritten .change")
    assert copied(tab) == "Ann lost her keys."
    tab.fill("#text", "Ann lost her hat.")
    assert tab.is_disabled("#copy") and "out of date" in tab.inner_text("#status")


def test_reasons_move_nothing_and_fit_a_phone(tab):
    tab.click("text=Try an example")
    for width in (1280, 360):
        tab.set_viewport_size({"width": width, "height": 720})
        pronoun = tab.locator("#links .pronoun").first
        pronoun.scroll_into_view_if_needed()
        before = pronoun.bounding_box(), tab.locator("#rewritten").bounding_box()
        pronoun.click()
        expect(tab.locator("#reason")).to_contain_text("It stands for")
        tab.click("summary")
        table = tab.locator("#scores table").bounding_box()
        assert table["x"] >= 0 and table["x"] + table["width"] <= width
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        tab.keyboard.press("Escape")
        assert (pronoun.bounding_box(), tab.locator("#rewritten").bounding_box()) == before


def test_the_keyboard_reaches_copy_in_a_few_keys_and_each_mention_by_arrows(tab):
    resolve(tab, STORY)
    for _ in range(3):
        tab.keyboard.press("Tab")
    expect(tab.get_by_role("button", name="Copy")).to_be_focused()
    for key in ("Tab", "Tab", "Tab", "Tab", "ArrowRight"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("button", name="her: 1, Ann")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(tab.locator("#reason")).to_contain_text("It stands for “Ann”")


def test_doubts_come_least_sure_first(tab, bundled):
    text = "Bo told Al that he met Ed. He left. The box hit the jar and it broke. They saw him."
    resolve(tab, text)
    chances = {"-".join(map(str, p.span)): p.probability for p in bundled.resolve(text).pronouns}
    seen = []
    for _ in range(tab.locator("#links .doubtful").count()):
        tab.click("#doubt")
        if (key := tab.get_attribute("#links .selected", "data-key")) in chances:
            seen.append(chances[key])
    assert len(seen) > 1 and seen == sorted(seen)


def test_text_stays_text_and_keeps_its_direction(tab):
    resolve(tab, f"Ann lost her keys.\n\n{MARKUP}\n\nשלום עולם, מה שלומך היום?")
    assert tab.locator("main img, main script").count() == 0
    paragraphs = tab.locator("#links p")
    assert paragraphs.nth(1).inner_text() == MARKUP
    directions = paragraphs.evaluate_all("all => all.map(p => getComputedStyle(p).direction)")
    assert directions == ["ltr", "ltr", "rtl"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_opened_by_its_kind(tab, tmp_path, encoding):
    (tmp_path / "a.MD").write_bytes("**Ann** lost her café key.\r\n\r\n`her`".encode(encoding))
    tab.set_input_files("#file", tmp_path / "a.MD")
    expect(tab.locator("#rewritten p")).to_have_text(["**Ann** lost Ann's café key.", "`her`"])
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.7")
    tab.set_input_files("#file", tmp_path / "b.pdf")
    expect(tab.locator("#error")).to_contain_text("b.pdf holds no text")


def test_correct_download_fine_tune_export_resolve(tab, train, tmp_path):
    from kcoref.cli.export import Precision, export

    text = "Ann lost her keys. Mary found them in the garden."
    resolve(tab, text)
    link(tab, "them", "the garden")
    expect(tab.locator("#rewritten")).to_contain_text("found the garden")
    with tab.expect_download() as download:
        tab.click("#download")
    download.value.save_as(path := tmp_path / "reviewed.jsonl")
    assert [[30, 34], [38, 48]] in json.loads(path.read_text())["clusters"]
    settings = {"train_data_path": path, "validation_data_path": path, "trainer.num_epochs": 25}
    settings |= {"trainer.checkpointer": None, "trainer.validation_metric": "-loss"}
    export(train("fine_tune", settings) / "model.tar.gz", tmp_path / "mine", Precision.FLOAT32)
    them = kcoref.load(tmp_path / "mine").resolve(text).pronouns[1]
    assert [antecedent.text for antecedent in them.antecedents] == ["the garden"]


def test_a_correction_does_not_run_the_encoder_again(bundled, monkeypatch):
    runs, encode = [], OnnxNetwork.encode
    monkeypatch.setattr(OnnxNetwork, "encode", lambda *a: runs.append(a) or encode(*a))
    with TestClient(build_service(bundled, 1000)) as client:
        unlinked = {"corrections": [{"span": [11, 14], "antecedent": None}]}
        for more in ({}, unlinked, {"explain": [11, 14]}):
            assert client.post("/review", json={"text": STORY} | more).status_code == 200
        assert client.post("/review", json={"text": STORY, "explain": [0, 1]}).status_code == 422
        assert client.post("/review", json={"text": STORY * 4}).status_code == 413
    assert len(runs) == 1
