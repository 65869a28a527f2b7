import json
import subprocess
import sys

import pytest

from core.errors import InputError
from core.nepa.project import parse_project
from core.settings import PROJECT_ROOT

SALVAGE = {"proposed_actions": ["salvage_logging"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[]", "one JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"acres": 5}', "needs proposed_actions"),
        ('{"proposed_actions": ["salvage_loging"]}', "nearest is 'salvage_logging'"),
        ('{"proposed_actions": ["dam"]}', "Use one of: salvage_logging"),
        (json.dumps(SALVAGE | {"herbicides": True}), "nearest is 'herbicide'"),
        (json.dumps(SALVAGE | {"location": {"sector": "NW-4"}}), "nearest is 'sectors'"),
        (json.dumps(SALVAGE | {"acres": -1}), "acres"),
        (json.dumps(SALVAGE | {"acres": float("nan")}), "acres: .* finite"),
        (json.dumps(SALVAGE | {"acres": True}), "give a number"),
        (json.dumps(SALVAGE | {"acres": 5, "harvest_acres": 9}), "cannot be more"),
        ('{"acres": 5, "acres": 500}', "given twice"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_project(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_project_as_people_save_it(encoding):
    typed = '{"proposed_actions": "Salvage Logging", "acres": "420", "location": null}'
    project = parse_project(typed.encode(encoding))
    assert (project.proposed_actions, project.acres) == (["salvage_logging"], 420)


def run_screen(tmp_path, monkeypatch, *projects):
    monkeypatch.setenv("SITECITE_HOME", str(tmp_path / "home"))
    paths = [tmp_path / f"{index}.json" for index in range(len(projects))]
    for path, project in zip(paths, projects, strict=True):
        path.write_text(json.dumps(project))
    command = [sys.executable, "-m", "core.cli", "screen", *paths, "--json"]
    return subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, text=True)


def test_the_command_prints_one_briefing_a_line(tmp_path, monkeypatch):
    fire = {"fire_id": "cedar-creek-2022"}
    done = run_screen(
        tmp_path,
        monkeypatch,
        SALVAGE | {"acres": 420, "location": fire | {"sectors": ["NW-4"]}},
        SALVAGE | {"acres": 420, "location": fire | {"sectors": ["NW-44"]}},
        {"proposed_actions": ["trail_repair"], "location": {"fire_id": "unmapped-1999"}},
    )
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert first["result"]["pathway"] == "EA"
    assert second["outcome"] == "needs_input"
    assert third["result"]["categories"] == ["USDA-22c-USFS"]
    assert "unmapped-1999" in third["content"]["notices"][0]


def test_the_command_refuses_a_bad_boundary_and_prints_nothing(tmp_path, monkeypatch):
    paris = {"type": "Polygon", "coordinates": [[[2, 48], [3, 48], [3, 49], [2, 48]]]}
    done = run_screen(tmp_path, monkeypatch, SALVAGE, SALVAGE | {"location": {"geometry": paris}})
    assert (done.returncode, done.stdout) == (1, "")
    assert "1.json: The boundary lies outside the United States" in done.stderr
