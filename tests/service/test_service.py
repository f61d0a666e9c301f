import asyncio
import json
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
from fastapi.testclient import TestClient

import kcoref
from kcoref.cli.serve import serve
from kcoref.service import schemas as service_schemas
from kcoref.service.routes import build_service

LIMIT = 20_000
JSON = {"Content-Type": "application/json"}
MARKUP = '</div><script>alert(1)</script><img src="x" onerror="alert(2)">&amp;{{7*7}}'


@pytest.fixture(scope="module")
def url(serving):
    with serving("--max-bytes", str(LIMIT), "--threshold", "0") as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client


def test_it_listens_on_loopback_by_default(url, client):
    assert url.startswith("http://127.0.0.1:")
    assert client.get("/health").json() == {"status": "ok"}


def test_one_text_and_a_batch_give_the_librarys_answers(client):
    names = [{"name": "Maria", "pronouns": "he"}]
    lines = [{"id": 7, "text": "😀 Maria lost his keys."}, {"sentences": [["It", "rains"]]}]
    results = kcoref.load(threshold=0).resolve_many(lines, names=names, explain=True)
    expected = [result.to_dict(entities=True) | result.rewrite().to_dict() for result in results]
    expected[0]["id"] = 7
    wishes = {"names": names, "explain": True, "rewrite": True, "entities": True}
    assert client.post("/batch", json={"documents": lines} | wishes).json() == {"results": expected}
    one = client.post("/resolve", json=lines[0] | wishes).json()
    assert (one["clusters"], one["rewritten"]) == (
        expected[0]["clusters"],
        expected[0]["rewritten"],
    )
    assert service_schemas.OutputLine(**one).model_dump(mode="json", exclude_unset=True) == one


@pytest.mark.parametrize("wishes", [{"outside_sentence": True}, {"chunks": [[0, 18]]}])
def test_rewriting_can_leave_what_points_inside(client, wishes):
    line = {"text": "Ann lost her keys.", "rewrite": True}
    assert client.post("/resolve", json=line | wishes).json()["edits"] == []


def test_openapi_describes_the_routes_and_no_page_needs_another_site(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/health", "/resolve", "/batch"}
    assert set(paths["/batch"]["post"]["responses"]) == {"200", "413", "422"}
    assert [client.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(LIMIT, 200), (LIMIT + 1, 413)])
def test_the_size_limit_is_exact(client, chunked, size, status):
    body = b'{"text": "It is."}'.ljust(size)
    content = iter([body[:100], body[100:]]) if chunked else body
    assert client.post("/resolve", content=content, headers=JSON).status_code == status


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/resolve", b"", "not valid JSON"),
        ("/resolve", b'{"text": "\\ud800"}', "not valid JSON"),
        ("/resolve", b'{"text": "a", "\\udc00": 1}', "not valid JSON"),
        ("/resolve", b'{"text": "\xff"}', "not valid JSON"),
        ("/resolve", b'{"text": "a", "id": NaN}', "not valid JSON"),
        ("/resolve", b'{"text": "a", "id": 1e999}', '"id"'),
        pytest.param("/resolve", b"[" * 5000, "not valid JSON", id="nested"),
        ("/resolve", b"[]", "body"),
        ("/resolve", b"{}", 'expected the key "text"'),
        ("/resolve", b'{"text": 1}', "text: "),
        ("/resolve", b'{"text": "a", "rewrit": true}', "rewrit: "),
        ("/resolve", b'{"text": "a", "names": "names.csv"}', "names: "),
        ("/resolve", b'{"text": "a", "rewrite": true, "chunks": [[5, 2]]}', "chunk"),
        ("/resolve", b'{"text": "a", "speakers": [{"span": [0, 9], "name": "A"}]}', "not a span"),
        ("/batch", b'{"documents": [{"text": "a"}, {}]}', "documents.1: "),
    ],
)
def test_a_malformed_body_is_refused_with_its_cause(client, path, body, cause):
    response = client.post(path, content=body, headers=JSON)
    assert response.status_code == 422 and cause in response.json()["error"]


def test_a_missing_content_type_is_named(client):
    response = client.post("/resolve", content=json.dumps({"text": "a"}))
    assert response.status_code == 422 and "Content-Type" in response.json()["error"]


def test_32_clients_get_the_answers_of_one_alone(client):
    bodies = [
        {
            "text": f"Maria met {n} guests. " + "She thanked them and he left. " * (1 + n % 4),
            "names": [{"name": "Maria", "pronouns": ("he", "she", "they")[n % 3]}],
            "explain": True,
            "rewrite": True,
        }
        for n in range(32)
    ]
    start = threading.Barrier(len(bodies))

    def ask(body):
        return client.post("/resolve", json=body).raise_for_status().json()

    def ask_together(body):
        start.wait()
        return ask(body)

    with ThreadPoolExecutor(len(bodies)) as pool:
        together = list(pool.map(ask_together, bodies))
    assert together == list(map(ask, bodies))


def test_a_text_dense_in_pronouns_is_not_explained():
    with TestClient(build_service(None, LIMIT)) as client:
        answer = client.post("/resolve", json={"text": "he " * 26, "explain": True})
    assert (answer.status_code, "25 pronouns" in answer.text) == (413, True)


def test_work_stops_when_its_client_leaves():
    stopped = []
    messages = [{"type": "http.disconnect"}, {"type": "http.request", "body": b'{"documents": []}'}]

    def work(documents, explain, stop):
        stopped.append(stop.wait(10))
        return []

    async def receive():
        return messages.pop()

    async def send(_):
        pass

    app = build_service(SimpleNamespace(resolve_many=work), LIMIT)
    scope = {"type": "http", "method": "POST", "path": "/batch", "query_string": b""}
    asyncio.run(app(scope | {"headers": [(b"content-type", b"application/json")]}, receive, send))
    assert stopped == [True]


def test_health_answers_while_work_waits():
    started, finish = threading.Event(), threading.Event()

    def stuck(documents, explain, stop):
        started.set()
        assert finish.wait(60)
        return []

    app = build_service(SimpleNamespace(resolve_many=stuck), LIMIT)
    with TestClient(app) as client, ThreadPoolExecutor(48) as pool:
        work = [pool.submit(client.post, "/batch", json={"documents": []}) for _ in range(48)]
        assert started.wait(60) and client.get("/health").status_code == 200
        assert not any(job.done() for job in work)
        finish.set()
        assert {job.result().status_code for job in work} == {200}


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(kcoref.KcorefError, match=r"kcoref\[serve\]"):
        serve()


def test_a_port_in_use_is_named():
    with (
        socket.create_server(("127.0.0.1", 0)) as own,
        pytest.raises(kcoref.KcorefError, match="--port"),
    ):
        serve(port=own.getsockname()[1])


def test_a_view_is_escaped_html(client):
    view = client.post("/view", json={"text": f"Ann lost her keys.\n\n{MARKUP}"}).json()
    assert "kc-panel" in view["html"] and "<script>" not in view["html"]
    assert view["rewritten"].startswith("Ann lost Ann's keys.")


def test_chunks_and_questions_stand_alone(client):
    line = {"text": "Ann Lee lost.\n\nShe wept.", "standalone": "replace"}
    assert client.post("/resolve", json=line).json()["standalone"][1] == {
        "span": [15, 24],
        "text": "Ann Lee wept.",
        "unresolved": [],
    }
    messages = [{"role": "user", "content": text} for text in ("Who is Ann?", "Is she here?")]
    answer = client.post("/resolve", json={"messages": messages, "rewrite": True}).json()
    assert answer["rewritten"] == "Is Ann here?"
