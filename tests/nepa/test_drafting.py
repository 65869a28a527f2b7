from io import BytesIO

import docx
import pytest

from core.errors import ServiceError
from core.exports.word import markdown_to_docx
from core.nepa.documents.drafting import write_draft
from core.nepa.project import Project
from core.nepa.screening.pathway import screen
from core.nepa.site import site_of

HOSTILE = "![x](http://example.test) <b>|{{ 7 * 7 }}\n# Heading"


@pytest.fixture
def drafted(fresh):
    def run(kind, model=None, site="SU-2", **facts):
        atlas = fresh.atlas("nepa")
        facts = {"acres": 200, "temporary_road_miles": 0.4} | facts
        project = Project(proposed_actions=["salvage_logging"], **facts)
        place = site and site_of([atlas.feature(site)])
        return write_draft(kind, screen(project, place, atlas), fresh.library, model)

    return run


class Model:
    def __init__(self, reply):
        self.reply = reply

    def write(self, instructions, evidence):
        self.evidence = evidence
        if isinstance(self.reply, Exception):
            raise self.reply
        return self.reply


@pytest.mark.parametrize(
    "kind",
    ["purpose_and_need", "compliance_summary", "ea_outline", "fanec", "biological_assessment"],
)
def test_a_draft_holds_the_facts_and_keeps_outside_text_as_text(drafted, kind):
    finding = drafted(kind, upstream_context={"salvage_value": 1_800_000, "note": HOSTILE})
    body = finding.attachments[0].body
    assert finding.type == "status_update"
    assert "on 200 acres at Salvage unit SU-2" in body
    assert "**[To complete: ranger district]**" in body
    document = docx.Document(BytesIO(markdown_to_docx(body)))
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    assert {"1,800,000", " ".join(HOSTILE.split())} <= set(cells)


def test_the_officials_findings_are_blanks(drafted):
    body = drafted("fanec").attachments[0].body
    assert body.split("## 5. Finding")[1].strip().startswith("**[To complete:")
    assert "7 CFR 1b.4(d)(36)" in body
    assert "unverified" in body
    assessment = drafted("biological_assessment").attachments[0].body
    assert "| Northern spotted owl | **[To complete:" in assessment


def test_unknown_facts_are_blanks(drafted):
    body = drafted("compliance_summary", site=None, acres=None).attachments[0].body
    assert "salvage logging and temporary road construction at **[To complete: location]**" in body
    assert "[To complete: level of review" in body


def test_no_finding_is_drafted_for_work_that_no_exclusion_covers(drafted):
    refused = drafted("fanec", acres=300)
    assert not refused.attachments
    assert "50 acres over" in refused.summary
    assert drafted("fanec", temporary_road_miles=None).outcome == "needs_input"


def test_a_models_prose_is_labelled_and_sees_the_upstream_context(drafted):
    model = Model(("The unit burned <hot>.", ["a figure was not in the evidence"]))
    finding = drafted("purpose_and_need", model, upstream_context={"burn_severity": "HIGH"})
    assert r"*Model-written:* The unit burned \<hot\>." in finding.attachments[0].body
    assert "Burn severity: HIGH" in model.evidence.detail
    assert "withheld 1" in finding.notices[-1]


@pytest.mark.parametrize("reply", [ServiceError("Gemini is over its quota."), ("", ["no"])])
def test_the_template_stands_in_for_a_model_that_fails(drafted, reply):
    finding = drafted("purpose_and_need", Model(reply))
    assert "The Forest Service proposes" in finding.attachments[0].body
    assert "template" in finding.notices[-1]
