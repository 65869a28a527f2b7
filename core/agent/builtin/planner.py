"""One turn without Gemini: read the message, edit the sheet, and answer its questions."""

from dataclasses import replace
from math import prod
from typing import Any

from ...briefing import SOURCE_AGENTS, Action, Domain, Finding
from ...reader.changes import GUESS, Changes
from ...reader.reading import Reading, read
from ...text.tokens import plain
from ..merging import changed, in_order
from ..notes import NOTHING_TO_UNDO
from ..planner import Plan
from ..tool import Context
from .accounting import set_aside
from .advisor import LAW, Advisor, Ask, call, run
from .asks import asks_of, best_guess, chance_of_no_other, foreign
from .candidates import find_candidates
from .corners import apart_from, corner_in
from .nepa import NepaAdvisor
from .zoning import ZoningAdvisor

ADVISORS: dict[Domain, type[Advisor[Any]]] = {"zoning": ZoningAdvisor, "nepa": NepaAdvisor}
MOST_QUESTIONS = 3
ONLY_ENGLISH = "This is not in English, the only language read here. Please ask in English."
CLEARED = "The sheet is clear. What would you like to look at?"
UNCHANGED = "Nothing in that message changed the sheet, so the answer stands."
WORTH_A_TRY = 0.2  # the chance at which an unlikely question is still answered


def plan(context: Context) -> Plan:
    domain = context.conversation.domain
    if pasted := ADVISORS[domain].pasted(context):
        return (yield from run(pasted))
    text = plain(context.question)
    places, citations = find_candidates(text, domain)
    corners = [] if places else corner_in(text, context)
    places = places or corners
    reading = apart_from(corners, read(text, domain, places, citations))
    if 2 * sum(len(s.text) for s in foreign(reading)) >= sum(
        len(s.text) for s in reading.sentences
    ):
        return Finding.asking(ONLY_ENGLISH, "question")
    advisor = ADVISORS[domain](context, reading, places)
    asks = advisor.distinct(asks_of(reading))
    if context.intent:
        asks = [Ask(context.intent, 1, reading.sentences[0], reading.text)]
    is_bare = not (asks or citations or _states_something(reading))
    if is_bare and (reply := _courtesy(advisor)):
        return reply
    if reading.asks("restart"):
        advisor.restart(on_the_site=not is_bare)
        if is_bare:
            advisor.notes.keep(context.conversation)
            return _remark(CLEARED)
    return (yield from _Turn(advisor, asks).take())


class _Turn:
    def __init__(self, advisor: Advisor[Any], asks: list[Ask]) -> None:
        self.advisor, self.reading = advisor, advisor.reading
        self.conversation = advisor.context.conversation
        self.may_have_missed_it = False
        self.asks, self.unanswered = asks[:MOST_QUESTIONS], asks[MOST_QUESTIONS:]

    def take(self) -> Plan:
        advisor = self.advisor
        stop = yield from advisor.find_site(self.asks)
        notes, before = advisor.notes, advisor.notes.sheet.plan
        stop = stop or self._go_back()
        self.changes = changes = Changes(notes.sheet, self.reading)
        unsettled = advisor.edit(changes, self.asks)
        if changes.edits:
            notes.apply(changes.edits)
        if self.asks or changes.edits:
            is_afresh = any(ask.label != LAW for ask in self.asks)
            notes.doubt = changes.chance_nothing_was_missed() * (1 if is_afresh else notes.doubt)
        is_confirming = not (self.asks or changes.edits) and self.reading.asks("yes")
        if is_confirming:
            notes.confirm(self.conversation)
        if stop := stop or self._trouble() or unsettled:
            advisor.postpone(self.asks)
            notes.keep(self.conversation)
            return self._accounted(stop)
        notes.keep(self.conversation)
        has_changed = bool(changes.edits) or notes.sheet.plan != before or advisor.has_moved
        return self._accounted(advisor.finish((yield from self._answer(has_changed))))

    def _go_back(self) -> Finding | None:
        if self.reading.asks("undo", "original") and not self.advisor.has_moved:
            to_first = self.reading.chance_of("original") > self.reading.chance_of("undo")
            if not self.advisor.notes.sheet.undo(to_first=to_first):
                return None if self.asks or self.reading.figures else _remark(NOTHING_TO_UNDO)
            self.advisor.after_undo()
            self.advisor.chance *= self.reading.chance_of("undo", "original")
        return None

    def _trouble(self) -> Finding | None:
        """A figure that cannot be used is asked about, since an answer without it would mislead."""
        if self.changes.problems:
            return Finding.asking(" ".join(dict.fromkeys(self.changes.problems)), "figure")
        if self.changes.unplaced and not self.asks and not self.advisor.notes.look_up:
            figure = self.changes.unplaced[0].text
            question = f"What does “{figure}” measure? Say it with its name and unit."
            return Finding.asking(question, "figure", result={"asks_about_a_figure": True})
        return None

    def _answer(self, has_changed: bool) -> Plan:
        advisor, reading, asks = self.advisor, self.reading, self.asks
        findings: list[Finding] = []
        chance = chance_of_no_other(reading, [ask.label for ask in asks])
        if advisor.context.intent:
            chance = 1
        elif not asks:
            is_reply = has_changed or reading.asks("yes", "no", "unknown")
            turns = self.conversation.turns
            offered = turns[-1].briefing.content.suggested_actions if turns else []
            is_a_choice = len(offered) == 1 and "choices" in turns[-1].briefing.result
            if is_a_choice and offered[0].call and reading.asks("yes"):
                return (yield from run(offered[0].call))
            calls = advisor.follow_up(is_reply)
            guess, notes = best_guess(reading, advisor.ALIKE), advisor.notes
            is_a_remark = guess.chance < WORTH_A_TRY and not (
                notes.look_up or reading.named("thing")
            )
            if not calls and is_a_remark and notes.questions:
                calls = notes.questions
                advisor.notices.append(UNCHANGED)
                self.may_have_missed_it = True
            for each in calls[:MOST_QUESTIONS]:
                findings.append((yield from run(each)))
            if not calls:
                fallback = (
                    guess if guess.chance >= WORTH_A_TRY else replace(guess, label=LAW, chance=1)
                )
                asks, chance = advisor.distinct([fallback]), 1
        for ask in asks:
            findings.append((yield from advisor.answer(ask)))
        finding = in_order(findings)
        chance *= prod(ask.chance for ask in asks) * advisor.chance
        return changed(finding, reading_chance=finding.reading_chance * chance)

    def _accounted(self, finding: Finding) -> Finding:
        unanswered = [*foreign(self.reading), *(ask.sentence for ask in self.unanswered)]
        left = set_aside(self.changes, finding, self.advisor.used, unanswered)
        notices = [*self.advisor.notices, *finding.notices]
        shown = [fact.field for fact in finding.understood]
        given = [e.field for e in self.changes.edits if e.origin.words and e.op == "set"]
        is_unmoved = bool(given and shown) and not any(
            p.startswith(f) for p in shown for f in given
        )
        # An answer that nothing in the message bears on may have missed its point.
        if (
            self.may_have_missed_it
            or (shown and self.changes.strays)
            or (is_unmoved and not self.asks)
            or (self.advisor.context.intent and left)  # a box for a plan holds nothing else
        ):
            finding.understanding = min(finding.understanding, GUESS)
        if self.may_have_missed_it:
            look_up = Action(
                action_id="look_up",
                label="Look that up in the law",
                target_agent=SOURCE_AGENTS[self.conversation.domain],
                call=call("query_rag", query=self.reading.text),
            )
            finding.suggested_actions = [look_up, *finding.suggested_actions]
        return changed(finding, set_aside=left, notices=notices, steps=[])


def _states_something(reading: Reading) -> bool:
    return bool(reading.figures or reading.places or any(n.label != "here" for n in reading.names))


def _courtesy(advisor: Advisor[Any]) -> Finding | None:
    if advisor.reading.asks("restart", "undo", "original", "yes", "no"):
        return None
    if advisor.reading.asks("thanks"):
        return _remark("You’re welcome.")
    return _remark(advisor.INTRODUCTION) if advisor.reading.asks("hello") else None


def _remark(text: str) -> Finding:
    return Finding.asking(text, type="status_update")
