import pytest

from core.errors import InputError
from core.nepa.project import Project
from core.sheet import UNDO_STEPS, Edit, Origin, Sheet, Slot
from core.zoning.proposal import Proposal

AREA = Slot("Area", "number", "acre")


def project(acres=420, **origin):
    sheet = Sheet[Project](plan=Project())
    sheet.apply([Edit(field="acres", value=acres, origin=Origin(**origin))])
    return sheet


@pytest.mark.parametrize(
    ("op", "value", "acres"),
    [("set", 100, 100), ("add", 100, 520), ("subtract", 100, 320), ("scale", 0.5, 210)],
)
def test_arithmetic(op, value, acres):
    sheet = project()
    sheet.apply([Edit(op=op, field="acres", value=value)])
    assert sheet.plan.acres == acres


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Edit(op="subtract", field="acres", value=500), "500 cannot be taken from acres"),
        (Edit(op="scale", field="drill_sites", value=2), "no figure for drill sites"),
        (Edit(field="acres", value=-1), "acres"),
        (Edit(field="acers", value=1), "nearest is 'acres'"),
        (Edit(field="units.3.acres", value=1), "no units.3.acres"),
    ],
)
def test_a_bad_edit_names_its_field_and_changes_nothing(edit, message):
    sheet = project()
    with pytest.raises(InputError, match=message):
        sheet.apply([Edit(field="herbicide", value=True), edit])
    assert sheet == project()


def test_a_list_can_be_emptied_and_added_to_in_one_step():
    sheet = project()
    sheet.apply([Edit(field="other_work"), Edit(op="add", field="other_work", value="a pond")])
    assert sheet.plan.other_work == ["a pond"]


def test_undo_takes_back_a_whole_step():
    sheet = project()
    sheet.apply([Edit(op="remove", field="acres"), Edit(field="herbicide", value=True)])
    assert sheet.plan == Project(herbicide=True)
    assert sheet.undo()
    assert sheet == project()
    assert not sheet.undo()


def test_the_first_version_outlasts_the_undo_limit():
    sheet = project()
    for _ in range(2 * UNDO_STEPS):
        sheet.apply([Edit(op="add", field="acres", value=1)])
    assert len(sheet.earlier) <= UNDO_STEPS + 2
    sheet.undo(to_first=True)
    assert sheet.plan.acres == 420


def test_a_sum_is_no_surer_than_its_doubtful_part():
    sheet = project(chance=0.6)
    sheet.apply([Edit(op="add", field="acres", value=10)])
    assert not sheet.origin_of("acres").is_sure(AREA)
    sheet.confirm(["acres"])
    assert sheet.origin_of("acres").is_sure(AREA)


def test_some_facts_wait_for_confirmation_only_when_read_from_words():
    wilderness = Slot("In wilderness", "flag", always_confirm=True)
    assert not Origin(source="message").is_sure(wilderness)
    assert Origin(source="form").is_sure(wilderness)


def test_origins_follow_their_rows_when_one_is_removed():
    sheet = Sheet[Proposal](plan=Proposal())
    for use in ("tavern", "general-office"):
        sheet.apply([Edit(op="add", field="uses", value={"use": use}, origin=Origin(words=use))])
    sheet.apply([Edit(op="remove", field="uses.0")])
    assert sheet.origins == {"uses.0.use": Origin(words="general-office")}
