import pytest

from core.nepa.review import checking
from core.nepa.review.draft import parse
from core.nepa.review.draft_files import read_draft

BODY = "\n\n## Purpose and Need\n\nThe stand is dense.\n\n## Effects\n\nThinning would open it."


def reviewed(workspace, text, kind=None):
    return checking.review(parse(text, kind=kind), ("", ""), workspace.library)[0]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"Environmental Assessment and Finding of No Significant Impact{BODY}", "EA"),
        ("Finding of No Significant Impact\nfor the Ash Creek Environmental Assessment", "FONSI"),
        ("Decision Notice and Finding of No Significant Impact", "decision"),
        ("Record of Decision\nAsh Creek Final Environmental Impact Statement", "decision"),
        (f"Draft Environmental Impact Statement{BODY}", "EIS"),
        ("Decision Memo\nAsh Creek Salvage", "CE"),
        (f"Ash Creek Environmental Assessment\nHydrology Report{BODY}", "other"),
        ("Ash Creek\n\nI have decided to approve the permit.", "decision"),
        ("Environmental Assessments\n\n" + "The official shall prepare one. " * 12, "other"),
    ],
)
def test_the_kind(text, kind):
    assert parse(text).kind == kind


def test_each_kind_has_its_own_checklist_and_the_user_may_correct_it(fresh, sample):
    judged = {
        kind: {point.requirement for point in reviewed(fresh, sample, kind).findings}
        for kind in ("EA", "CE", "FONSI", "decision", "other")
    }
    assert "no_action" in judged["EA"] - judged["CE"]
    assert "extraordinary_circumstances" in judged["CE"] - judged["EA"]
    assert judged["FONSI"] == {"fonsi"}
    assert "objections" in judged["decision"]
    assert judged["other"] == set()


def test_a_table_keeps_its_columns():
    [table] = parse("Table 2. Roads\n\n| Road | Miles | Cost |\n|-|-|-|\n| Total | | $9 |").tables
    assert (table.name, table.header.cells) == ("Table 2", ("Road", "Miles", "Cost"))
    assert table.rows[0].cells == ("Total", "", "$9")


def test_it_says_what_was_not_checked_and_gives_no_clean_bill(submit):
    briefing = submit("Hydrology Report\n\nThe national forest would salvage timber by the creek.")
    assert "still needs a reader" in briefing.content.summary
    unchecked = "; ".join(briefing.result["coverage"]["not_checked"])
    assert "no table with a total" in unchecked
    assert "no site is chosen" in unchecked


@pytest.fixture
def real(shared, fresh):
    def review(name):
        path = shared / "nepa" / "documents" / name
        return reviewed(fresh, read_draft(path.read_bytes(), name))

    return review


def test_another_agencys_ea(real):
    review = real("blm_coldfoot_ea.txt")
    found = {point.requirement: point for point in review.findings}
    assert review.draft.agency == "Bureau of Land Management"
    assert found["wetlands_floodplains"].evidence.startswith("No wetlands are present")
    assert found["consulted"].is_gap
    assert found["certifications"].status == found["forest_plan"].status == "not_applicable"
    assert not any("7 CFR" in each for p in review.findings for each in p.authority)
    assert [each.title for each in review.defects] == ["Two identification numbers"]


def test_a_decision_record_is_no_ea(real):
    review = real("blm_coldfoot_decision_record.txt")
    assert (review.draft.kind, review.faults) == ("decision", [])


def test_a_fishery_eis_passes_nothing_on_an_unrelated_sentence(real):
    found = {p.requirement: p for p in real("noaa_groundfish_feis_2003.pdf").findings}
    assert found["soils"].status == "not_applicable"
    assert found["proposed_action"].status == "addressed"
    assert found["listed_species"].place.startswith("6.1")
    assert found["unavoidable_effects"].place.startswith("4.7.8")
    assert found["historic_properties"].place.startswith("4.7.5")
