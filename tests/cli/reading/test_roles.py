"""Which column is what, in files that are easy to misread. Figures are worked by hand."""

import json
import math

import numpy as np
import pytest


def test_correct_beside_a_prediction_says_whether_it_was_right(neural, write):
    write(
        a="prediction,confidence,correct 0,0.9,1 0,0.8,1 1,0.7,1 0,0.6,0",
        words="predicted,is_correct cat,True dog,False eel,True eel,True",
        key="prediction,correct_answer yes,yes no,no no,yes no,no",
        scored="prediction,p_0,p_1,correct 0,0.9,0.1,1 1,0.2,0.8,0",
    )
    for name in ("a", "words", "key"):
        assert neural.json("eval", f"{name}.csv")["accuracy"] == 3 / 4
    assert neural.json("eval", "a.csv", "--label", "correct")["accuracy"] == 2 / 4
    assert "--label" in neural.error("eval", "scored.csv")
    assert neural.json("eval", "scored.csv", "--no-scores")["accuracy"] == 1 / 2


def test_an_object_of_a_prediction_and_its_confidence_is_no_map(neural, tmp_path):
    rows = [(2, 2, 0.9), (0, 1, 0.5), (1, 1, 0.8)]
    lines = [{"gold": g, "output": {"prediction": p, "confidence": c}} for g, p, c in rows]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = neural.json("eval", "a.jsonl")
    assert (result["accuracy"], result["roc_auc"]) == (2 / 3, 1)


def test_codes_with_a_point_are_classes(neural, write):
    write(a="label,prediction 3.1,3.1 3.10,3.1 4a,3.1 3.10,3.10 3.1,3.1")
    result = neural.json("eval", "a.csv")
    assert result["accuracy"] == 3 / 5 and sorted(result["classes"]) == ["3.1", "3.10", "4a"]


def test_logarithms_give_the_figures_of_their_probabilities(neural, write):
    rows = [("a", 0.7), ("b", 0.2), ("b", 0.6), ("a", 0.9)]
    for name, form in (("plain", float), ("logs", math.log)):
        cells = (f"{y},{form(p)},{form(1 - p)}" for y, p in rows)
        write(**{name: "label,p_a,p_b " + " ".join(cells)})
    plain, logs = neural.json("eval", "plain.csv"), neural.json("eval", "logs.csv", "--logprobs")
    for key in ("accuracy", "log_loss", "brier", "roc_auc"):
        assert logs[key] == pytest.approx(plain[key])
    advice = neural.error("eval", "logs.csv")
    assert "--logprobs" in advice and "--logits" not in advice
    assert "above 0" in neural.error("eval", "plain.csv", "--logprobs")
    write(lone="label,prediction,logprob a,a,-0.1 b,c,-2")
    assert "--logprobs" in neural.error("eval", "lone.csv", "--logits")


def test_columns_of_several_models_are_no_classes(neural, write):
    write(a="label,pred_0,pred_1,pred_2 0,0.1,0.2,0.1 1,0.8,0.7,0.9 0,0.3,0.3,0.2 1,0.6,0.7,0.7")
    assert "--scores" in neural.error("eval", "a.csv")
    assert neural.json("eval", "a.csv", "--scores", "pred_1")["roc_auc"] == 1


def test_a_number_beside_a_prediction_must_show_that_it_is_a_score(neural, write):
    rows = " a,a,5 b,a,3 c,c,4.5"
    write(a="label,prediction,review_score" + rows, b="label,prediction,score" + rows)
    done = neural("eval", "a.csv", "--json")
    assert json.loads(done.stdout)["roc_auc"] is None and "review_score" in done.stderr
    assert neural.json("eval", "a.csv", "--raw")["roc_auc"] == 1
    assert "--no-scores" in neural.error("eval", "b.csv")
    assert neural.json("eval", "b.csv", "--no-scores")["accuracy"] == 2 / 3


def test_rename(neural, write):
    write(
        a="label,prediction first,A second,B second,A first,A",
        swapped="label,prediction 0,1.0 1,0.0 1,1.0",
        income="label,p_1 <=50K,0.1 >50K,0.9",
    )
    assert "--rename" in neural.error("eval", "a.csv")
    assert (
        neural.json("eval", "a.csv", "--rename=A=first", "--rename=B=second")["accuracy"] == 3 / 4
    )
    both = neural.json("eval", "swapped.csv", "--rename", "0=no", "--rename", "1=yes")
    assert (both["classes"], both["accuracy"]) == (["no", "yes"], 1 / 3)
    assert neural.json("eval", "income.csv", "--rename=<=50K=0", "--rename=>50K=1")["accuracy"] == 1
    assert "OLD" in neural("eval", "--help").stdout
    assert "POSITIVE=1" in neural.error("eval", "a.csv", "--rename", "A")
    assert "two new names" in neural.error("eval", "a.csv", "--rename=A=x", "--rename=A=y")


def test_the_labels_may_call_the_id_otherwise(neural, write):
    write(a="ticket,prediction 07,a 8,b 9,a", y="ref,kind 9,b 07,a 8,b")
    flags = ["eval", "a.csv", "--labels", "y.csv", "--id", "ticket"]
    assert "--labels-id" in neural.error(*flags)
    assert neural.json(*flags, "--labels-id", "ref")["accuracy"] == 2 / 3


def test_an_open_set_is_neither_advised_nor_taken_where_nothing_matches(neural, write):
    write(a="label,prediction first,X second,Y", b="label,p_a,p_b x,0.9,0.1 y,0.2,0.8")
    for name, classes in (("a", "first,second"), ("b", "a,b")):
        flags = ["eval", f"{name}.csv", "--classes", classes]
        assert "--open-set" not in neural.error(*flags)
        assert "--rename" in neural.error(*flags, "--open-set")


def test_a_label_that_fits_no_class_makes_a_wrong_answer(neural, write):
    write(
        a="label,p_0,p_1 0,0.9,0.1 1.0,0.2,0.8 (other),0.3,0.7 (other),0.6,0.4",
        one="label,p_spam spam,0.9 ham,0.2 (other),0.8",
    )
    assert neural.json("eval", "a.csv")["accuracy"] == 2 / 4
    counts = neural.json("eval", "one.csv", "--thresholds", 0.5)["thresholds"][0]
    assert (counts["tp"], counts["fp"]) == (1, 1)


def test_an_order_that_fits_is_offered(neural, write, tmp_path):
    rows = " Joyful,0.7,0.2,0.1 Calm,0.1,0.7,0.2 Bored,0.1,0.2,0.7" * 12
    write(a="label,p_joy,p_calm,p_boredom" + rows)
    for flags in ([], ["--classes", "Calm,Bored,Joyful"]):
        assert "Joyful,Calm,Bored" in neural.error("eval", "a.csv", *flags)
    assert neural.json("eval", "a.csv", "--classes", "Joyful,Calm,Bored")["accuracy"] == 1
    insisted = ["--classes", "Calm,Bored,Joyful", "--scores", "p_joy,p_calm,p_boredom"]
    assert neural.json("eval", "a.csv", *insisted)["accuracy"] == 0

    order = [3, 0, 4, 1, 2]
    np.save(tmp_path / "scores.npy", np.tile(np.eye(5) * 0.5 + 0.1, (10, 1)))
    np.save(tmp_path / "labels.npy", np.tile(order, 10))
    assert "3,0,4,1,2" in neural.error("eval", "scores.npy", "--labels", "labels.npy")


def test_columns_that_say_the_same_leave_nothing_to_ask(neural, write):
    write(
        a="true_idx,true_label,pred_idx,pred_label 0,x,0,x 1,y,0,x 0,x,0,x 1,y,1,y",
        numbered="true_label,true_id,p_0,p_1 y,0,0.9,0.1 x,1,0.2,0.8 y,0,0.4,0.6 x,1,0.3,0.7",
        opposite="label,target,p_1 0,1,0.1 1,0,0.9 0,1,0.2",
    )
    assert neural.json("eval", "a.csv")["classes"] == ["x", "y"]
    assert neural.json("eval", "numbered.csv")["accuracy"] == 3 / 4
    assert "--label" in neural.error("eval", "opposite.csv")


def test_a_named_column_picks_its_partners(neural, write):
    write(
        a="""topic_true,mood_true,topic_pred,mood_pred,mood_confidence
        bill,low,bill,high,0.6 bug,high,bug,high,0.9 bill,high,bug,high,0.8 bug,low,bug,high,0.7"""
    )
    topic = neural.json("eval", "a.csv", "--label", "topic_true")
    assert (topic["accuracy"], topic["roc_auc"]) == (3 / 4, None)
    mood = neural.json("eval", "a.csv", "--prediction", "mood_pred")
    assert (mood["accuracy"], mood["roc_auc"]) == (2 / 4, 1)


def test_slices_that_look_alike_get_a_warning(neural, write):
    write(a="label,prediction,region a,a,SOUTH b,a,south. b,b,north")
    assert "look alike" in " ".join(neural("eval", "a.csv", "--by", "region").stderr.split())


def test_the_columns_that_train_carries_along_have_no_role(neural, write):
    write(a="label,p_a,p_b,unusual,target,prediction a,0.9,0.1,0,b,b b,0.2,0.8,1,b,a")
    assert neural.json("eval", "a.csv")["accuracy"] == 1
