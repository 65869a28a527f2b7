import json

import pytest
from starlette.testclient import TestClient

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.api.routes import create_api
from core.briefing import Briefing
from core.json_files import MAX_DEPTH
from core.settings import DATA, Settings
from core.store.history import History

PARKING = {"domain": "zoning", "question": "What parking does a 3,000 sq ft restaurant need?"}
DRAFT = next((DATA / "nepa" / "review").glob("*.md"))
DEEP = "[" * 200 + "]" * 200


def sent(body):
    return {"content": body, "headers": {"Content-Type": "application/json"}}


@pytest.fixture
def client_for(tmp_path):
    def build(local=True, **settings):
        workspace = Workspace(Settings(home=tmp_path, live=False, **settings))
        return TestClient(create_api(Agent(workspace), History(workspace), local=local))

    return build


@pytest.fixture
def client(client_for):
    return client_for()


def test_a_conversation_carries_on_by_its_id(client):
    first = Briefing(**client.post("/query", json=PARKING).json())
    assert first.outcome == "needs_input"
    follow_up = {"domain": "zoning", "question": "LB2", "session_id": first.correlation_id}
    second = Briefing(**client.post("/query", json=follow_up).json())
    assert (second.result["min_spaces"], second.parent_event_id) == (3, first.event_id)
    assert second.proof_layer.citations[0].id == "295-403-2-a"
    page = client.get("/history", params={"search": "restaurant", "limit": 1}).json()
    assert (page["total"], page["items"][0]["question"]) == (2, "LB2")


def test_a_stream_gives_the_loops_events_and_ends_in_done(client):
    body = PARKING | {"feature": "3920658000"}
    reply = client.post("/query", json=body, headers={"Accept": "text/event-stream"})
    events = [json.loads(line[6:]) for line in reply.text.splitlines() if line.startswith("data: ")]
    assert [event["type"] for event in events[-3:]] == ["TOOL_RESULT", "AGENT_RESPONSE", "DONE"]
    assert events[-3] == {"type": "TOOL_RESULT", "tool": "calculate_parking"}
    assert events[-2]["briefing"]["result"]["district"] == "C9F(A)"


def test_a_session_holds_its_context_until_deleted(client):
    state = {"feature_context": {"feature_id": "3920658000", "feature_type": "parcel"}}
    created = client.post("/sessions", json={"state": state})
    session_id = created.json()["session_id"]
    answer = client.post("/query", json=PARKING | {"session_id": session_id}).json()
    assert (created.status_code, answer["result"]["min_spaces"]) == (201, 0)
    assert len(client.get(f"/sessions/{session_id}").json()["turns"]) == 1
    assert client.delete(f"/sessions/{session_id}").status_code == 204
    assert client.get(f"/sessions/{session_id}").status_code == 404


def test_a_feature_that_is_not_on_the_map_is_said_to_be_unused(client):
    state = {
        "fire_context": {"fire_id": "cedar-creek-2022"},
        "feature_context": {"feature_id": "ZZ-9"},
    }
    session = client.post("/sessions", json={"state": state}).json()
    question = {"domain": "nepa", "question": "How long can an EA be?"}
    answer = client.post("/query", json=question | {"session_id": session["session_id"]}).json()
    assert session["feature"] == "cedar-creek-2022"
    assert "ZZ-9" in answer["content"]["notices"][-1]


def test_screening(client):
    project = {"proposed_actions": ["salvage_logging"], "acres": 200, "temporary_road_miles": 0.4}
    result = client.post("/screen", json=project).json()["result"]
    assert (result["pathway"], result["categories"]) == ("CE", ["USDA-36d-USFS"])


def test_a_draft_reads_the_same_as_text_or_as_an_upload(client):
    typed = client.post("/analyze", json={"text": DRAFT.read_text(encoding="utf-8")})
    uploaded = client.post("/analyze", files={"file": (DRAFT.name, DRAFT.read_bytes())})
    statuses = [[f["status"] for f in r.json()["result"]["findings"]] for r in (typed, uploaded)]
    assert statuses[0] == statuses[1] and "addressed" in statuses[0]


@pytest.mark.parametrize(
    ("path", "request_", "status", "message"),
    [
        ("/query", sent("{"), 400, "JSON"),
        ("/query", {"json": {"domain": "tax", "question": "Hi"}}, 422, "domain"),
        ("/query", {"json": PARKING | {"feature": "nowhere"}}, 422, "nowhere"),
        ("/query", {"json": PARKING | {"session_id": "gone"}}, 404, "no session"),
        ("/query", {"json": PARKING | {"question": "x" * 4001}}, 413, "4,000"),
        ("/query", {"content": iter([b" " * 1_000_001])}, 413, "1 MB"),
        ("/screen", {"json": {"acres": 5}}, 422, "proposed_actions"),
        ("/screen", {"json": {"acres": 1e12}}, 422, "most that can be used is 1,000,000,000."),
        ("/screen", sent('{"acres": 1e999}'), 422, "acres: It must be a finite number"),
        ("/check", {"json": {"site": {"lot_area": -4}}}, 422, "lot_area: It must be more than 0"),
        ("/analyze", {"files": {"file": ("ea.pdf", b"not a PDF")}}, 422, "ea.pdf"),
        ("/analyze", {"json": {}}, 422, "text"),
        ("/analyze", sent("{"), 400, "line 1, column 2"),
        ("/query", sent(b'{"question": "caf\xe9"}'), 400, "UTF-8"),
        ("/screen", sent('{"acres": 900, "acres": 90}'), 422, "'acres' is given twice"),
        ("/projects", sent('{"name": "A", "name": "B"}'), 422, "'name' is given twice"),
        ("/check", sent(r'{"\ud83d": 1, "\ud83d": 2}'), 422, "given twice"),
        ("/query", sent(r'{"domain": "nepa", "question": "EA \ud83d"}'), 422, "half of a"),
        ("/screen", sent(f'{{"upstream_context": {{"a": {DEEP}}}}}'), 422, "nested too deeply"),
        ("/sessions", sent(f'{{"state": {{"fire_context": {{"a": {DEEP}}}}}}}'), 422, "nested"),
        ("/screen", sent("```json\n{}"), 400, "at '```json'"),
        ("/screen", {"json": {"events": {"review_start": "1/2/2026"}}}, 422, "year-month-day"),
        ("/nothing", {}, 404, "Not Found"),
    ],
)
def test_errors_are_json(client, path, request_, status, message):
    reply = client.post(path, **request_)
    assert reply.status_code == reply.json()["error"]["status"] == status
    assert message in reply.json()["error"]["message"]


def test_the_deepest_json_that_is_taken_can_be_read_back(client):
    nested = json.loads("[" * (MAX_DEPTH - 2) + "]" * (MAX_DEPTH - 2))
    project = {"proposed_actions": ["salvage_logging"], "upstream_context": {"a": nested}}
    session_id = client.post("/screen", json=project).json()["correlation_id"]
    assert len(client.get(f"/sessions/{session_id}").json()["turns"]) == 1
    assert client.get("/history").json()["total"] == 1


def test_a_follow_up_is_answered_while_the_database_is_down(client_for, tmp_path):
    client = client_for(database_url=f"sqlite:///{tmp_path / 'absent' / 'history.sqlite'}")
    follow_up = {"domain": "zoning", "question": "Is a tavern allowed in LB2?", "session_id": "s1"}
    answer = Briefing(**client.post("/query", json=follow_up).json())
    assert (answer.outcome, answer.correlation_id) == ("answered", "s1")
    assert "earlier turns, and was not saved" in answer.content.notices[-1]


def test_too_many_requests(client_for):
    client = client_for(api_rate=2)
    assert [client.get("/sources").status_code for _ in range(3)] == [200, 200, 429]


@pytest.mark.parametrize(
    ("local", "token", "header", "status"),
    [
        (True, None, "", 200),
        (True, "s3cret", "", 401),
        (False, "s3cret", "Bearer wrong", 401),
        (False, "s3cret", "Bearer s3cret", 200),
        (False, None, "Bearer ", 403),
    ],
)
def test_who_gets_in(client_for, local, token, header, status):
    client = client_for(local, api_token=token)
    assert client.get("/history", headers={"Authorization": header}).status_code == status
    assert client.get("/health").json()["library_version"]


def test_the_description_covers_every_route(client):
    paths = client.get("/openapi.json").json()["paths"]
    names = {
        "query",
        "analyze",
        "check",
        "find",
        "projects",
        "screen",
        "sources",
        "history",
        "sessions",
        "health",
    }
    assert {path.split("/")[1] for path in paths} == names


def test_finding_the_lots_that_take_a_plan(client):
    plan = {"uses": [{"use": "multi-family-dwelling", "units": 4}]}
    result = client.post("/find", json=plan).json()["result"]
    assert len(result["taxkeys"]) == result["counts"]["by_right"] > 0
    on_one = client.post("/check", json=plan | {"site": {"feature": result["taxkeys"][0]}})
    assert on_one.json()["result"]["use_outcome"] == "by_right"
    refused = client.post("/find", json=plan | {"site": {"district": "RT4"}})
    assert refused.status_code == 422 and "leave out site" in refused.json()["error"]["message"]


def test_checking_a_proposal(client):
    proposal = {"site": {"district": "LB1"}, "building": {"kind": "commercial", "height": 52}}
    first = client.post("/check", json=proposal).json()["result"]["checks"][0]
    assert (first["standard"], first["status"], first["citation"]) == (
        "height",
        "fail",
        "295-605-2",
    )
    refused = client.post("/check", json=proposal | {"uses": [{"use": "spaceport"}]})
    assert refused.status_code == 422
    assert "uses.0.use" in refused.json()["error"]["message"]
