from io import BytesIO
from zipfile import ZipFile

import pytest
from starlette.testclient import TestClient

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.api.routes import create_api
from core.store.history import History

SALE = {"name": '杉 "Cedar"/..\r\n2', "proposed_actions": ["salvage_logging"], "acres": 90}


@pytest.fixture
def client(settings):
    workspace = Workspace(settings)
    return TestClient(create_api(Agent(workspace), History(workspace), local=True))


def test_a_project_is_created_exported_imported_and_deleted(client):
    created = client.post("/projects", json=SALE)
    assert (created.status_code, sorted(created.json())) == (
        201,
        ["id", "name", "updated", "version"],
    )
    first = f"/projects/{created.json()['id']}"
    export = client.get(first).json()
    assert export["plan"] == SALE
    second = client.post("/projects", json=export).json()

    record = client.get(f"{first}/record")
    assert record.headers["content-disposition"] == 'attachment; filename="cedar-2-record.zip"'
    assert "screening.docx" in ZipFile(BytesIO(record.content)).namelist()

    assert client.delete(first).status_code == 204
    gone = [client.get(first), client.get(f"{first}/record"), client.delete(first)]
    assert [each.status_code for each in gone] == [404] * 3
    assert client.get("/projects").json() == {"items": [second]}
    assert "/projects/{project_id}" in client.get("/openapi.json").json()["paths"]


def test_a_bad_project_is_refused_by_its_field(client):
    refused = client.post("/projects", json=SALE | {"acres": "many"})
    assert refused.status_code == 422 and "acres" in refused.json()["error"]["message"]
    assert client.post("/projects", json=[SALE]).status_code == 422
    assert client.get("/projects").json() == {"items": []}
