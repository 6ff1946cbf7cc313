import json

import pytest

QUESTION = {"text": "青葉図書館の電話番号は?"}
SITE = "https://site.example"


def refusal(response):
    assert list(response.json()) == ["error"]
    return response.status_code


@pytest.mark.parametrize("route", ["/map", "/ask", "/model/parse", "/ask/batch"])
@pytest.mark.parametrize(
    ("body", "status"),
    [
        pytest.param(b"", 422, id="no body"),
        pytest.param(b"{", 400, id="not JSON"),
        pytest.param('{"text": "住所"}'.encode("cp932"), 400, id="not UTF-8"),
        pytest.param(rb'{"text": "\ud800"}', 400, id="lone surrogate"),
        pytest.param(rb'{"\udc00": 1}', 400, id="lone surrogate in a key"),
        pytest.param(b"[" * 100_000 + b"]" * 100_000, 400, id="deep"),
        pytest.param(b'{"text": ' + b"[" * 500 + b"]" * 500 + b"}", 422, id="fairly deep"),
        pytest.param(b'{"text": ' + b"9" * 5000 + b"}", 400, id="long number"),
        pytest.param(b'{"text": NaN}', 422, id="NaN"),
        pytest.param(b"[]", 422, id="no object"),
        pytest.param(b'{"text": " "}', 422, id="blank"),
        pytest.param(b'{"text": "' + b"a" * 1001 + b'"}', 422, id="long question"),
        pytest.param(b" " * (2 << 20), 413, id="large"),
    ],
)
def test_bad_bodies_get_a_json_error(client, route, body, status):
    response = client.post(route, content=body)
    if route == "/model/parse" and body.startswith((b'{"text": " ', b'{"text": "a')):  # Rasa passes on any text
        assert response.json()["intent"]["name"] == "nlu_fallback"
    else:
        assert refusal(response) == status


@pytest.mark.parametrize("fields", [{"kb": "other.ttl"}, {"context": {"subjects": [1]}}, {"context": {"x": 1}}])
def test_unknown_fields_and_foreign_contexts_are_refused(client, fields):
    assert refusal(client.post("/ask", json=QUESTION | fields)) == 422


@pytest.mark.parametrize("fields", [{"now": "明日"}, {"now": "0001-01-01"}, {"threshold": 2}, {"threshold": True}])
def test_an_impossible_time_or_threshold_is_refused(client, fields):
    assert refusal(client.post("/ask", json=QUESTION | fields)) == 422


def test_wrong_paths_and_methods(client):
    paths = ["/nothing", "/docs", "/page/app.py", "/page/..%2Fapp.py", "/ask"]
    assert [refusal(client.get(path)) for path in paths] == [404, 404, 404, 404, 405]


def test_limits(connect):
    client = connect(max_body=100, max_batch=2)
    assert client.post("/map/batch", json={"texts": ["a"] * 2}).status_code == 200
    assert refusal(client.post("/map/batch", json={"texts": ["a"] * 3})) == 413
    assert refusal(client.post("/map", content=iter([b" " * 60] * 2))) == 413  # with no Content-Length


def test_json_is_taken_under_curls_default_content_type(client):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post("/ask", content=json.dumps(QUESTION), headers=form).json()["status"] == "answered"


@pytest.mark.parametrize(
    ("options", "accepted", "refused"),
    [
        ({}, ["localhost", "LOCALHOST:9", "[::1]:8000"], ["site.example", "localhost.site.example:8000", ""]),
        ({"allow_host": ["qa.example"]}, ["qa.example:443", "127.0.0.1"], ["site.example"]),
        ({"host": "0.0.0.0"}, ["site.example"], []),
        ({"host": "0.0.0.0", "allow_host": ["qa.example"]}, ["qa.example"], ["site.example"]),
    ],
)
def test_host_header(connect, options, accepted, refused):
    client = connect(**options)
    statuses = {host: client.get("/health", headers={"Host": host}).status_code for host in accepted + refused}
    assert statuses == dict.fromkeys(accepted, 200) | dict.fromkeys(refused, 400)


def test_other_sites_are_refused_by_default(client):
    for origin in (SITE, "null", "http://127.0.0.1:9000"):
        response = client.post("/ask", json=QUESTION, headers={"Origin": origin})
        assert refusal(response) == 403 and "access-control-allow-origin" not in response.headers
    assert client.post("/ask", json=QUESTION, headers={"Origin": "http://127.0.0.1:8000"}).status_code == 200


def test_an_allowed_site_passes_the_preflight_and_can_read_errors(connect):
    client = connect(allow_origin=[SITE], token="secret")
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,content-type"}
    preflight = client.options("/ask", headers={"Origin": SITE} | asking)
    tokenless = client.post("/ask", json=QUESTION, headers={"Origin": SITE})
    assert (preflight.status_code, tokenless.status_code) == (200, 401)
    assert preflight.headers["access-control-allow-origin"] == tokenless.headers["access-control-allow-origin"] == SITE
    assert refusal(client.options("/ask", headers={"Origin": "https://other.example"} | asking)) == 403


def test_a_token_guards_all_that_tells_of_the_kb(connect):
    client = connect(token="secret")
    paths = client.get("/openapi.json").json()["paths"]
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é".encode()}):
        passed = [
            path
            for path, methods in paths.items()
            for method in methods
            if client.request(method, path, json=QUESTION, headers=headers).status_code != 401
        ]
        assert passed == ["/health"]
    assert client.get("/").status_code == 200
    assert client.post("/ask", json=QUESTION, headers={"Authorization": "bearer secret"}).status_code == 200


def test_only_rasas_route_takes_the_token_as_rasa_sends_it(connect):
    client = connect(token="secret")
    assert client.post("/model/parse", json=QUESTION | {"token": "secret"}).status_code == 200
    assert client.post("/model/parse?token=secret", json=QUESTION).status_code == 200
    assert refusal(client.post("/model/parse", json=QUESTION | {"token": ["secret"]})) == 401
    assert refusal(client.post("/ask?token=secret", json=QUESTION)) == 401
