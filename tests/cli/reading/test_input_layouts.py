"""Which column is read as what."""

import pytest


@pytest.fixture
def evaluate(neural, tmp_path):
    def run(text, *flags):
        (tmp_path / "in.csv").write_text(text)
        return neural.json("eval", "in.csv", "--thresholds", "0.65", *flags)

    return run


def counts(result):
    return [result["thresholds"][0][key] for key in ("tp", "fp", "tn", "fn")]


# At 0.65: right and accepted, right and not accepted, wrong and accepted, right and accepted.
ROWS = [("cat", 0.9, 0.1), ("dog", 0.4, 0.6), ("dog", 0.7, 0.3), ("dog", 0.2, 0.8)]
TOP1 = [2, 1, 0, 1]
DOG = [1, 0, 1, 2]


def table(header, row):
    def fields(label, cat, dog):
        return {
            "label": label,
            "cat": cat,
            "dog": dog,
            "n": int(label == "dog"),
            "m": int(label == "cat"),
            "truth": label == "dog",
            "best": "cat" if cat > dog else "dog",
            "top": max(cat, dog),
            "k": int(dog > cat),
            "right": int((label == "dog") == (dog > cat)),
        }

    return "\n".join([header] + [row.format(**fields(*values)) for values in ROWS]) + "\n"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("label,p_cat,p_dog", "{label},{cat},{dog}"),
        ("DOG,CAT,ACTUALCLASS", "{dog},{cat},{label}"),
        ("obs,.pred_class,.pred_dog,.pred_cat", "{label},{best},{dog},{cat}"),
        ("y,False_probability,True_probability", "{truth},{cat},{dog}"),
        ("label,p_cat,p_dog,p_value", "{label},{cat},{dog},0.99"),
        ("x0,x1,target,p0,p1", "0.3,0.1,{n},{cat},{dog}"),
        ("label,logit_0,logit_1,prob_0,prob_1", "{n},0.5,0.25,{cat},{dog}"),
        ("label,0,1", "{n},{cat},{dog}"),
        ("label,prob_neg,prob_pos", "{n},{cat},{dog}"),
        ("label_cat,label_dog,p_cat,p_dog", "{m},{n},{cat},{dog}"),
        ("label,probs", '"[{m}, {n}]","[{cat}, {dog}]"'),
        ("label,probs", "{label},[{cat} {dog}]"),
        ("label,probs", '{n},"tensor([{cat}, {dog}], dtype=torch.float64)"'),
        ("label,probs", '{n},"[np.float32({cat}), np.float32({dog})]"'),
        ("label,output", "{label},\"{{'dog': {dog}, 'cat': {cat}}}\""),
        ("label,output", "{n},\"{{'LABEL_1': {dog}, 'LABEL_0': {cat}}}\""),
        ("truth,output", "{label},\"[{{'label': '{best}', 'score': {top}}}]\""),
        ("true_label,pred_label,confidence", "{label},{best},{top}"),
        ("label,prediction,score", "{n},LABEL_{k},{top}"),
        ("label,prediction,score", "{truth},{k},{top}"),
        ("correct,confidence", "{right},{top}"),
        ("label,correct,confidence", "{label},{right},{top}"),
        ("", "{label},{cat},{dog}"),
        ("", "{best},{cat},{dog},{label}"),
        ("0,1,2", "{n}.0,{cat},{dog}"),
    ],
)
def test_layouts_of_the_top1_view(evaluate, header, row):
    result = evaluate(table(header, row))
    assert (result["view"], result["accuracy"], counts(result)) == ("top1", 0.75, TOP1)


@pytest.mark.parametrize(
    ("header", "row", "flags"),
    [
        ("y_true,y_prob", "{n},{dog}", []),
        ("target,prediction", "{truth},{dog}", []),
        ("id,label,xgb,loss", "7,{n},{dog},0.25", []),
        ("label,p_dog", "{label},{dog}", []),
        ("label,prediction,score", "{n},{k},{dog}", []),
        ("label,prediction,score", "{label},{best},{dog}", []),
        ("", "{n},{dog}", []),
        ("label,score", "{label},{dog}", ["--positive", "DOG"]),
        ("label,p_cat", "{label},{cat}", ["--positive", "dog"]),
        ("label,prediction,confidence", "{label},{best},{top}", ["--positive", "dog"]),
        ("a,b,c", "{n},0.5,{dog}", ["--label", "A", "--scores", "c"]),
        ("label,probs", "{n},[{cat} {dog}]", ["--classes", "cat,dog", "--positive", "dog"]),
    ],
)
def test_layouts_of_the_class_view(evaluate, header, row, flags):
    result = evaluate(table(header, row), *flags)
    assert (result["view"], counts(result)) == ("class", DOG)


def test_one_score_among_many_classes_is_one_against_the_rest(evaluate):
    result = evaluate("label,score\na,0.9\nb,0.7\nc,0.1\n", "--positive", "a")
    assert (result["classes"], counts(result)) == (["not a", "a"], [1, 1, 1, 0])


def test_a_class_may_have_a_column_and_no_rows(evaluate):
    result = evaluate("obs,age,ash,elm,oak\nelm,0.5,0.6,0.3,0.1\nelm,0.4,0.1,0.7,0.2\n")
    assert (result["classes"], result["accuracy"]) == (["ash", "elm", "oak"], 0.5)


def test_na_is_a_class_among_words_and_missing_among_numbers(evaluate):
    assert evaluate("label,prediction\nNA,NA\nEU,None\n")["classes"] == ["EU", "NA", "None"]
    result = evaluate("label,prediction\n1,1\nNA,0\n0,0\n", "--skip-invalid")
    assert (result["classes"], result["skipped_rows"]) == (["0", "1"], 1)


@pytest.mark.parametrize(
    "classes",
    [
        ["a", "A", "a_b"],
        ["None", "NA", "nan"],
        ["label", "true", "score"],
        ["-1", "1", "0.5"],
        ["=1+1", "@x", "a,b"],
        ["[1, 2]", "[0, 1]", "50%"],
        ["007", "7", " padded"],
    ],
)
def test_the_output_of_predict_reads_whatever_the_class_names(evaluate, classes):
    def cell(name):
        return '"' + ("'" if name[0] in "=@" else "") + name + '"'

    header = ["prediction", "confidence", "accepted", *(f'"p_{name}"' for name in classes), "label"]
    rows = [
        [cell(name), "0.75", "1", *("0.75" if other == name else "0.125" for other in classes)]
        for name in classes
    ]
    result = evaluate("\n".join(",".join(row) for row in [header, *([*r, r[0]] for r in rows)]))
    assert (result["classes"], result["accuracy"]) == (classes, 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("label,truth,score\n0,0,0.1\n1,0,0.7\n", ["--label"]),
        ("a,b\n0,0.1\n1,0.7\n", ["--label", '"a" and "b"']),
        ("label,score\ncat,0.1\ndog,0.7\n", ["--positive"]),
        ("label,score\n1,0.1\n2,0.7\n", ["--positive"]),
        ("label,score\n1,0.1\n0,0.7\n11,0.5\n0,0.2\n1,0.9\n", ["line 4", '"11"']),
        ("label,score_a,score_b\n0,0.1,0.2\n1,0.7,0.9\n", ["--scores"]),
        ("label,score,score\n0,0.1,0.2\n1,0.7,0.9\n", ["two columns"]),
        ("spam,0.9,0.1\nham,0.2,0.8\nham,0.3,0.7\n", ["--classes"]),
        ("label,prediction\ncat,0\ndog,1\nfox,2\n", ["--classes"]),
        ("label,p_a,p_b\na,0.9,0.1\nc,0.2,0.8\n", ["line 3", "--classes", "--open-set"]),
        ("label,score\n1,0.5\n0,1.002\n", ["line 3", "column score", "--logits", "--raw"]),
        ("label,score\n1,0.5\n0,?\n", ["line 3", "--skip-invalid"]),
        ("label,score\n1,0.5\n0,high\n1,0.2\n", ["line 3", '"high" is not a score']),
        ("label,score\n1,0.5\n,0.2\n", ["line 3", "label is missing"]),
        ("label,probs\n1,[0.5 0.5]\n0,[0.5 0.5]\n0,[0.2 0.3 0.5]\n", ["line 4", "3 scores"]),
        ("label,probs\n[0 1],[0.5 0.5]\n[1 1],[0.5 0.5]\n", ["line 3", "one-hot"]),
        ("label,score\n", ["no rows"]),
    ],
)
def test_what_cannot_be_read_names_the_remedy(neural, tmp_path, text, words):
    (tmp_path / "in.csv").write_text(text)
    message = neural.error("eval", "in.csv")
    assert all(word in message for word in words), message


@pytest.mark.parametrize("other", ["Café", "café.", "\uff43afé"])
def test_classes_that_look_alike_get_a_warning(neural, tmp_path, other):
    (tmp_path / "in.csv").write_text(f"label,prediction\ncafé,café\nbar,{other}\n")
    assert "look alike" in neural("eval", "in.csv").stderr


def test_bad_weights_and_logits_have_their_line(neural, tmp_path):
    (tmp_path / "in.csv").write_text("label,score,w\n1,-inf,1\n0,0.5,-2\n1,inf,1\n")
    assert "line 3, column w" in neural.error("eval", "in.csv", "--logits", "--weight", "w")
    assert "line 4, column score" in neural.error("eval", "in.csv", "--logits")


@pytest.mark.parametrize(
    ("header", "early", "late", "flags", "remedy"),
    [
        ("target,prediction", "0,0", "1,0.75", [], "--scores"),
        ("label,prediction,score", "1,1,0.75", "0,0,0.875", [], "--prediction"),
        ("label,score", "a,0.75\nb,0.5", "c,0.25", ["--positive", "a"], "--classes"),
    ],
)
def test_the_last_row_can_change_the_layout(
    neural, tmp_path, evaluate, header, early, late, flags, remedy
):
    many = f"{early}\n" * 1_200_000
    late_first = evaluate(f"{header}\n{late}\n{many}", *flags)
    late_last = evaluate(f"{header}\n{many}{late}\n", *flags)
    for key in ("classes", "view", "thresholds", "confusion_matrix"):
        assert late_first[key] == late_last[key]
    assert remedy in neural.error("eval", "in.csv", "--bounded", *flags)
