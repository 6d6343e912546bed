import numpy as np
import pandas as pd


def test_a_run_on_text_shows_its_mistakes_and_the_words_of_each_class(neural, report):
    random = np.random.default_rng(0)
    labels = random.choice(["billing", "post"], 300)
    fillers = ["please", "my", "our", "the", "today", "again", "order", "note"]
    word = {"billing": "Refund", "post": "parcel"}
    texts = [" ".join([*random.choice(fillers, 6), word[label]]) for label in labels]
    pd.DataFrame({"text": texts, "label": labels}).to_csv(neural.folder / "t.csv", index=False)
    markup = "</script><img src=x onerror=alert(1)> 👍 refund\nsecond line"
    test = pd.DataFrame({"text": ["my parcel", markup], "label": "post"})
    test.to_csv(neural.folder / "test.csv", index=False)
    neural("train", "t.csv", "--test", "test.csv", "--epochs", 8)

    page = report.open(neural.folder / "run/report.html")
    assert page.locator("#mistakes .passage").all_inner_texts() == [markup]
    assert page.locator("img").count() == 0
    firsts = page.locator("#words .chips li:first-child").all_inner_texts()
    assert firsts == ["refund", "parcel"]
