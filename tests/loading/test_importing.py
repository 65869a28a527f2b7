import json
import os
import subprocess
import sys

import pytest

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.errors import InputError
from core.loading.importing import import_paths
from core.shelf import Shelf

PLAN = "# Alder Forest Plan\n\n## Snags\n\nKeep at least {} snags per acre in salvage units.\n"
SQUARE = [[[-122, 43], [-121.9, 43], [-121.9, 43.1], [-122, 43.1], [-122, 43]]]
PACK = """
[[document]]
domain = "nepa"
path = "*.md"

[[layer]]
name = "wilderness"
path = "wild.geojson"
source = "A test"
fields = { name = "LABEL" }
"""


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "pack"
    folder.mkdir()
    (folder / "pack.toml").write_text(PACK)
    (folder / "plan.md").write_text(PLAN.format(7))
    shape = {"type": "Polygon", "coordinates": SQUARE}
    feature = {"type": "Feature", "properties": {"LABEL": "Alder"}, "geometry": shape}
    collection = {"type": "FeatureCollection", "features": [feature]}
    (folder / "wild.geojson").write_text(json.dumps(collection))
    return folder


def changes(pack, settings):
    return [change for change, _ in import_paths([pack], settings)]


def test_only_what_changed_is_imported_again(pack, settings):
    assert changes(pack, settings) == ["added", "added"]
    assert changes(pack, settings) == ["unchanged", "unchanged"]
    (pack / "plan.md").write_text(PLAN.format(9))
    assert changes(pack, settings) == ["updated", "unchanged"]


def test_a_running_agent_picks_up_an_import(pack, settings):
    agent, question = Agent(Workspace(settings)), "How many snags per acre must salvage units keep?"
    assert "7 snags" not in agent.ask(agent.start("nepa"), question).model_dump_json()
    import_paths([pack], settings)
    assert "7 snags" in agent.ask(agent.start("nepa"), question).content.summary


def test_one_unreadable_file_changes_nothing(pack, settings):
    import_paths([pack], settings)
    before = Shelf(settings.home).manifest()
    (pack / "plan.md").write_text(PLAN.format(9))
    (pack / "wild.geojson").write_text("not a map")
    with pytest.raises(InputError, match=r"wild\.geojson"):
        import_paths([pack], settings)
    assert Shelf(settings.home).manifest() == before


def test_an_import_survives_being_killed(pack, settings):
    script = (
        "import os, sys, pathlib\n"
        "from core.loading.importing import import_paths\n"
        "from core.settings import Settings\n"
        "die = lambda done, total, name: done and os._exit(9)\n"
        "import_paths([pathlib.Path(sys.argv[1])], Settings(), progress=die)"
    )
    environment = os.environ | {"SITECITE_HOME": str(settings.home)}
    assert subprocess.run([sys.executable, "-c", script, pack], env=environment).returncode == 9
    assert Shelf(settings.home).manifest().sources == []
    assert changes(pack, settings) == ["added", "added"]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("[[document", "cannot be read"),
        ('[[document]]\npath = "gone.pdf"', "matches no file"),
        ('[[layer]]\npath = "wild.geojson"', "name: Field required"),
        ('[[document]]\npath = "plan.md"\ndomain = "tax"', "domain"),
        ("", "names no document"),
    ],
)
def test_a_faulty_pack_names_its_fault(pack, settings, manifest, message):
    (pack / "pack.toml").write_text(manifest)
    with pytest.raises(InputError, match=message):
        import_paths([pack], settings)


def test_the_domain_given_beats_a_guess_from_what_a_memo_cites(tmp_path, settings):
    (tmp_path / "memo.md").write_text("# Facade memo\n\nThe grant needs review under 36 CFR 800.3.")
    [(_, source)] = import_paths([tmp_path / "memo.md"], settings, domain="zoning")
    assert source.domain == "zoning"


def test_an_unknown_kind_of_file_is_refused(tmp_path, settings):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    with pytest.raises(InputError, match=r"photo\.jpg is not a kind of file"):
        import_paths([tmp_path / "photo.jpg"], settings)
