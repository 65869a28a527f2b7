"""Projects of several units, and the worksheet, through the tools and on the sample."""

import json
from dataclasses import replace

import pytest
import shapely
from shapely.geometry import mapping

from core.agent.builtin import planner
from core.agent.tools.nepa import stored_outlines
from core.agent.tools.nepa.notes import ProjectNotes
from core.briefing import ToolCall
from core.errors import InputError
from core.geo.measure import acres, miles
from core.nepa.project import Project
from core.nepa.screening.limits import limits
from core.nepa.screening.pathway import screen_as_saved
from core.nepa.screening.worksheet import worksheet
from core.nepa.units.export import boundaries_geojson, boundaries_shapefile
from core.nepa.units.sources import units_in_file
from core.reader.reading import read
from tests.agent.test_nepa_advisor import Chat

SALVAGE = {"proposed_actions": ["salvage_logging"], "temporary_road_miles": 0}


class Planner(Chat):
    def do(self, tool, **arguments):
        return self.say("Do it.", call=ToolCall(name=tool, arguments=arguments))

    def load(self, **project):
        return self.do("screen_project", project_json=json.dumps(SALVAGE | project))

    def click(self, feature):
        self.conversation.feature_id = feature

    @property
    def names(self):
        return [unit["name"] for unit in self.last.result["units"]]

    @property
    def outcome(self):
        return self.last.result.get("pathway"), self.last.result["acres"]


@pytest.fixture
def atlas(fresh):
    return fresh.atlas("nepa")


@pytest.fixture
def sale(fresh):
    chat = Planner(fresh, "SU-1")
    chat.do("screen_project", **SALVAGE)
    assert chat.outcome == ("CE", 180)
    return chat


def screened(atlas, units, **facts):
    return screen_as_saved(Project(**SALVAGE | facts, units=units), atlas)


def squares(atlas, count, side=0.001):
    x, y = atlas.feature("SU-5").geometry.bounds[:2]
    corners = [(x + side * (n % 15), y + side * (n // 15)) for n in range(count)]
    return [mapping(shapely.box(x, y, x + side, y + side)) for x, y in corners]


def test_an_added_unit_joins_the_selected_one_and_can_be_taken_back(sale):
    sale.do("add_units", features=["SU-4"])
    assert (sale.names, sale.outcome) == (["SU-1", "SU-4"], ("EA", 330))
    assert sale.last.result["severity"] == {"High": 330}
    over = [
        (each["limit"], each["value"])
        for each in sale.last.result["limits"]
        if each["status"] == "fail"
    ]
    assert over == [(250, 330)]
    assert [t.title for t in sale.last.content.tables if t.leads] == ["Units", "Limits"]
    sale.do("add_units", features=["su-4"])
    assert sale.outcome == ("EA", 330)
    sale.do("edit_sheet", undo=True)
    assert sale.outcome == ("CE", 180)


@pytest.mark.parametrize("by_click", [False, True])
def test_a_trimmed_unit_is_still_in_the_project_once_another_is_added(fresh, by_click):
    chat = Planner(fresh, "SU-2")
    chat.do("screen_project", **SALVAGE)
    chat.say("Trim the boundary to avoid the critical habitat")
    trimmed = chat.outcome[1]
    chat.click("SU-1" if by_click else "SU-2")
    chat.do("add_units", features=[] if by_click else ["SU-1"])
    chat.click("SU-2")
    chat.do("screen_project")
    assert chat.outcome == ("EA", pytest.approx(trimmed + 180)) and trimmed < 320
    assert "not in the project" not in chat.last.content.summary


def test_a_clicked_unit_is_added_to_the_site_before_it(sale):
    sale.do("screen_project", acres=120)
    sale.click("SU-4")
    sale.do("add_units")
    assert sale.outcome == ("EA", 270)
    sale.do("remove_unit", name="SU-1")
    assert (sale.names, sale.outcome) == (["SU-4"], ("CE", 150))


@pytest.mark.parametrize(
    "make_it_last",
    [
        ("add_units", {"features": ["SU-4"]}),
        ("edit_sheet", {"changes": [{"field": "name", "value": "Ember"}]}),
    ],
)
def test_a_click_only_selects_once_there_are_units_or_a_name(sale, make_it_last):
    sale.do(make_it_last[0], **make_it_last[1])
    before = sale.outcome
    sale.click("SU-2")
    sale.do("screen_project")
    assert sale.outcome == before
    assert "SU-2 is not in the project" in sale.last.content.notices[0]
    sale.press("add_units")
    assert sale.outcome == ("EA", before[1] + 320)


def test_a_drawing_waits_to_be_added_and_a_stated_total_keeps_the_units(sale, atlas):
    sale.do("add_units", features=["SU-4"])
    [square] = squares(atlas, 1, 0.005)
    sale.do("set_boundary", geometry=square)
    sale.press("add_units")
    sale.do("add_units", name="FR 19", miles=1, width_feet=330)
    assert sale.names == ["SU-1", "SU-4", "Unit 3", "FR 19"]
    total = pytest.approx(370 + acres(shapely.geometry.shape(square)), abs=0.1)
    assert sale.outcome == ("EA", total)
    assert "clear" not in {each["status"] for each in sale.last.result["overlaps"]}
    sale.do("screen_project", acres=100)
    assert sale.outcome == ("EA", total)


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("add_units", {"features": ["SU-4", "SU-44"]}, "SU-44"),
        ("add_units", {"features": ["cedar-creek-2022"]}, "whole fire"),
        ("add_units", {"name": "FR 19", "miles": 2}, "FR 19"),
        ("add_units", {"geometry": mapping(shapely.box(2, 48, 3, 49)), "name": "Paris"}, "Paris"),
        ("remove_unit", {"name": "SU-9"}, "SU-9"),
        ("trim_boundary", {"avoid": "streams", "buffer_feet": 1e6}, "stream_buffer_feet"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(sale, tool, arguments, said):
    assert said in sale.do(tool, **arguments).content.summary
    sale.do("screen_project")
    assert sale.outcome == ("CE", 180)


def test_shared_ground_counts_once(atlas):
    outline = mapping(atlas.feature("SU-1").geometry)
    screening = screened(atlas, [{"feature": "SU-1"}, {"name": "Again", "geometry": outline}])
    assert (screening.project.acres, screening.layout.shared_acres) == (180, 180)
    assert "SU-1 and Again overlap" in screening.notices[0]
    parts = [{"feature": "SU-2", "acres": 140}, {"name": "B", "feature": "SU-2", "acres": 140}]
    assert screened(atlas, parts).project.acres == 280


def test_harvest_follows_from_each_units_work(atlas):
    planting = {"feature": "SU-3", "actions": ["reforestation"]}  # partly in wilderness
    screening = screened(atlas, [{"feature": "SU-1"}, planting])
    assert (screening.project.acres, screening.project.harvest_acres) == (390, 180)
    assert screening.pathway == "CE"
    assert (250, 180) in [(each.limit, each.value) for each in limits(screening)]
    assert screened(atlas, [{"feature": "SU-1"}, {"feature": "SU-3"}]).pathway == "barred"
    # Salvage that no unit claims could be anywhere.
    assert screened(atlas, [planting | {"feature": "SU-2"}]).pathway == "EA"


def test_each_unit_has_what_it_would_have_alone(atlas):
    ids = ["SU-1", "SU-2", "SU-3", "SU-4", "SU-5", "NW-4"]
    for row in screened(atlas, [{"feature": each} for each in ids]).units:
        alone = [each.overlap for each in atlas.overlaps(atlas.feature(row.name).geometry)]
        sizes = [
            {(o.layer, o.status, o.name): o.acres or o.miles or 0 for o in found}
            for found in (row.survey.overlaps, alone)
        ]
        assert sizes[0] == pytest.approx(sizes[1], abs=0.11)


def test_trimming_cuts_each_unit(sale):
    sale.do("add_units", features=["SU-3", "SU-4"])
    assert sale.outcome == ("barred", 540)
    sale.press("trim_wilderness")
    sale.do("trim_boundary", avoid="roadless_areas")
    assert sale.names == ["SU-1", "SU-3"]
    assert sale.outcome == ("EA", pytest.approx(320, abs=1))


def test_streams_are_trimmed_only_by_a_stated_width(fresh, atlas):
    chat = Planner(fresh, "SU-5")
    assert chat.do("trim_boundary", avoid="streams").result["missing"] == ["stream_buffer_feet"]
    chat.do("trim_boundary", avoid="streams", buffer_feet=100)
    inside = atlas.frame("streams").union_all().intersection(atlas.feature("SU-5").geometry)
    strip = miles(inside) * 5280 * 200 / 43560
    assert 640 - chat.outcome[1] == pytest.approx(strip, rel=0.03)
    chat.do("add_units", features=["SU-1"])
    assert 820 - chat.outcome[1] == pytest.approx(strip, rel=0.03)


def test_boundaries_come_back_from_both_kinds_of_file(atlas, tmp_path):
    units = [{"feature": "SU-1"}, {"name": "Cañon", "feature": "SU-4"}, {"acres": 5}]
    screening = screened(atlas, units)
    (tmp_path / "u.geojson").write_text(boundaries_geojson(screening))
    (tmp_path / "u.zip").write_bytes(boundaries_shapefile(screening))
    for path in tmp_path.iterdir():
        rows = screened(atlas, units_in_file(path)[0]).units
        assert [(row.name, row.acres) for row in rows] == [("SU-1", 180), ("Cañon", 150)]
    with pytest.raises(InputError, match="no boundary"):
        boundaries_geojson(screened(atlas, [{"acres": 5}]))


def test_many_units_keep_the_strip_and_the_stored_sheet_small(fresh, atlas, monkeypatch):
    chat, outlines = Planner(fresh), squares(atlas, 200)
    chat.load(units=[{"name": str(n), "geometry": each} for n, each in enumerate(outlines)])
    assert len(chat.last.content.understood) < 6
    for name in ("Unit 7", "8", "9"):
        chat.do("remove_unit", name=name)
    assert json.dumps(chat.conversation.memory).count('"coordinates"') == 200
    chat.do("edit_sheet", undo=True)
    assert len(chat.names) == 198
    monkeypatch.setattr(stored_outlines, "MOST_CHARACTERS", 1)
    chat.do("remove_unit", name="10")
    assert len(ProjectNotes.of(chat.conversation).sheet.earlier) == 1
    chat.do("edit_sheet", undo=True)
    assert "10" in chat.names


def test_the_worksheet_sets_the_map_beside_the_finding(atlas):
    screening = screened(
        atlas,
        [{"feature": "SU-1", "acres": 50}, {"feature": "SU-2", "acres": 50}, {"acres": 5}],
        circumstances={"listed_species": "absent", "caves": "significant"},
        circumstance_notes={"listed_species": "Surveyed in June"},
    )
    rows = {row.resource.id: row for row in worksheet(screening)}
    owl = rows["listed_species"]
    assert owl.units == {"clear": ["SU-1"], "overlap": ["SU-2"], "not_checked": ["Unit 3"]}
    assert owl.is_at_odds and owl.note == "Surveyed in June"
    assert (rows["farmland"].map_status, rows["farmland"].effect) == ("not_checked", "open")
    assert (rows["caves"].effect, screening.pathway) == ("eis", "EIS")


@pytest.mark.parametrize("way", ["json", "form", "chat"])
def test_an_uncertain_effect_on_the_owl_gets_no_exclusion(sale, way):
    if way == "json":
        sale.load(circumstances={"listed_species": "uncertain"})
    elif way == "form":
        sale.do(
            "edit_sheet", changes=[{"field": "circumstances.listed_species", "value": "uncertain"}]
        )
    else:
        sale.say("The biologist is not sure whether the effect on the spotted owl is significant.")
    assert sale.outcome == ("EA", 180)
    assert [r["resource"] for r in sale.last.result["worksheet"] if r["effect"] == "no_ce"] == [
        "listed_species"
    ]


def test_units_are_added_and_dropped_in_words(sale):
    sale.say("Add SU-4")
    assert sale.outcome == ("EA", 330)
    sale.say("What about SU-2?")
    assert len(ProjectNotes.of(sale.conversation).project.units) == 2
    sale.say("Drop SU-4")
    assert sale.outcome == ("CE", 180)


@pytest.fixture
def read_as(monkeypatch):
    """Gives each place in the next messages a role, whatever the model makes of it."""

    def give(role):
        def reading(*arguments):
            found = read(*arguments)
            roles = {"stated": 0.0, "added": 0.0, role: 1.0}
            return replace(found, places=[replace(p, role=role, roles=roles) for p in found.places])

        monkeypatch.setattr(planner, "read", reading)

    return give


def test_a_places_role_says_what_becomes_of_the_project(sale, read_as):
    read_as("added")
    sale.click("SU-4")
    sale.say("Add SU-4")
    assert (sale.names, sale.outcome) == (["SU-1", "SU-4"], ("EA", 330))
    sale.say("Add SU-5, 100 acres")
    assert sale.outcome == ("EA", 430)
    read_as("stated")
    sale.say("What about SU-2?")
    assert "add_units" in [action.action_id for action in sale.last.content.suggested_actions]
    assert "SU-2 was not screened" in sale.say("Can I salvage 90 acres in SU-2?").content.summary
    assert sale.outcome == ("EA", 430)
    read_as("denied")
    sale.say("Drop SU-4 and SU-5")
    assert (sale.names, sale.outcome) == (["SU-1"], ("CE", 180))
