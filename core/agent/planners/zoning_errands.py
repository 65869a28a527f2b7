"""Turning a settled intent into tool calls, and their findings into one answer."""

from dataclasses import dataclass
from typing import Any

from ...briefing import Finding, ToolCall
from ...zoning.comparing import agree, side_by_side
from ...zoning.datafiles import read_toml
from ...zoning.districts import District, all_districts
from ...zoning.overlays import on_site
from ...zoning.site import Site
from ...zoning.uses import use_named
from ...zoning.wording.intent import OUTBUILDINGS, doubt
from ...zoning.wording.naming import DRIVE_THROUGH
from ...zoning.wording.reading import Reading, building_for
from ...zoning.wording.sizes import COUNTS, Fields
from ..planner import Plan
from ..tool import Context
from ..tools.zoning_cards import say, which_use
from .zoning_asking import sureness, without_repeating
from .zoning_notes import Notes

SIZES = ("floor_area", *COUNTS, "office_area", "retail_area", "car_spaces")
LOT_SIZES = ("lot_area", "lot_width")
BUSINESS_VERBS = {"open", "opening", "start", "starting", "run", "running", "operate"}
GOOD_MATCH = 0.6  # a passage this relevant is worth showing beside a table
Cases = list[tuple[str, Fields]]


@dataclass
class Errand:
    context: Context
    reading: Reading
    notes: Notes
    site: Site | None
    is_new: bool  # the message asks a question of its own

    def run(self) -> Plan:
        intent = self.notes.intent
        if intent == "text":
            return (yield from self._text())
        if intent == "extra":
            return (yield from self._extra())
        if intent == "overlay":
            finding = yield from self._call("check_overlays", layer=self.notes.overlay)
        elif intent == "report":
            finding = yield from self._in_each_district("site_report", {})
        elif intent in ("parking", "bicycle"):
            finding = yield from self._parking()
        elif intent == "dimension":
            finding = yield from self._dimension()
        elif intent in ("use", "where"):
            finding = yield from self._use()
        elif self.notes.sizes and not self._districts() and not self.reading.address:
            finding = Finding.asking("What will the space be used for?", "use")
        else:
            finding = yield from self._in_each_district("query_zoning_at_point", {})
        if finding.outcome == "answered":
            finding.relevance = sureness(self.reading, is_located=bool(self.notes.districts))
        if self.is_new and doubt(self.reading) and intent in ("use", "dimension"):
            finding = yield from self._weigh_against_the_text(finding)
        return without_repeating(finding, self.notes)

    def _call(self, name: str, **arguments: Any) -> Plan:
        [finding] = yield [_tool_call(name, arguments)]
        return finding

    def _each(self, name: str, cases: Cases, lead: str = "") -> Plan:
        findings = yield [_tool_call(name, arguments) for _, arguments in cases]
        if unsettled := next((f for f in findings if f.outcome in ("needs_input", "failed")), None):
            return unsettled
        merged = side_by_side([(c[0], f) for c, f in zip(cases, findings, strict=True)], lead)
        if len(cases) > 1 and not agree(findings):
            merged.specificity, merged.result["differs"] = 1 / len(cases), True
        return merged

    def _by_district(self, arguments: Fields, label: str = "") -> Cases:
        return [(label, arguments | {"district": code}) for code in self.notes.districts or [None]]

    def _in_each_district(self, name: str, arguments: Fields) -> Plan:
        return (yield from self._each(name, self._by_district(arguments)))

    def _for_each_use(self, name: str, arguments: Fields) -> Plan:
        """An ambiguous name is a question only where the choice would change the answer."""
        notes = self.notes
        uses = [use for choices in notes.uses for use in choices][:6]
        if unlisted := self._unlisted_name():
            uses = [unlisted]
        cases = [
            case for use in uses or [""] for case in self._by_district(arguments | {"use": use})
        ]
        finding = yield from self._each(name, cases)
        if unlisted and (choices := finding.result.get("choices")):
            notes.uses, notes.name = [choices], unlisted
        elif len(notes.uses) == 1 and len(uses) > 1:
            settled = finding.outcome == "answered" and not finding.result.get("differs")
            if not settled and "use" not in notes.asked and self._districts():
                return which_use(notes.name, uses)
            if finding.outcome == "answered":
                finding.summary = f"“{notes.name}” could be any of these. {finding.summary}"
        return finding

    def _unlisted_name(self) -> str:
        """Words that stand where a use should, such as "axe sharpening shop"."""
        message, subjects = self.reading.message, self.reading.subjects
        if subjects:
            subject = subjects[0]
            is_vague = subject.general and subject.typed in ("shop", "house", "home")
            start = subject.start
            while is_vague and start - 1 in message.unexplained:
                start -= 1
            is_kind = start < subject.start and not self._is_only_described(start, subject.start)
            return message.text(start, subject.end)[-200:] if is_kind else ""
        if self.notes.uses and self.notes.waiting != ["use"]:
            return ""
        if self.reading.says("unsure"):
            return ""
        return " ".join(message.words[place].typed for place in message.unexplained[-3:])[:200]

    def _is_only_described(self, start: int, end: int) -> bool:
        """A "cozy house" is a house. Before "shop" a word names the trade."""
        return self.reading.message.words[end].form != "shop" or start == end

    def _use(self) -> Plan:
        notes = self.notes
        if not notes.uses and not self._unlisted_name():
            return Finding.asking("Which use do you have in mind?", "use")
        if notes.intent == "where":
            uses = [self._unlisted_name()] if self._unlisted_name() else notes.uses[0]
            if len(uses) > 1 and "use" not in notes.asked:
                return which_use(notes.name, uses)
            return (yield from self._each("where_allowed", [("", {"use": use}) for use in uses]))
        has_window = self.reading.message.affirmed("modifier", "drive_through")
        if has_window and notes.uses and "drive-through" not in notes.uses[0][0]:
            return (yield from self._with_a_drive_through(notes.uses[0][0]))
        return (yield from self._for_each_use("check_use", {}))

    def _with_a_drive_through(self, use: str) -> Plan:
        """A bank's window is a use of its own, and the stricter of the two decides."""
        district = next(iter(self.notes.districts), None)
        uses = (DRIVE_THROUGH, use)
        findings = yield [_tool_call("check_use", {"use": u, "district": district}) for u in uses]
        if any("use_status" not in finding.result for finding in findings):
            return findings[0]
        order = ("prohibited", "special", "limited", "permitted")
        strict, other = sorted(findings, key=lambda each: order.index(each.result["use_status"]))
        strict.detail = f"{other.summary.removeprefix('Yes. ')}\n\n{strict.detail}"
        strict.references += other.references[:1]
        return strict

    def _parking(self) -> Plan:
        notes = self.notes
        held = [size for size in SIZES if size in notes.sizes]
        bare = self._bare_number()
        if (
            bare
            and not self.is_new
            and (wanted := [w for w in notes.waiting if w in SIZES] or held)
        ):
            notes.sizes[wanted[0]], bare = bare, None
        focus = "bicycle" if notes.intent == "bicycle" else "car"
        rest = {"focus": focus, "other_uses": notes.other_uses, **notes.credits}
        finding = yield from self._for_each_use("calculate_parking", rest | notes.sizes)
        missing = finding.result.get("missing", [])
        if bare and missing and missing[0] in SIZES and (missing[0] != "floor_area" or bare >= 100):
            notes.sizes[missing[0]] = bare
            finding = yield from self._for_each_use("calculate_parking", rest | notes.sizes)
        elif missing in (["address"], ["district"]) and not notes.uses:
            missing.append("use")
        return finding

    def _dimension(self) -> Plan:
        notes = self.notes
        if (bare := self._bare_number()) and notes.waiting and notes.waiting[0] in LOT_SIZES:
            notes.lot[notes.waiting[0]] = bare
        elif notes.waiting[:1] == ["lot_area"] and "floor_area" in notes.sizes and not self.is_new:
            notes.lot.setdefault("lot_area", notes.sizes.pop("floor_area"))
        asked = notes.lot | notes.dimension
        edge, measure = asked.pop("edge", None), asked.get("measure", "all")
        if edge and (measure.endswith(("setback", "setbacks")) or measure == "all"):
            asked["measure"] = edge
        if "building" not in asked and notes.uses:
            asked["building"] = building_for(notes.uses[0][0])
        if notes.uses[:1] == [["permanent-supportive-housing"]] and measure == "lot_area_per_unit":
            asked["measure"] = "lot_area_per_supportive_unit"
        if not self._districts() and asked.get("building", "").startswith(("adu", *OUTBUILDINGS)):
            if not self.site:
                return (yield from self._search())
        finding = yield from self._in_each_district("look_up_dimensions", asked)
        if finding.result.get("missing") == ["corner_lot"] and "corner_lot" in notes.asked:
            both = [("Interior lot", False), ("Corner lot", True)]
            cases = [
                c
                for label, on in both
                for c in self._by_district(asked | {"corner_lot": on}, label)
            ]
            finding = yield from self._each("look_up_dimensions", cases)
        return finding

    def _text(self) -> Plan:
        reading, message = self.reading, self.reading.message
        could_be_a_use = (
            not reading.subjects
            and not message.affirmed("topic")
            and not message.find("building")
            and 0 < len(message.unexplained) < 4
            and reading.asks("permission", "where")
        )
        is_business = any(word.form in BUSINESS_VERBS for word in message.words)
        if not (could_be_a_use and is_business):
            found = yield from self._search()
            if found.outcome == "answered" or not (could_be_a_use and reading.districts):
                return found
        self.notes.intent, self.notes.uses = "where" if reading.asks("where") else "use", []
        return (yield from self._use())

    def _search(self) -> Plan:
        reading, notes, turns = self.reading, self.notes, self.context.conversation.turns
        query = reading.text.replace(reading.address, "my lot") if reading.address else reading.text
        about = ""
        if not self.is_new and not (reading.message.unexplained or reading.message.find("topic")):
            about, query = "", f"{notes.question} {query}"[-4000:]
        elif turns and notes.carries_on(reading) and _leans_on_the_last(reading):
            about = notes.question if not self.is_new else turns[-1].question
        finding = yield from self._call(
            "query_rag", query=query, about=about, prefer=self._prefer()
        )
        districts = self._districts()
        if districts:
            finding.result.setdefault("district", districts[0].code)
        if self.site and (not notes.districts or not self.site.districts):
            return on_site(finding, self.site, explain=False)
        return finding

    def _weigh_against_the_text(self, tabled: Finding) -> Plan:
        """Some of the question's words fit no table, so see whether a passage fits them better."""
        if tabled.outcome == "needs_input" and self._districts():
            return tabled
        found = yield from self._search()
        relevant = [each for each in found.references if each.relevance >= GOOD_MATCH]
        if found.outcome != "answered" or not relevant:
            return tabled
        proposed = any(subject.role == "proposes" for subject in self.reading.subjects)
        is_sure = self.reading.districts or (proposed and doubt(self.reading) < 3)
        if not is_sure and (tabled.outcome != "answered" or doubt(self.reading) > 1):
            found.suggested_actions.append(say("Check my own lot", "What about here?"))
            return found
        cited = {reference.id for reference in tabled.references}
        tabled.references[3:3] = [each for each in relevant if each.id not in cited][:2]
        return tabled

    def _extra(self) -> Plan:
        """An add-on such as outdoor seating, answered in the light of the project so far."""
        notes, library = self.notes, self.context.library
        extra = read_toml("wording/answers.toml")["extra"]["outdoor_seating"]
        cited = [reference for each in extra["citations"] if (reference := library.reference(each))]
        finding = Finding(summary="", relevance=sureness(self.reading, is_located=True))
        if notes.uses and self._districts():
            notes.intent = "parking"
            parked = yield from self._parking()
            finding = parked if parked.outcome == "answered" else finding
        if not finding.summary and self.site and not notes.districts:
            finding = on_site(finding, self.site)
        finding.summary = f"{extra['summary']} {finding.summary}".strip()
        finding.detail = f"{extra['detail']}\n\n{finding.detail}".strip()
        finding.references = cited + [each for each in finding.references if each not in cited]
        return finding

    def _districts(self) -> list[District]:
        typed = [district for code in self.notes.districts if (district := District.parse(code))]
        return typed or [district for district, _ in (self.site.districts if self.site else [])]

    def _prefer(self) -> list[str]:
        """The citations that govern the district, or failing that the family the words suggest."""
        reading, districts = self.reading, self._districts()
        family = reading.family if not reading.districts else None
        if not districts and not family and reading.subjects:
            at_home = use_named(reading.subjects[0].choices[0]).group == "Residential"
            family = "residential" if at_home else None
        if family:
            districts = [next(each for each in all_districts() if each.family == family)]
        # Subchapters 5 to 8 each govern one family; later ones hold a district to a section.
        return list(
            dict.fromkeys(
                d.citation[:5]
                if d.family in ("residential", "commercial", "downtown", "industrial")
                else "-".join(d.citation.split("-")[:2])
                for d in districts
            )
        )

    def _bare_number(self) -> float | None:
        return next((q.value for q in reversed(self.reading.quantities) if not q.unit), None)


def _tool_call(name: str, arguments: Fields) -> ToolCall:
    given = {key: value for key, value in arguments.items() if value not in (None, "", [])}
    return ToolCall(name=name, arguments=given)


def _leans_on_the_last(reading: Reading) -> bool:
    forms = {word.form for word in reading.message.words}
    return reading.says("follow_up") or bool(forms & {"it", "that", "they", "them", "and"})
