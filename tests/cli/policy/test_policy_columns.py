"""A policy finds its columns by name, and never takes others for them."""

import json
import math

import pytest


@pytest.fixture
def certify(neural, tmp_path):
    """Saves p.json, from two rows that are both right and come 200 times."""

    def run(header, first, second, *flags):
        (tmp_path / "h.csv").write_text(f"{header}\n" + f"{first}\n{second}\n" * 200)
        neural("threshold", "h.csv", "--precision", 0.9, "--save", "p.json", *flags)

    return run


@pytest.fixture
def apply(neural, tmp_path):
    """The predictions for some lines, or with a status of 2 the error."""

    def run(lines, *flags, status=0):
        (tmp_path / "n.csv").write_text("\n".join(lines.split()) + "\n")
        done = neural("apply", "p.json", "n.csv", *flags, status=status)
        if status:
            return " ".join(done.stderr.split())
        header, *rows = (line.split(",") for line in done.stdout.splitlines())
        return [(row[header.index("prediction")], row[header.index("decision")]) for row in rows]

    return run


def test_no_other_column_is_taken_for_the_score(certify, apply):
    certify("label,p_spam", "spam,0.9", "ham,0.1")
    for other in ("discount", "score", "p_ham"):
        assert "p_spam" in apply(f"id,{other} 1,0.99", status=2)
    assert apply("discount,P_Spam 0.99,0.2") == [("spam", "review")]
    assert apply("id,risk 1,0.99", "--scores", "risk") == [("spam", "accept")]
    assert "ham" in apply("p_ham 0.99", "--scores", "p_ham", status=2)


def test_a_new_class_is_an_error_and_another_column_is_not(certify, apply):
    certify("label,p_a,p_b", "a,0.9,0.1", "b,0.1,0.9")
    assert "p_c" in apply("p_a,p_b,p_c 0.4,0.1,0.5", status=2)
    assert "p_c" in apply("p_a,p_b,p_c 0.95,0.05,0.0001", status=2)
    assert apply("p_value,p_b,p_a 0.5,0.05,0.95") == [("a", "accept")]
    assert apply("q_b,q_a 0.05,0.95", "--scores", "q_b,q_a") == [("a", "accept")]
    certify("label,cat,dog", "cat,0.9,0.1", "dog,0.1,0.9")
    assert "eel" in apply("cat,dog,eel 0.4,0.1,0.5", status=2)
    assert apply("cat,dog,discount 0.95,0.05,0.5") == [("cat", "accept")]


def test_the_prediction_goes_by_name_too(certify, apply):
    certify("label,prediction,confidence", "a,a,0.9", "b,b,0.95", "--classes", "a,b,c")
    assert "--prediction" in apply("old_pred,confidence a,0.99", status=2)
    assert apply("old_pred,prediction,confidence a,b,0.99") == [("b", "accept")]


def test_a_policy_remembers_how_values_were_read(certify, apply):
    sure = math.log(0.9)
    flags = ["--logprobs", "--rename", "A=a", "--rename", "B=b", "--per-class"]
    certify("label,prediction,logprob", f"a,A,{sure}", f"b,B,{sure}", *flags)
    assert apply("prediction,logprob A,-0.01 B,-1") == [("a", "accept"), ("b", "review")]


def test_an_audit_renames_no_logged_prediction_again(neural, certify):
    certify("label,prediction,confidence", "a,a,0.9", "b,b,0.95", "--rename=a=b", "--rename=b=a")
    neural("apply", "p.json", "h.csv", "--keep", "label", "--out", "d.csv")
    audit = neural.json("audit", "p.json", "d.csv")
    assert (audit["checked"], audit["wrong"]) == (400, 0)


def test_apply_reads_a_json_object_as_large_as_threshold_does(neural, certify, tmp_path):
    certify("label,p_spam", "spam,0.9", "ham,0.1")
    table = {"p_spam": [0.95, 0.1] * 10, "note": ["x" * 2**20] * 20}
    (tmp_path / "n.json").write_text(json.dumps(table))
    assert neural.json("apply", "p.json", "n.json", "--out", "d.csv")["accepted"] == 10
