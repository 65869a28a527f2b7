"""What each release stored must open whole, and its conversations must go on."""

import json
import shutil

import pytest

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.settings import Settings
from core.store import LOCAL_OWNER
from core.store.history import History


@pytest.fixture(params=["78923bc"])
def release(request, shared):
    return shared / "released" / request.param


@pytest.fixture
def workspace(release, tmp_path):
    home = shutil.copytree(release / "home", tmp_path / "home", copy_function=shutil.copyfile)
    return Workspace(Settings(home=home, live=False))


def test_the_library_opens(workspace):
    assert len(workspace.shelf.manifest().sources) == 2


def test_conversations_open_and_go_on(release, workspace):
    agent, history = Agent(workspace), History(workspace)
    lines = (release / "conversations.jsonl").read_text(encoding="utf-8").splitlines()
    for case in map(json.loads, lines):
        conversation = history.load(case["conversation"], LOCAL_OWNER)
        last = conversation.turns[-1].briefing
        assert last.content.summary == case["summary"]
        assert sorted(last.result) == case["result_keys"]
        if not case["next"]:
            continue

        result = agent.ask(conversation, case["next"]).result
        assert {key: result.get(key) for key in case["expect"]} == case["expect"], case["turns"]
        history.save(conversation, LOCAL_OWNER, "cli", conversation.turns[-1])
        assert history.load(conversation.id, LOCAL_OWNER).memory == conversation.memory
    assert history.search(LOCAL_OWNER).total > len(lines)
