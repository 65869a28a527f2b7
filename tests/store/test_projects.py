import json
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from sqlalchemy import func, select

from core.agent.conversation import Conversation
from core.agent.loop import Agent
from core.agent.tools.review import review_request
from core.agent.workspace import Workspace
from core.briefing import ToolCall
from core.errors import ConflictError, InputError, NotFoundError
from core.nepa.project import Office
from core.nepa.review.rules import SAMPLE
from core.settings import Settings
from core.sheet import Change, Origin
from core.store.database import open_database
from core.store.history import History
from core.store.projects.archive import project_archive
from core.store.projects.assessment import assess
from core.store.projects.linking import (
    check_not_overtaken,
    conversation_on,
    link_of,
    save_as_project,
)
from core.store.projects.record import DocumentEdit
from core.store.projects.transfer import export_project, import_project
from core.store.tables import project_documents, project_reviews

SALE = {
    "name": "Cedar Salvage",
    "proposed_actions": ["salvage_logging"],
    "temporary_road_miles": 0.4,
    "units": [{"name": "1", "acres": 100}, {"name": "2", "acres": 60}],
}
ON_A_UNIT = SALE | {"units": [], "location": {"sectors": ["SU-1"]}}
EDIT = DocumentEdit(body="Our own words\0", filled="The template's")


@pytest.fixture
def workspace(tmp_path, database_url):
    return Workspace(Settings(home=tmp_path / "home", live=False, database_url=database_url))


@pytest.fixture
def history(workspace):
    return History(workspace)


@pytest.fixture
def store(history):
    return history.projects


@pytest.fixture
def create(workspace, store):
    return lambda document=SALE: import_project(document, "sale.json", workspace, store, "ann")


@pytest.fixture
def change(store):
    def save(base, facts, **options):
        changes = [Change(field=field, value=value) for field, value in facts.items()]
        return store.save(base, base.record.changed(changes), "ann", **options)

    return save


@pytest.fixture
def turn(workspace, history):
    def take(conversation, tool="screen_project", meanwhile=lambda: None, **arguments):
        call = ToolCall(name=tool, arguments=arguments)
        events = Agent(workspace).run(conversation, "Go on.", call=call)
        for event in history.recording(events, conversation, "ann", "nepa"):
            if event.type == "TOOL_RESULT":
                meanwhile()
        return conversation.turns[-1].briefing

    return take


@pytest.fixture(scope="module")
def review(fresh):
    question, call = review_request(SAMPLE.read_text(encoding="utf-8"), "draft.md", None)
    return Agent(fresh).ask(Conversation(domain="nepa"), question, call=call)


def test_nobody_else_can_see_or_change_a_project(create, store, review):
    project = create()
    store.save_document(project.id, "ann", "fanec", EDIT, 0)
    store.file_review(project.id, "ann", review)
    assert not (store.listed("ben") or store.documents(project.id, "ben"))
    assert not store.reviews(project.id, "ben")
    for attempt in (
        lambda: store.open(project.id, "ben"),
        lambda: store.copy(project.id, "ben"),
        lambda: store.delete(project.id, "ben"),
        lambda: store.save(project, project.record.named("Mine"), "ben"),
        lambda: store.save_document(project.id, "ben", "fanec", EDIT, 1),
        lambda: store.file_review(project.id, "ben", review),
        lambda: store.remove_review(project.id, "ben", review.event_id),
    ):
        with pytest.raises(NotFoundError):
            attempt()
    assert store.open(project.id, "ann").record == project.record


def test_copies_and_exports_are_whole_and_deleting_leaves_nothing(create, store, workspace, review):
    project = create(ON_A_UNIT)
    store.save_document(project.id, "ann", "fanec", EDIT, 0)
    for _ in range(2):
        store.file_review(project.id, "ann", review)
    export = json.loads(json.dumps(export_project(project, store, "ann")))
    again, copy = create(export), store.copy(project.id, "ann")
    assert export_project(again, store, "ann") == export
    assert (export["site"]["feature_id"], len(export["reviews"])) == ("SU-1", 1)
    export["plan"]["name"] = "Copy of Cedar Salvage"
    assert export_project(copy, store, "ann") == export
    assert [each.id for each in store.listed("ann")] == [copy.id, again.id, project.id]

    for each in (project, again, copy):
        store.delete(each.id, "ann")
    with open_database(workspace.settings).connect() as connection:
        for table in (project_documents, project_reviews):
            assert connection.scalar(select(func.count()).select_from(table)) == 0


def test_a_bad_file_is_refused_by_its_field(create, store):
    outline = {"name": "x", "kind": "boundary", "geometry": {"type": "Polygon"}}
    for document, named in [
        ({}, "name"),
        (SALE | {"units": [{"acres": -4}]}, "units.0.acres"),
        (SALE | {"herbicides": True}, "herbicides"),
        (SALE | {"location": {"sectors": ["NW-44"]}}, "location"),
        (SALE | {"units": [{"name": "Ridge", "geometry": {"type": "Polygon"}}]}, "Ridge"),
        ({"format": 2, "plan": SALE}, "newer release"),
        ({"format": 1}, "plan"),
        ({"plan": SALE | {"events": {"comment_notice": "soon"}}}, "plan.events.comment_notice"),
        ({"plan": SALE, "site": {"outline": outline}}, "site.outline.geometry"),
        ({"plan": SALE, "documents": {"fanec": {"body": 4}}}, "documents.fanec.body"),
        ({"plan": SALE, "reviews": [{}]}, "reviews.0"),
    ]:
        with pytest.raises(InputError, match=f"^sale.json: .*{named}"):
            create(document)
    assert not store.listed("ann")


def test_a_site_that_is_not_on_this_map_costs_no_facts(create, workspace):
    project = create({"plan": SALE, "site": {"feature_id": "gone-7", "kind": "unit"}})
    briefing = assess(project.record, workspace).briefing
    assert (briefing.result["pathway"], briefing.result["acres"]) == ("CE", 160)
    assert "gone-7" in briefing.content.notices[0]


def test_changes_to_different_facts_are_merged(create, change):
    base = create()
    change(base, {"office.forest": "Willamette", "units.0": None, "temporary_road_miles": None})
    saved = change(base, {"office.newspaper": "The Ledger", "units.1.acres": 70})
    plan = saved.record.plan
    assert plan.office == Office(forest="Willamette", newspaper="The Ledger")
    assert [(unit.name, unit.acres) for unit in plan.units] == [("2", 70)]
    assert (plan.temporary_road_miles, saved.version) == (None, 3)
    assert saved.record.origins["units.0.acres"].source == "form"


def test_a_clash_is_refused_with_both_values_until_one_is_chosen(create, change, store):
    base = create()
    change(base, {"temporary_road_miles": 0.2, "purpose": "Recover value"})
    with pytest.raises(ConflictError, match=r"to 0.2 mi, so yours, 0.9 mi, was not saved"):
        change(base, {"temporary_road_miles": 0.9})
    assert store.open(base.id, "ann").record.plan.temporary_road_miles == 0.2
    plan = change(base, {"temporary_road_miles": 0.9}, insist=True).record.plan
    assert (plan.temporary_road_miles, plan.purpose) == (0.9, "Recover value")


def test_edits_that_cannot_both_hold_are_a_clash(create, change):
    base = create()
    change(base, {"units.0": None})
    with pytest.raises(ConflictError, match="Unit 1"):
        change(base, {"units.0.acres": 90})
    assert len(change(base, {"acres": 200}).record.plan.units) == 1
    with pytest.raises(ConflictError, match="harvest_acres"):
        change(base, {"harvest_acres": 220})


def test_saves_at_the_same_moment_are_all_kept(create, change, store):
    base, names = create(), list(Office.model_fields)
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda name: change(base, {f"office.{name}": name}), names))
    office = store.open(base.id, "ann").record.plan.office
    assert office.model_dump() == {name: name for name in names}


def test_a_document_is_saved_only_over_the_version_it_came_from(create, store):
    project = create()
    store.save_document(project.id, "ann", "fanec", EDIT, 0)
    with pytest.raises(ConflictError):
        store.save_document(project.id, "ann", "fanec", DocumentEdit(body="Other", filled=""), 0)
    saved = store.documents(project.id, "ann")["fanec"]
    assert saved.text("New facts") == EDIT.body
    assert saved.is_outdated("New facts") and not saved.is_outdated(EDIT.filled)


def test_an_unsure_fact_stays_provisional_until_it_is_confirmed(create, store, workspace):
    base = create()
    doubted = base.record.origins | {"temporary_road_miles": Origin(chance=0.5)}
    saved = store.save(base, base.record.model_copy(update={"origins": doubted}), "ann")
    assert assess(saved.record, workspace).briefing.result["provisional"]
    assert "provisional" not in assess(saved.record.confirmed(), workspace).briefing.result


def test_a_linked_chat_reads_before_a_turn_and_saves_after_it(turn, store, change, history):
    conversation = Conversation(domain="nepa")
    turn(conversation, proposed_actions=["salvage_logging"], acres=200, temporary_road_miles=0)
    project = save_as_project(conversation, "Cedar", store, "ann")
    history.save(conversation, "ann", "nepa")
    change(project, {"acres": 300})
    conversation = history.load(conversation.id, "ann")
    with pytest.raises(ConflictError, match="300 ac"):
        check_not_overtaken(["acres"], conversation, store, "ann")

    briefing = turn(conversation, herbicide=False)
    assert briefing.result["acres"] == 300 and "300 ac" in briefing.content.notices[0]
    turn(conversation, "edit_sheet", undo=True)
    assert turn(conversation, "edit_sheet", undo=True).outcome == "failed"
    turn(conversation, commercial=True)
    plan = store.open(project.id, "ann").record.plan
    assert (plan.name, plan.acres, plan.herbicide, plan.commercial) == ("Cedar", 300, None, True)


def test_a_change_made_during_a_turn_is_not_overwritten(create, turn, store, change):
    project = create()
    briefing = turn(
        conversation_on(project),
        temporary_road_miles=0.9,
        meanwhile=lambda: change(project, {"temporary_road_miles": 0.2}),
    )
    assert "was not saved" in briefing.content.notices[0]
    assert store.open(project.id, "ann").record.plan.temporary_road_miles == 0.2


@pytest.mark.parametrize(
    "arguments",
    [{"start_over": True}, {"project_json": json.dumps(SALE)}],
    ids=["start over", "another project"],
)
def test_a_chat_that_moves_on_leaves_the_project_whole(create, turn, store, arguments):
    project = create(ON_A_UNIT)
    conversation = conversation_on(project)
    briefing = turn(conversation, **arguments)
    assert "no longer saved" in briefing.content.notices[0] and not link_of(conversation)
    assert store.open(project.id, "ann").record == project.record


def test_looking_at_another_unit_does_not_move_the_project(create, turn, store):
    project = create(ON_A_UNIT)
    conversation = conversation_on(project)
    assert "SU-2 was not screened" in turn(conversation, sites=["SU-2"]).content.summary
    assert store.open(project.id, "ann").record == project.record
    turn(conversation, "add_units")
    units = store.open(project.id, "ann").record.plan.units
    assert [unit.feature for unit in units] == ["SU-1", "SU-2"]


def test_the_record_holds_every_part_and_the_planners_own_words(create, store, workspace, review):
    project = create(ON_A_UNIT | {"events": {"shpo_received": "2026-11-10"}})
    for kind in ("fanec", "fonsi"):  # The FONSI was edited while the project needed an EA.
        store.save_document(project.id, "ann", kind, EDIT, 0)
    store.file_review(project.id, "ann", review)
    archive = ZipFile(BytesIO(project_archive(project, workspace, store, "ann")))
    assert {name.partition("/")[0] for name in archive.namelist()} == {
        *("contents.txt", "project.json", "screening.docx", "screening.json", "calendar.ics"),
        *("calendar.docx", "worksheet.docx", "forest-plan.docx"),
        *("documents", "boundaries", "reviews"),
    }
    for kind in ("fanec", "fonsi"):
        word = docx.Document(BytesIO(archive.read(f"documents/{kind}.docx")))
        assert word.paragraphs[0].text == "Our own words"
    contents = archive.read("contents.txt").decode()
    assert "facts have changed" in contents and "no longer suits" in contents
    assert create(json.loads(archive.read("project.json"))).record == project.record


def test_a_chat_goes_on_when_its_project_is_deleted(create, turn, store):
    project = create()
    conversation = conversation_on(project)
    store.delete(project.id, "ann")
    briefing = turn(conversation)
    assert briefing.result["pathway"] == "CE" and "deleted" in briefing.content.notices[0]
