"""Replies of language models. OpenAI's are made through the types of its own package."""

import json
import math

import neural as package
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from openai.types import Completion
from openai.types.chat import ChatCompletion
from openai.types.responses import Response


def tokens_of(parts):
    """`parts` are pairs of a text, or of bytes, and its probability."""
    tokens = []
    for text, probability in parts:
        spelled = text if isinstance(text, bytes) else text.encode()
        token = {
            "token": spelled.decode(errors="backslashreplace"),
            "logprob": math.log(probability),
            "bytes": list(spelled),
        }
        rival = {"token": "other", "logprob": -9999.0, "bytes": list(b"other")}
        tokens.append(token | {"top_logprobs": [rival, token]})
    return tokens


def text_of(parts):
    return b"".join(bytes(token["bytes"]) for token in tokens_of(parts)).decode()


def chat(parts, ending="stop", model="m", logprobs=True, **message):
    choice = {
        "index": 0,
        "finish_reason": ending,
        "message": {"role": "assistant", "content": text_of(parts)} | message,
        "logprobs": {"content": tokens_of(parts)} if logprobs else None,
    }
    usage = {"prompt_tokens": 50, "completion_tokens": len(parts), "total_tokens": 60}
    return ChatCompletion(
        id="chatcmpl-1",
        object="chat.completion",
        created=1,
        model=model,
        choices=[choice],
        usage=usage,
    )


def response(parts, ending="stop"):
    part = {"type": "output_text", "text": text_of(parts), "annotations": []}
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    return Response(
        id="resp_1",
        object="response",
        created_at=1,
        model="m",
        status="completed" if ending == "stop" else "incomplete",
        incomplete_details=None if ending == "stop" else {"reason": "max_output_tokens"},
        output=[
            {"type": "reasoning", "id": "rs_1", "summary": []},
            message | {"content": [part | {"logprobs": tokens_of(parts)}]},
        ],
        parallel_tool_calls=False,
        tool_choice="auto",
        tools=[],
        top_p=1,
    ).model_dump(mode="json")


def completion(parts, ending="stop"):
    logprobs = {"tokens": [t for t, _ in parts], "token_logprobs": [math.log(p) for _, p in parts]}
    choice = {"index": 0, "finish_reason": ending, "text": text_of(parts), "logprobs": logprobs}
    made = Completion(id="cmpl-1", object="text_completion", created=1, model="m", choices=[choice])
    return made.model_dump(mode="json")


def batch(reply, name="r"):
    body = {"status_code": 200, "request_id": "q", "body": reply.model_dump(mode="json")}
    return {"id": f"batch_req_{name}", "custom_id": name, "response": body, "error": None}


def llama(parts, ending="stop", after_sampling=False):
    tokens = tokens_of(parts)
    for token in tokens if after_sampling else []:
        token["prob"] = math.exp(token.pop("logprob"))
    stop = "eos" if ending == "stop" else "limit"
    return {"content": text_of(parts), "model": "m", "stop_type": stop} | {
        "completion_probabilities": tokens,
        "tokens_predicted": len(parts),
    }


def ollama(parts, ending="stop"):
    return {"model": "m", "done": True, "done_reason": ending, "logprobs": tokens_of(parts)}


SHAPES = {
    "chat": lambda *reply: chat(*reply).model_dump(mode="json"),
    "nested": lambda *reply: {"result": chat(*reply).model_dump(mode="json")},
    "as text": lambda *reply: {"result": chat(*reply).model_dump_json()},
    "responses": response,
    "completions": completion,
    "llama.cpp": llama,
    "llama.cpp after sampling": lambda *reply: llama(*reply, after_sampling=True),
    "ollama chat": lambda *reply: ollama(*reply) | {"message": {"content": text_of(reply[0])}},
    "ollama generate": lambda *reply: ollama(*reply) | {"response": text_of(reply[0])},
}


@pytest.fixture
def save(tmp_path):
    def run(records, name="a.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return name

    return run


@pytest.fixture
def policy():
    """It accepts "card", "card_lost" and "café" from 0.5, and nothing else is known of it."""

    def certify(make=lambda answer: chat([(answer, 0.5)]), **options):
        labels = ["card", "card_lost", "café"] * 30
        return package.certify(labels, list(map(make, labels)), precision=0.9, **options).policy

    return certify


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape(neural, save, shape):
    rows = [
        ("billing", [(" Bill", 0.9), ("ing", 0.5), (".", 0.1)], "stop"),
        ("returns", [("returns", 0.8)], "stop"),
        ("returns", [("billing", 0.25), ("\n", 0.5)], "stop"),
        ("returns", [("ret", 0.99)], "length"),
        ("billing", [("shipping", 0.99)], "stop"),
    ]
    records = [SHAPES[shape](parts, ending) | {"label": label} for label, parts, ending in rows]
    failed = {"label": "billing", "error": {"message": "overloaded"}}
    result = neural.json("eval", save([failed, *records]), "--thresholds", "0.44,0.46")
    assert (result["rows"], result["accuracy"]) == (6, 2 / 6)
    assert result["replies"] == {
        "model": "m",
        "failed": 1,
        "refused": 0,
        "cut_off": 1,
        "off_list": 1,
    }
    assert [(at["tp"], at["fp"]) for at in result["thresholds"]] == [(2, 0), (1, 0)]
    assert result["mistakes"][0]["confidence"] == pytest.approx(0.25)


def test_the_confidence_is_that_of_the_tokens_of_the_answer(policy):
    cases = [
        ([("card", 0.9), ("_lost", 0.8)], {}, "card_lost", 0.72),
        ([("**", 0.1), ("Card", 0.9), (" lost", 0.7), ("**", 0.1)], {}, "card_lost", 0.63),
        ([("caf", 0.9), (b"\xc3", 0.8), (b"\xa9", 0.5)], {}, "café", 0.36),
        ([("<think>card", 0.1), ("</think>\n", 0.1), ("card", 0.6)], {}, "card", 0.6),
        ([("card?", 0.1), ("card", 0.7), ("<|card|>", 0.1)], {"content": "card"}, "card", 0.7),
        ([("card", 1 - 1e-12)], {}, "card", 1 - 1e-12),
    ]
    decided = policy().apply([chat(parts, **message) for parts, message, *_ in cases])
    assert list(decided["prediction"]) == [case[2] for case in cases]
    assert list(decided["confidence"]) == pytest.approx([case[3] for case in cases], abs=1e-15)


def test_the_class_may_be_a_key_of_json(policy):
    def make(answer, probability=0.5):
        start = 'Hm {so} ```json\n{"why": "\\"kind\\": card", "kind": "'
        return chat([(start, 0.1), (answer, probability), ('", "or": [{"kind": "card"}]}```', 0.1)])

    with pytest.raises(package.Error, match="answer"):
        policy(make)
    unfinished = chat([('{"kind": "card"', 0.9)], "length")
    replies = [make("card_lost", 0.7), make("caf\\u00e9", 0.8), chat([("card", 0.9)]), unfinished]
    decided = policy(make, answer="kind").apply(replies)
    assert list(decided["decision"]) == ["accept", "accept", "review", "review"]
    assert list(decided["prediction"][:2]) == ["card_lost", "café"]
    assert list(decided["confidence"][:2]) == pytest.approx([0.7, 0.8])


def test_a_stated_confidence_will_do(policy):
    def make(answer, confidence=0.5, logprobs=False):
        text = json.dumps({"kind": answer, "mood_score": 0.1, "confidence": confidence})
        return chat([(text, 0.01)], logprobs=logprobs)

    replies = [make("card", "90%"), make("card", 0.4), make("card", None), make("card", 0.8, True)]
    decided = policy(make, answer="kind").apply(replies)
    assert list(decided["decision"]) == ["accept", "review", "review", "accept"]
    texts = [make(*row).choices[0].message.content for row in [("a", 0.9), ("a", 0.6)]]
    frame = pd.DataFrame({"label": ["a", "b"], "said": texts})
    assert package.evaluate(frame, prediction="said", answer="kind").roc_auc == 1


def test_failures_are_never_accepted(policy):
    replies = [
        None,
        TimeoutError("no reply"),
        chat([("card", 0.99)], refusal="I cannot help."),
        chat([("card", 0.99)], "content_filter"),
        chat([("card", 0.99)], "length"),  # It might have gone on to card_lost.
        chat([("loan", 0.99)]),
        chat([("card_lost", 0.99)], "length"),
    ]
    assert list(policy().apply(replies)["decision"]) == ["review"] * 6 + ["accept"]
    result = package.evaluate(["card"] * 6 + ["card_lost"], replies)
    assert result.replies == {"model": "m", "failed": 2, "refused": 2, "cut_off": 1, "off_list": 1}
    assert result.accuracy == 1 / 7
    assert result.macro["f1"] == 1 / 2  # Of card and card_lost alone.


def test_a_failure_is_not_counted_as_a_class(neural, save, tmp_path):
    replies = [chat([("card", 0.9)]), chat([("loan", 0.8)]), chat([("card", 0.7)], refusal="No.")]
    (tmp_path / "labels.csv").write_text("label\ncard\nloan\ncard\n")
    text = neural("eval", save(r.model_dump() for r in replies), "--labels", "labels.csv").stdout
    assert "3 rows, 2 classes." in text
    assert "Averages leave out" not in text


def test_a_batch_is_matched_by_its_ids_from_eval_to_audit(neural, save, tmp_path):
    labels = {f"t{i}": "ab"[i % 2] for i in range(200)}
    pd.Series(labels, name="label").to_csv(tmp_path / "y.csv", index_label="id")
    lines = [batch(chat([(label, 0.9)]), name) for name, label in reversed(labels.items())]
    lines[0] |= {"response": None, "error": {"code": "batch_expired", "message": "Expired."}}
    lines[1]["response"] = {"status_code": 429, "body": {"error": {"message": "Slow down."}}}
    rows = [save(lines), "--labels", "y.csv"]
    assert neural.json("eval", *rows)["accuracy"] == 198 / 200
    assert neural.json("eval", *rows, "--id", "id")["accuracy"] == 198 / 200
    neural("compare", "a.jsonl", save(lines[::-1], "b.jsonl"), "--labels", "y.csv")
    pd.Series(labels, name="label").to_csv(tmp_path / "z.csv", index_label="ticket")
    by_ticket = "--labels", "z.csv", "--id", "ticket"
    assert neural.json("eval", "a.jsonl", *by_ticket)["accuracy"] == 198 / 200
    neural("compare", "a.jsonl", "b.jsonl", *by_ticket)
    frame = pd.read_json(tmp_path / "a.jsonl", lines=True)
    assert package.evaluate(frame.assign(label=frame.custom_id.map(labels))).accuracy == 198 / 200
    assert (
        neural.json("threshold", *rows, "--precision", 0.9, "--save", "p.json")["coverage"] == 0.99
    )
    assert json.loads((tmp_path / "p.json").read_text())["scores"]["replies"]["model"] == "m"
    neural("apply", "p.json", "a.jsonl", "--out", "d.csv")
    decided = pd.read_csv(tmp_path / "d.csv")
    assert decided["custom_id"].tolist() == list(labels)[::-1]
    assert decided["decision"].tolist() == ["review"] * 2 + ["accept"] * 198
    neural("audit", "p.json", "d.csv", "--labels", "y.csv", "--id", "custom_id")
    neural("audit", "p.json", *rows)

    other = save([batch(chat([("a", 0.9)], model="newer"))], "other.jsonl")
    assert "newer" in neural.error("apply", "p.json", other)
    assert "newer" in neural.error("eval", "a.jsonl", other, "--labels", "y.csv", "--skip-invalid")
    assert "language model" in neural.error("apply", "p.json", "d.csv")


def test_a_list_of_batch_replies_is_never_taken_for_rows_in_order():
    labels = pd.Series(["yes", "no", "no", "yes"], index=["t1", "t2", "t10", "t11"])
    replies = [batch(chat([(label, 0.9)]), name) for name, label in labels.items()]
    assert package.evaluate(list(labels), replies).accuracy == 1
    shuffled = [replies[i] for i in (1, 0, 3, 2)]
    assert package.evaluate(labels, shuffled).accuracy == 1
    assert package.evaluate(list(labels), shuffled, id=list(labels.index)).accuracy == 1
    assert package.evaluate(labels, shuffled[1:]).replies["failed"] == 1
    with pytest.raises(package.Error, match="any order"):
        package.evaluate(list(labels), shuffled)
    with pytest.raises(package.Error, match='no row has the id "t11"'):
        package.evaluate(labels.rename({"t11": "t3"}), replies)
    numbered = [reply | {"custom_id": str(i + 1)} for i, reply in enumerate(replies)]
    assert package.evaluate(labels.reset_index(drop=True), numbered).accuracy == 1
    assert package.evaluate(labels.set_axis([1.0, 2.0, 3.0, 4.0]), numbered[::-1]).accuracy == 1


def test_replies_in_frames_and_in_other_json(neural, tmp_path):
    replies = [chat([("a", 0.9)]), chat([("a", 0.6)])]
    plain = [reply.model_dump(mode="json", exclude_none=True) for reply in replies]
    for table in (
        pd.DataFrame({"label": ["a", "b"], "gpt": replies}),
        pa.table({"label": ["a", "b"], "response": plain}),
    ):
        result = package.evaluate(table)
        assert (result.accuracy, result.roc_auc) == (1 / 2, 1)
    (tmp_path / "y.csv").write_text("label\na\nb\n")
    for document in (plain, {"results": plain}):
        (tmp_path / "a.json").write_text(json.dumps(document, indent=1))
        assert neural.json("eval", "a.json", "--labels", "y.csv")["accuracy"] == 1 / 2


def test_bad_input_names_its_cause(neural, save):
    def error(*replies, flags=()):
        records = [{"label": "a", "reply": reply.model_dump(mode="json")} for reply in replies]
        return " ".join(neural.error("eval", save(records), *flags).split())

    assert '--answer "kind"' in error(chat([('{"kind": "a"}', 0.9)]))
    assert '"sort"' in error(chat([('{"kind": "a"}', 0.9)]), flags=["--answer", "sort"])
    assert "--rename" in error(chat([("It is an a, I think", 0.9)]))
    assert "line 2" in error(chat([("a", 0.9)]), chat([("a", 0.9)], logprobs=False))
    assert "--logits" in error(chat([("a", 0.9)]), flags=["--logits"])


@pytest.mark.slow
def test_the_logprobs_of_a_real_model(shared, save, tmp_path):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, padding_side="left")
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    classes = ["card_arrival", "exchange_rate", "pin_blocked"]
    known, rows = (
        pd.read_csv(shared / f"data/text/banking77-{part}.csv.gz").set_axis(
            ["text", "label"], axis=1
        )
        for part in ("train", "test")
    )
    shots = "".join(f"{known[known.label == c].text.iloc[0]} => {c}\n" for c in classes)
    rows = pd.concat([rows, known[known.duplicated("label")]])
    rows = rows[rows.label.isin(classes) & (rows.text.str.len() < 60)].sample(200, random_state=0)

    replies, expected = [], []
    for texts in np.array_split(rows.text.to_numpy(), 8):
        prompts = tokenizer(
            [f"{shots}{text} =>" for text in texts], return_tensors="pt", padding=True
        )
        made = model.generate(
            **prompts,
            max_new_tokens=5,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        probabilities = torch.stack(made.logits, 1).double().softmax(-1)
        for chosen, steps in zip(
            made.sequences[:, -len(made.logits) :], probabilities, strict=True
        ):
            parts = [
                (tokenizer.decode(t), step[t].item()) for t, step in zip(chosen, steps, strict=True)
            ]
            end = next((i for i, (text, _) in enumerate(parts) if "\n" in text), None)
            replies.append(chat(parts[:end], "length" if end is None else "stop", name))
            answer = text_of(parts[:end]).strip().lower().replace(" ", "_")
            expected.append(math.prod(p for _, p in parts[:end]) if answer in classes else 0)

    policy = package.certify(rows.label, replies, coverage=0.3).policy
    path = save([batch(reply, str(i)) for i, reply in enumerate(replies)])
    confidences = np.nan_to_num(np.asarray(policy.apply(tmp_path / path)["confidence"], float))
    assert np.count_nonzero(expected) > 50
    np.testing.assert_allclose(confidences, expected, rtol=1e-12)
