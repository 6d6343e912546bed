import pytest
from PIL import Image
from playwright.sync_api import expect

TEAMS = ["billing", "returns", "sales"]
FLAGS = "pool.csv", "--precision", 0.8, "--id", "ticket", "--answers", "answers.csv"


@pytest.fixture
def open_tab(browser_tab):
    """Opens an address in a tab of its own. An error in its script fails the test."""
    tabs, faults = [], []

    def open_at(url, width=1100):
        tab = browser_tab.page.context.browser.new_page(viewport={"width": width, "height": 800})
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tabs.append(tab)
        tab.goto(url)
        return tab

    yield open_at
    for tab in tabs:
        tab.close()
    assert faults == []


def shown(tab):
    return tab.locator(".row").get_attribute("data-id")


def press(tab, key, answers):
    tab.keyboard.press(key)
    tab.wait_for_selector(f"h1:text-matches('^{answers} answer')")


def test_two_people_label_to_a_policy_by_keyboard(neural, serve, tickets, open_tab, read):
    server = serve(*FLAGS, "--show", "text")
    tabs = [open_tab(server.url), open_tab(server.url, width=375)]
    for count in range(1, 26):
        assert shown(tabs[0]) != shown(tabs[1])
        for tab in tabs:
            press(tab, str(TEAMS.index(tickets[shown(tab)]) + 1), count)
    answers = read("answers.csv")
    assert answers["ticket"].is_unique and answers["labeller"].nunique() == 2
    assert (answers["label"] == answers["ticket"].map(tickets)).all()
    assert "ertified" not in tabs[0].inner_text("body")
    owner = open_tab(server.owners_url, width=375)
    expect(owner.locator("h1")).to_contain_text("Certified at 80% precision")
    for tab in tabs[1], owner:
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert neural.json("label", *FLAGS, "--save", "policy.json")["met"]


def test_undo_reload_skip_and_mend(serve, tickets, open_tab, read):
    tab = open_tab(serve(*FLAGS, "--show", "text").url)
    first = shown(tab)
    press(tab, "1", 1)
    press(tab, "ArrowLeft", 0)
    assert shown(tab) == first and read("answers.csv").empty
    press(tab, "2", 1)
    second = shown(tab)
    tab.reload()
    assert shown(tab) == second
    press(tab, "ArrowRight", 2)
    tab.keyboard.press("Escape")
    expect(tab.locator(".answer strong")).to_have_text(["Skipped", "returns"])
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    assert shown(tab) == first
    press(tab, "3", 2)
    stored = read("answers.csv")[["ticket", "label"]].to_numpy().tolist()
    assert stored == [[second, "(skipped)"], [first, "sales"]]


def test_many_classes_are_typed_and_markup_stays_text(serve, open_tab, read, tmp_path):
    Image.new("RGB", (30, 20)).save(tmp_path / "a.png")
    classes = [f"card_{number}" for number in range(20)] + ["lost_or_stolen", "<b>bold</b>"]
    rows = [f"{i},{classes[i % 22]},0.{500 + i},<img src=x>,a.png\n" for i in range(300)]
    (tmp_path / "pool.csv").write_text("ticket,prediction,confidence,text,file\n" + "".join(rows))
    tab = open_tab(serve(*FLAGS, "--show", "text,file").url)
    expect(tab.locator(".row .text")).to_have_text("<img src=x>")
    expect(tab.locator(".row img")).to_have_js_property("naturalWidth", 30)
    tab.keyboard.press("Enter")
    for count, typed in enumerate(["sto lo", "<b"], 1):
        tab.keyboard.type(typed)
        press(tab, "Enter", count)
    assert list(read("answers.csv")["label"]) == ["lost_or_stolen", "<b>bold</b>"]


def test_the_page_stays_on_a_row_that_was_not_saved(serve, tickets, open_tab):
    server = serve(*FLAGS, "--show", "text")
    tab = open_tab(server.url)
    row = shown(tab)
    server.kill()
    server.wait()
    tab.keyboard.press("1")
    expect(tab.locator(".problem")).to_contain_text("not saved")
    assert shown(tab) == row


def test_a_long_text_fills_the_screen_and_scrolls_by_keyboard(
    serve, tickets, open_tab, read, tmp_path
):
    read("pool.csv").assign(text="Please help. " * 400).to_csv(tmp_path / "pool.csv", index=False)
    tab = open_tab(serve(*FLAGS, "--show", "text").url, width=375)
    assert tab.locator(".row").bounding_box()["height"] > 400
    assert tab.evaluate("document.documentElement.scrollHeight") <= 800
    tab.keyboard.press("PageDown")
    assert tab.locator(".row").evaluate("row => row.scrollTop") > 300
