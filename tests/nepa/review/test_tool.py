import json

import pytest

from core.agent.loop import Agent
from core.agent.tools.review import review_request
from core.nepa.review.report import opening_entry
from core.nepa.review.results import Review
from tests.servers.gemini import GeminiServer, error, say

QUESTION = "Does this adequately address watershed protection requirements?"
PARAGRAPH = "The project would salvage timber on 40 acres of the national forest."


def point(briefing, name):
    return next(each for each in briefing.result["findings"] if each["requirement"] == name)


def test_the_question_is_answered_first_with_its_authorities(submit, sample):
    briefing = submit(sample, QUESTION)
    assert briefing.content.summary.startswith("No")
    cited = {each.id for each in briefing.proof_layer.citations}
    assert {"33 U.S.C. 1323", "FSM 2520", "FSM 2530", "FSM 2550", "16 U.S.C. 1604(i)"} <= cited
    assert "pre-screen" in briefing.content.notices[0]
    result = briefing.result
    assert all(each["evidence"] in sample for each in result["findings"] + result["cited"])
    assert [each["value"] for each in result["contradictions"][0]["values"]] == [
        "420 acres",
        "465 acres",
    ]


@pytest.mark.parametrize(
    ("words", "status", "history"),
    [
        ("This EA follows 36 CFR 220.7.", "removed", False),
        ("Dead trees would be removed under 36 CFR 220.6(e)(13).", "removed", False),
        ("Snags were removed in 2024 as 36 CFR 220.6(e)(13) allows.", "removed", False),
        ("The former mill site is analyzed under 40 CFR 1501.5.", "removed", False),
        ("The former 36 CFR 220.7 asked for more.", "removed", True),
        ("40 CFR 1508.7 was removed in April 2025.", "removed", True),
        ("Past work used 40 CFR 1508.7. That rule has been rescinded.", "removed", True),
        ("See 36 CFR 218.99.", "unverified", False),
        ("See 16 U.S.C. 1604(i).", "in_force", False),
    ],
)
def test_citations_with_nothing_imported(submit, words, status, history):
    [cited] = submit(f"{PARAGRAPH} {words}").result["cited"]
    assert (cited["status"], cited["as_history"]) == (status, history)


def test_follow_ups_and_a_second_version(submit, sample):
    assert submit.say("Can you review my draft?").result["missing"] == ["draft"]
    submit(sample)
    assert "has not been initiated" in submit.say("What about listed species?").content.detail
    assert "36 CFR 220.7(b) has been removed" in submit.say("Any bad citations?").content.summary
    assert "Woodpeckers" in submit.say("What does my draft say about woodpeckers?").content.detail
    assert "findings" not in submit.say("How long can an EA be?").result
    changes = submit(sample.replace("465", "420").replace("36 CFR 220.7(b)", "7 CFR 1b.5")).result[
        "changes"
    ]
    assert changes["fixed"] == [
        "Citation of 36 CFR 220.7(b)",
        "Two values for salvage (acres)",
    ]
    assert "Watershed and water quality" in changes["remaining"]
    assert submit(PARAGRAPH).result["changes"] is None


def test_a_question_about_figures_opens_a_defect_of_figures(submit, sample):
    review = Review.model_validate(submit(sample).result)
    kinds = [defect.kind for defect in review.defects]
    assert kinds == ["short_period", "table_total", "figure_conflict"]
    assert opening_entry(review, "Do the figures agree?") == "defect_1"


def test_a_topic_with_a_defect_is_not_passed(submit, sample):
    cutting = (
        "Crews would cut trees on 90 acres inside the Bald Knob Roadless Area, which would be "
    )
    briefing = submit(f"{sample}\n\n{cutting}noticeable for ten years.", "Is roadless addressed?")
    assert "but with 1 defect" in briefing.content.summary
    assert briefing.proof_layer.citations[0].id == "66 FR 3244"


def test_a_draft_pasted_into_the_chat(submit, sample):
    text = sample[sample.index("### Watershed") : sample.index("### Soils")]
    assert point(submit.say(f"{QUESTION}\n{text}"), "watershed")["status"] == "partial"


def test_what_the_site_overlaps_and_the_draft_ignores(submit, sample):
    submit.conversation.feature_id = "cedar-creek-2022"
    briefing = submit(sample)
    assert point(briefing, "map_roadless_areas")["status"] == "missing"
    assert point(briefing, "map_streams")["status"] == "addressed"
    denied = submit(f"{sample}\nThere is no roadless area here.")
    assert "says there is none" in point(denied, "map_roadless_areas")["explanation"]


@pytest.fixture
def with_gemini(fresh, sample, monkeypatch):
    def review(*script, text=sample):
        with GeminiServer(lambda _: script[0]) as server:
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            agent = Agent(fresh)
            message, call = review_request(text, "draft.md", None)
            return agent.ask(agent.start("nepa"), message, call=call), server.requests

    return review


def test_the_model_must_quote_the_draft(with_gemini):
    opinions = [
        ("soils", "partial", "Transects found 5 percent of the tractor ground"),
        ("watershed", "addressed", "Sediment would fall by half within three years."),
        ("certifications", "addressed", "Page-limit and deadline statements to be added"),
    ]
    keys = ("requirement", "status", "evidence")
    reply = {"opinions": [dict(zip(keys, each, strict=True)) for each in opinions]}
    briefing, [request] = with_gemini(say(json.dumps(reply)))
    judged = {
        n: (point(briefing, n)["status"], point(briefing, n)["judged_by"]) for n, *_ in opinions
    }
    assert judged == {
        "soils": ("partial", "model"),
        "watershed": ("partial", "rules"),
        "certifications": ("missing", "rules"),
    }
    assert "set aside" in briefing.content.notices[-1]
    assert "Ember Creek" in json.dumps(request.contents)
    assert "Ember Creek" not in json.dumps(request.body["systemInstruction"])


def test_a_claim_from_the_model_counts_only_with_the_drafts_own_words(with_gemini, sample):
    text = f"{sample}\n\nThe camp has 58 campsites.\n\nThe well serves all 64 units of the camp."
    claims = [
        ("camp", "58 campsites", "The camp has 58 campsites."),
        ("camp", "64 units", "The well serves all 64 units"),
        ("camp", "70 campsites", "The camp would have 70 campsites."),
        ("roads", "9 miles", "The camp has 58 campsites."),
    ]
    reply = [dict(zip(("subject", "value", "quote"), each, strict=True)) for each in claims]
    briefing, _ = with_gemini(say(json.dumps({"opinions": [], "claims": reply})), text=text)
    [paired] = [each for each in briefing.result["defects"] if "Gemini" in each["explanation"]]
    assert paired["quotes"] == [claims[0][2], "The well serves all 64 units of the camp."]
    assert paired["confidence"] is None
    assert "Set aside 2 claims" in briefing.content.notices[-1]


def test_the_rules_stand_when_the_model_fails(with_gemini):
    briefing, _ = with_gemini(error(400, "INVALID_ARGUMENT", "No."))
    assert point(briefing, "watershed")["status"] == "partial"
    assert "built-in check" in briefing.content.notices[-1]
