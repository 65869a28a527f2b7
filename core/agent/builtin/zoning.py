"""The built-in planner's part for Milwaukee zoning."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from ...briefing import Finding, ToolCall
from ...law.words import term_set
from ...reader.changes import GUESS, Changes
from ...reader.labels import labels_of
from ...reader.reading import LIKELY, Reading, read
from ...sheet import Sheet
from ...text.tokens import Span
from ...zoning.datafiles import read_toml
from ...zoning.dimensions.outbuildings import OUTBUILDINGS
from ...zoning.edits import FIELDS, KINDS, OF_THE_PLAN, PAIRS, Background, edit_proposal
from ...zoning.edits.fittings import FITTING_FIGURES, edit_fittings, fitting_named
from ...zoning.overlays import on_site
from ...zoning.plan import Plan as Proposed
from ...zoning.proposal import Proposal
from ...zoning.requests import Measure
from ...zoning.site import site_of
from ...zoning.uses.conditions import standards_for
from ...zoning.uses.names import belongs_at_home
from ...zoning.uses.table import use_named
from ..merging import changed, in_order, paragraphs, unique
from ..planner import Plan
from ..tool import Context
from ..tools.zoning.cards import unlisted_use
from ..tools.zoning.inquiry import Inquiry
from ..tools.zoning.notes import ProposalNotes
from .advisor import LAW, Advisor, Ask, Detour, call, run
from .zoning_sites import FAMILIES, SiteMentions

TOOLS = {
    "use": call("check_use"),
    "where": call("where_allowed"),
    "parking": call("calculate_parking"),
    "bicycle": call("calculate_parking", focus="bicycle"),
    "report": call("site_report"),
    "zoning": call("query_zoning_at_point"),
    "check": call("check_proposal"),
    "approvals": call("check_proposal", focus="approvals"),
    "memo": call("write_memo"),
    "split": call("split_lot"),
    "districts": call("districts_for_plan"),
    "lots": call("find_lots"),
    "overlays": call("check_overlays"),
}
OF_A_USE = ("use", "where", "lots", "parking", "bicycle")
OF_A_PLAN = ("check", "approvals", "memo")
LAYERS = (
    "tax_incremental_districts",
    "historic_districts",
    "floodplains",
    "business_improvement_districts",
    "opportunity_zones",
)
# The answer to each key holds the answers to its values.
COVERS = {
    "parking": ("bicycle",),
    "report": ("zoning",),
    "check": ("all", "use"),
    "approvals": ("check",),
    "memo": ("check", "approvals"),
    "outdoor_seating": ("parking",),
}
NOTHING_FOUND = "No provision was found on that point, so here is what the code asks of the use."
FLOODPLAIN_RULES = "295-11"
POINTER_RELEVANCE = 0.7
MOST_PREFERRED = 12
PARTICULAR_WORDS = 2


class ZoningAdvisor(Advisor[ProposalNotes]):
    INTRODUCTION = (
        "Ask what a Milwaukee lot or district allows: uses, parking, setbacks, height or any other "
        "zoning rule. Click a parcel, or type an address or a district such as RT4."
    )
    ALIKE = tuple(each for each in get_args(Measure) if each in labels_of("zoning").intents)

    def __init__(self, context: Context, reading: Reading, places: Sequence[Span]) -> None:
        super().__init__(context, reading, places)
        self.notes = ProposalNotes.on_site(context)
        lot = self.notes.proposal.site
        self.mentions = SiteMentions(reading, self.places, bool(lot.feature or lot.district))
        self.claims_a_credit = self.edited_a_fitting = False

    def distinct(self, asks: list[Ask]) -> list[Ask]:
        asks = [replace(ask, label=self._meaning(ask.label)) for ask in asks]
        covered = {label for ask in asks for label in COVERS.get(ask.label, ())}
        kept = {
            (a.label, a.text if a.label == LAW else ""): a for a in asks if a.label not in covered
        }
        return list(kept.values())

    def _meaning(self, label: str) -> str:
        """Whether a fence or a shed is allowed is not in the table of uses."""
        reading = self.reading
        is_of_the_thing = self.notes.look_up and self.notes.thing and reading.asks("refers")
        if is_of_the_thing and not (reading.names or reading.places):
            return LAW
        plan = self.notes.proposal
        is_of_a_fitting = (plan.signs or plan.fences) and not (
            Proposed(plan).is_drawn or reading.names or reading.places
        )
        if is_of_a_fitting and label not in (*TOOLS, *LAYERS, LAW, *_pointers()):
            return "check"  # "and in the back yard?" is no question of the house's setback
        if label == "where" and (
            self._proposed()
            or (Proposed(self.notes.proposal).is_drawn and not reading.meant("use"))
        ):
            return "districts"
        is_sized_only = reading.meant(*OUTBUILDINGS) and self._proposed() == {"building.footprint"}
        if label == "use" and self._proposed() and not is_sized_only:
            return "check"
        if label in OF_A_PLAN and not self._has_a_plan():
            return LAW if reading.meant("thing") or label == "approvals" else label
        if label != "use" or reading.meant("use"):
            return label
        if reading.meant(*OUTBUILDINGS):
            return "floor_area" if reading.measuring("footprint", "floor_area") else "all"
        return LAW if reading.meant("thing") else label

    def _proposed(self) -> set[str]:
        """Where the message's figures for a building, its parking, a sign or a fence would go."""
        places = FIELDS | PAIRS | {label: rows for label, (rows, _) in FITTING_FIGURES.items()}
        fields = {places.get(figure.label, "") for figure in self.reading.figures}
        return {field for field in fields if field.startswith(OF_THE_PLAN)}

    def _has_a_plan(self) -> bool:
        plan, named = self.notes.proposal, self.reading.meant("use", *KINDS)
        is_held = (plan.uses or Proposed(plan).has_figures) and not self.reading.meant("thing")
        return bool(self._proposed() or named or is_held)

    def restart(self, *, on_the_site: bool) -> None:
        kept = Proposal(site=self.notes.proposal.site) if on_the_site else Proposal()
        ProposalNotes(visited=self.notes.visited, sheet=Sheet[Proposal](plan=kept)).keep(
            self.context.conversation
        )
        self.notes, asked = ProposalNotes.on_site(self.context), self.notes.questions
        self.notes.questions = asked if on_the_site else []

    def after_undo(self) -> None:
        self.context.conversation.feature_id = self.notes.proposal.site.feature

    def find_site(self, asks: Sequence[Ask]) -> Detour:
        mentions, notes = self.mentions, self.notes
        is_checking = any(a.label in OF_A_PLAN for a in asks) or (
            not asks and TOOLS["check"] in notes.questions
        )
        if is_checking:
            mentions.compare_addresses(has_a_parcel=bool(notes.proposal.site.feature))
        self.chance *= mentions.chance * (GUESS if mentions.spots[1:] else 1)
        self.used += [name for _, name in mentions.spots[:1]] + mentions.towns
        if refusal := mentions.refusal():
            self.used += [name for _, name in mentions.codes]
            return refusal
        if mentions.towns:
            self.notices.append(
                f"This is Milwaukee’s code. It does not apply in {mentions.towns[0].text}."
            )
            self.chance *= GUESS
        if look_up := mentions.look_up():
            notes.keep(self.context.conversation)
            [found] = yield [look_up]
            self.notes, self.has_moved = ProposalNotes.on_site(self.context), True
            self.notices += found.notices if found.outcome == "answered" else []
            return None if found.outcome == "answered" else found
        if (
            notes.visited
            and not mentions.codes
            and self.reading.asks("first_site", "previous_site")
        ):
            is_first = self.reading.chance_of("first_site") > self.reading.chance_of(
                "previous_site"
            )
            notes.move_to(notes.visited[0 if is_first else -1])
            self.after_undo()
            self.chance *= self.reading.chance_of("first_site", "previous_site")
            self.has_moved = True
        return None

    def edit(self, changes: Changes[Proposal], asks: Sequence[Ask]) -> Finding | None:
        reading, notes, mentions = self.reading, self.notes, self.mentions
        parcel = site_of(self.context.feature, self.context.atlas)
        mapped = [district.code for district, _ in parcel.districts] if parcel else []
        lot = notes.proposal.site
        if mapped and not mentions.codes and (mentions.spots or reading.meant("here")):
            for field in ("district", "compared_with", "family"):
                if getattr(lot, field):
                    changes.put(f"site.{field}", None)
        elif mentions.codes and lot.district and not parcel:
            notes.leave()
        mentions.edit(changes, mapped)
        if things := reading.meant("thing"):
            notes.thing = things[0].text
        is_on_law = all(a.label in (LAW, "alcohol") for a in asks) and bool(asks)
        is_on_law |= not (asks or reading.meant("use") or reading.named("drive_through")) and bool(
            notes.look_up
        )
        if is_on_law and (notes.proposal.uses or not asks):
            if asks or notes.thing:
                edit_fittings(changes, reading.figures, bool(asks), ())
            return None  # a question on the side is no change of plan
        turns = self.context.conversation.turns
        background = Background(
            is_question=bool(asks),
            needs_a_use=any(ask.label in OF_A_USE for ask in asks),
            names_a_site=mentions.are_any,
            follows_a_detour=bool(notes.look_up),
            waiting=notes.waiting,
            shown=[fact.field for turn in turns[-1:] for fact in turn.briefing.content.understood],
            mapped_area=parcel.lot.get("lot_area") if parcel else None,
            about_the_lot=any(
                each.name in ("look_up_dimensions", "site_report")
                for each in list(filter(None, map(self.call_for, asks))) or notes.questions
            ),
        )
        unlisted = edit_proposal(changes, background, self.context.library.embedder)
        self.claims_a_credit = any(edit.field.startswith("credits.") for edit in changes.edits)
        self.edited_a_fitting = any(e.field.startswith(("signs", "fences")) for e in changes.edits)
        if unlisted and (background.needs_a_use or not asks):
            return unlisted_use(unlisted.name.text, unlisted.match.others, changes.plan)
        return None

    def call_for(self, ask: Ask) -> ToolCall | None:
        if ask.label == LAW or ask.label in _pointers():
            return None
        if ask.label in LAYERS:
            return call("check_overlays", layer=ask.label)
        said = ask.sentence.asks
        return TOOLS.get(ask.label) or call(
            "look_up_dimensions",
            measure=ask.label,
            bound=next((each for each in said if each in ("min", "max")), None),
            side=next(
                (each.split("_")[0] for each in said if each in ("north_west", "south_east")), None
            ),
            street="secondary" if "secondary_street" in said else None,
        )

    def follow_up(self, is_reply: bool) -> list[ToolCall]:
        notes, reading = self.notes, self.reading
        if self._proposed() & {"signs", "fences"}:
            return [TOOLS["check"]]
        if reading.meant("thing") and not reading.meant("use") and not self.edited_a_fitting:
            return []
        is_of_the_use = reading.meant("use") or (
            reading.named("drive_through") and notes.proposal.uses
        )
        if notes.look_up and not is_of_the_use and not self.edited_a_fitting:
            if not (self.mentions.are_any or self.has_moved):
                return []
            return [call("query_rag", query=notes.look_up, prefer=self._governing())]
        if self.claims_a_credit and TOOLS["check"] not in notes.questions:
            return [TOOLS["parking"]]
        bound = next((each for each in ("min", "max") if reading.asks(each)), None)
        if bound and notes.questions:  # "And the least?"
            return [
                call(each.name, **each.arguments | {"bound": bound})
                if each.name == "look_up_dimensions"
                else each
                for each in notes.questions
            ]
        if not is_reply and not self.mentions.are_any:
            return []
        is_idle = [each.name for each in notes.questions] in ([], ["query_zoning_at_point"])
        return [notes.usual_question] if is_idle else list(notes.questions)

    def answer(self, ask: Ask) -> Plan:
        if ask.label in _pointers():
            return (yield from self._point_the_way(ask))
        tool = self.call_for(ask)
        if tool is None:
            return (yield from self._look_up(ask))
        if ask.label == "use" and self._is_a_home_business():
            return (
                yield from self.search(f"Home occupation: {ask.text}", prefer=self._governing())
            )
        return (yield from run(tool))

    def _is_a_home_business(self) -> bool:
        uses = [row.use for row in self.notes.proposal.uses if row.use]
        return bool(self.reading.meant("at_home")) and not any(map(belongs_at_home, uses))

    def _look_up(self, ask: Ask) -> Plan:
        notes, query = self.notes, ask.text
        for _, name in self.mentions.spots:
            query = query.replace(name.text, "my lot")
        refers = ask.sentence.chances["refers"] >= LIKELY or ask.sentence.chances[LAW] < LIKELY
        about = self.last_question if refers and not self.reading.meant("thing") else ""
        if about and notes.thing and notes.look_up:
            query = f"{notes.thing}: {query}"
        self.used += [name for _, name in self.mentions.codes]
        finding = yield from self.search(query, about, self._governing())
        inquiry = Inquiry(self.context, notes)
        is_of_a_use = self.reading.meant("use") and inquiry.uses and inquiry.districts
        if finding.outcome == "not_found" and is_of_a_use:
            standing = yield from run(TOOLS["use"])
            if standing.result.get("conditions"):
                summary = f"{NOTHING_FOUND} {standing.summary}"
                return changed(standing, summary=summary, understanding=LIKELY)
        if (
            inquiry.districts
            and (fitting := fitting_named(notes.thing or ""))
            and self.reading.meant("thing")
        ):
            finding = yield from self._with_its_limits(finding, fitting)
        is_placed = "taxkey" in finding.result or not (inquiry.site and inquiry.is_on_site)
        return on_site(finding, inquiry.site) if inquiry.site and not is_placed else finding

    def _with_its_limits(self, found: Finding, fitting: str) -> Plan:
        """The computed limits lead if its size was asked about, and else follow the search."""
        is_sized = f"{fitting}s" in self._proposed()
        before = ProposalNotes.of(self.context.conversation)
        computed = yield from run(
            TOOLS["check"] if is_sized else call("sign_and_fence_limits", fitting=fitting)
        )
        if computed.outcome != "answered":
            return found
        # "A construction site fence" has a paragraph of its own, which the search found.
        quoted = term_set(" ".join(each.excerpt for each in found.references[:1]))
        particular = (term_set(self.reading.text) & quoted) - term_set(computed.summary)
        is_general = len(particular) < PARTICULAR_WORDS and self._asks_its_size(is_sized)
        if is_general or found.outcome != "answered":
            computed = changed(
                computed, references=unique([*computed.references, *found.references])
            )
            if is_sized:
                return computed
            found = computed
        before.keep(self.context.conversation)  # it was a question on the side
        if is_sized:
            return in_order([found, computed])
        return changed(found, tables=unique([*found.tables, *computed.tables]))

    def _asks_its_size(self, is_sized: bool) -> bool:
        """The reader knows questions of size for buildings, so the message is put as about one."""
        text = self.reading.text
        for name in reversed(self.reading.meant("thing")):
            text = f"{text[: name.start]}shed{text[name.end :]}"
        sizes = ("height", "floor_area", "all", *(("use", "check") if is_sized else ()))
        return read(text, "zoning").asks(*sizes)

    def _governing(self) -> list[str]:
        """The parts of the code that hold the rules for this district and these uses."""
        districts = Inquiry(self.context, self.notes).districts
        sections = [FLOODPLAIN_RULES] if self.reading.asks("floodplains") else []
        for district in districts:
            section = "-".join(district.citation.split("-")[:2])
            sections.append(section[:5] if district.family in FAMILIES else section)
            for row in self.notes.proposal.uses if self.reading.meant("use") else []:
                if row.use:
                    sections += [
                        each.citation for each in standards_for(use_named(row.use), district)
                    ]
        return list(dict.fromkeys(sections))[:MOST_PREFERRED]

    def _point_the_way(self, ask: Ask) -> Plan:
        """A matter that the code leaves out or scatters, answered from the table of pointers."""
        pointer, inquiry = _pointers()[ask.label], Inquiry(self.context, self.notes)
        if any(pointer.get("family", each.family) != each.family for each in inquiry.districts):
            return (yield from self._look_up(ask))
        references = [self.context.library.reference(each) for each in pointer["citations"]]
        lead = Finding(
            summary=pointer["summary"],
            detail=pointer.get("detail", ""),
            references=[each for each in references if each],
            relevance=POINTER_RELEVANCE,
        )
        beneath = {
            "alcohol": call("check_use", use=pointer.get("use")),
            "outbuilding_permit": call("look_up_dimensions", measure="all"),
            "joining_lots": next(iter(self.notes.questions), None)
            if self.reading.figures
            else None,
            "outdoor_seating": TOOLS["parking"]
            if self.notes.proposal.uses and not self.notes.look_up
            else None,
        }.get(ask.label)
        if not (beneath and inquiry.districts):
            return lead
        before = ProposalNotes.of(self.context.conversation)
        finding = yield from run(beneath)
        if "use" in beneath.arguments:  # it is told for comparison, and is no part of the plan
            before.keep(self.context.conversation)
            finding.understood = [f for f in finding.understood if f.field.startswith("site.")]
        if finding.outcome != "answered":
            return lead
        return changed(
            finding,
            summary=paragraphs(f"{lead.summary} {finding.summary}"),
            detail=paragraphs(lead.detail, finding.detail),
            references=[*lead.references, *finding.references],
            relevance=POINTER_RELEVANCE,
        )


def _pointers() -> dict[str, dict[str, Any]]:
    pointers: dict[str, dict[str, Any]] = read_toml("answers.toml")["pointer"]
    return pointers
