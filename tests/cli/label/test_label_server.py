import http.client
import json
import random
import signal
import threading
from urllib.parse import urlsplit

import pytest
from PIL import Image

FLAGS = "pool.csv", "--precision", 0.95, "--id", "ticket", "--answers", "answers.csv"


def send(url, path="", body=None, headers=None):
    """The status and the body of the reply. The path goes out as it is written."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=30)
    try:
        whole = path if path.startswith("/") else parts.path + path
        headers = {"Content-Type": "application/json"} | (headers or {})
        connection.request("GET" if body is None else "POST", whole, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read()
    finally:
        connection.close()


def ask(server, action, labeller="one", **fields):
    status, body = send(server.url, action, json.dumps({"labeller": labeller, **fields}))
    assert status == 200, body
    return json.loads(body)


def test_only_its_own_pages_are_admitted(serve, tickets):
    server = serve(*FLAGS, "--show", "text")
    assert urlsplit(server.url).hostname == "127.0.0.1"
    start = '{"labeller": "one"}'
    assert send(server.url)[0] == send(server.url, "start", start)[0] == 200
    assert send(server.url, "/")[0] == send(server.url, "/start", start)[0] == 403
    assert send(server.url, f"/{'0' * 32}/start", start)[0] == 403
    assert send(server.url, headers={"Host": "pages.example"})[0] == 403
    assert send(server.url, "start", start, {"Origin": "http://pages.example"})[0] == 403
    assert send(server.url, "start", " " * 20_000 + start)[0] == 413
    assert send(server.url, "start", "[")[0] == 400
    assert send(server.url, "progress")[0] == send(server.url, "../pool.csv")[0] == 404
    assert send(server.owners_url, "progress")[0] == 200


def test_a_labeller_is_told_nothing_of_the_model(serve, tickets):
    reply = ask(serve(*FLAGS, "--show", "text"), "start")
    assert reply.keys() == {"row", "count", "last", "classes", "is_review"}
    assert [cell["column"] for cell in reply["row"]["cells"]] == ["text"]
    assert reply["row"]["shortlist"] == []


def test_it_serves_no_file_but_the_pools_pictures(serve, tickets, read, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "real.png")
    Image.new("RGB", (4, 4)).save(tmp_path / "unnamed.png")
    (tmp_path / "notes.png").write_text("private")
    pool = read("pool.csv").assign(file="real.png")
    pool.loc[1, "file"] = "notes.png"
    pool.to_csv(tmp_path / "pool.csv", index=False)
    url = serve(*FLAGS, "--show", "text,file").url
    assert send(url, "picture/1?id=T0") == (200, (tmp_path / "real.png").read_bytes())
    for path in "picture/1?id=T1", "picture/0?id=T0", "picture/1?id=unnamed.png", "unnamed.png":
        status, body = send(url, path)
        assert status in (400, 404) and b"private" not in body


def test_the_owner_sees_every_fiftieth_answer(serve, tickets):
    server = serve(*FLAGS, "--show", "text")
    row, seen = ask(server, "start")["row"], []
    for _ in range(101):
        row = ask(server, "answer", id=row["id"], label=tickets[row["id"]])["row"]
        seen.append(json.loads(send(server.owners_url, "progress")[1])["answered"])
    assert seen == [0] * 49 + [50] * 50 + [100] * 2


def test_answers_that_are_added_meanwhile_are_kept(neural, serve, tickets, read, tmp_path):
    server = serve(*FLAGS, "--show", "text")
    ask(server, "answer", id="T1", label="sales")
    tickets[["T2"]].to_csv(tmp_path / "more.csv")
    neural("label", *FLAGS, "--add", "more.csv")
    ask(server, "answer", id="T3", label="sales")
    server.send_signal(signal.SIGINT)
    assert "Rows answered: 3." in server.stdout.read() and server.wait() == 0
    assert list(read("answers.csv")["ticket"]) == ["T1", "T2", "T3"]


def test_a_taken_port_is_named(neural, serve, tickets):
    port = urlsplit(serve(*FLAGS, "--show", "text").url).port
    message = neural.error("label", *FLAGS, "--show", "text", "--port", port)
    assert f"Port {port} is taken" in message


def test_a_kill_loses_no_answer_that_was_acknowledged(serve, tickets, read):
    delays, acknowledged = random.Random(1), {}
    for _ in range(8):
        server = serve(*FLAGS, "--show", "text")
        row = ask(server, "start")["row"]
        threading.Timer(delays.uniform(0.02, 0.15), server.kill).start()
        with pytest.raises((OSError, http.client.HTTPException, json.JSONDecodeError)):
            while True:
                name = row["id"]
                row = ask(server, "answer", id=name, label=tickets[name])["row"]
                acknowledged[name] = tickets[name]
        server.wait()
        stored = read("answers.csv")
        assert acknowledged.items() <= set(zip(stored["ticket"], stored["label"], strict=True))
    assert acknowledged
