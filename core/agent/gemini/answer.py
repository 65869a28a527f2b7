"""Joining what the tools computed with what the model wrote. The computed part always stands."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from ...briefing import Finding, ToolCall
from ...errors import ServiceError
from ...law.library import Library
from ..merging import changed, merge, paragraphs, unique
from ..proof.check import Proof, check_prose
from ..proof.evidence import Ledger
from ..proof.verdicts import has_verdict

NO_EVIDENCE = "Gemini's reply rested on no evidence, so it was withheld."
DECLINED = "SiteCite found nothing in its library that answers this."


@dataclass(frozen=True)
class Result:
    call: ToolCall
    finding: Finding
    round: int


class Outcomes:
    """The turn's tool results, and the three ways the model can end it."""

    def __init__(self, ledger: Ledger, library: Library) -> None:
        self.ledger, self._library = ledger, library
        self._results: list[Result] = []

    def add(self, new: Result) -> None:
        """A second try at a tool replaces the first, unless the first answered something else."""

        def replaced(old: Result) -> bool:
            retried = old.round < new.round and old.finding.outcome != "answered"
            return old.call == new.call or (retried and old.call.name == new.call.name)

        self._results = [*(old for old in self._results if not replaced(old)), new]

    def answer(self, prose: str) -> Finding:
        if not self.ledger.results:
            if prose.endswith("?") and not self._check(prose).withheld:
                return self.ask(prose, None)
            raise ServiceError(NO_EVIDENCE)
        proof = check_prose(prose, self.ledger, self._library)
        finding = self._computed(proof)
        if finding.outcome != "answered":
            # The tools reached no answer, so the model has none to explain.
            return _with_proof(finding, proof)
        if _is_search(finding) and proof.references and proof.opening_stands:
            # A search decides nothing, so the model's reading of it may lead.
            lead, *rest = proof.paragraphs
            references = unique([*proof.references, *finding.references])
            finding = changed(
                finding,
                summary=lead,
                detail=paragraphs(*rest, finding.summary, finding.detail),
                references=references,
                relevance=finding.relevance if references[:1] == finding.references[:1] else None,
            )
        else:
            finding = changed(finding, detail=paragraphs(proof.text, finding.detail))
        return _with_proof(finding, proof)

    def ask(self, question: str, missing: Any) -> Finding:
        proof = self._check(question)
        listed = missing if isinstance(missing, list) else [missing]
        names = [name for name in listed if re.fullmatch(r"[A-Za-z_ ]{1,40}", str(name or ""))]
        names = unique(str(name).lower().replace(" ", "_") for name in names)[:8] or ["details"]
        wanted = ", ".join(name.replace("_", " ") for name in names)
        question = proof.text or f"To answer, SiteCite needs to know: {wanted}."
        finding = self._computed(proof) if self.ledger.results else Finding(summary="")
        if _is_decided(finding):
            finding = changed(finding, detail=paragraphs(question, finding.detail))
        elif finding.outcome != "needs_input":
            finding = changed(
                finding,
                summary=question,
                detail=paragraphs(finding.summary, finding.detail),
                outcome="needs_input",
                result=finding.result | {"missing": names},
            )
        return _with_proof(finding, proof)

    def decline(self, reason: str) -> Finding:
        proof = self._check(reason)
        finding = self._computed(proof) if self.ledger.results else Finding(summary="")
        if not _is_decided(finding) and finding.outcome == "answered":
            # The reason cannot lead: with no evidence behind it, it could pass for an answer.
            finding = changed(
                finding,
                summary=DECLINED,
                detail=paragraphs(proof.text, "" if _is_search(finding) else finding.summary),
                outcome="not_found",
                references=[],
                relevance=0.0,
            )
        return _with_proof(finding, proof)

    def _check(self, prose: str) -> Proof:
        return check_prose(prose, self.ledger, self._library, answers=False)

    def _computed(self, proof: Proof) -> Finding:
        """One finding from all that the tools found, led by what was decided or is still needed."""
        results = self._results
        last_round = max((r.round for r in results if _is_decided(r.finding)), default=0)
        findings = [result.finding for result in results]
        decided = [finding for finding in findings if _is_decided(finding)]
        # A question that a later round got past is no longer open.
        asking = [
            r.finding
            for r in results
            if r.finding.outcome == "needs_input" and r.round >= last_round
        ]
        cited = [
            finding
            for finding in findings
            if finding.outcome == "answered"
            and any(reference in finding.references for reference in proof.references)
        ]
        searched = [finding for finding in cited if _is_search(finding)]
        leading = [*decided, *asking[:1]] or searched[:1] or findings[-1:]
        others = [f for f in findings if not any(f is lead for lead in leading)]
        beside = [f for f in others if f.outcome == "answered" and not _is_search(f)]
        troubles = [f.summary for f in others if f.outcome == "failed"]
        return merge(leading, beside, troubles)


def _is_decided(finding: Finding) -> bool:
    return has_verdict(finding) or (finding.outcome == "answered" and bool(finding.attachments))


def _is_search(finding: Finding) -> bool:
    computed = finding.result or finding.facts or finding.tables
    return finding.outcome == "answered" and not computed and not finding.attachments


def _with_proof(finding: Finding, proof: Proof) -> Finding:
    notices, count = list(finding.notices), len(proof.withheld)
    if count:
        reasons = "; ".join(
            reason if count == 1 else f"{times} because {reason}"
            for reason, times in Counter(proof.withheld).items()
        )
        notices.append(
            f"A sentence from Gemini was withheld because {reasons}."
            if count == 1
            else f"{count} sentences from Gemini were withheld: {reasons}."
        )
    cited = proof.references if finding.outcome == "answered" else []
    return changed(
        finding,
        notices=notices,
        references=unique([*finding.references, *cited]),
        steps=[f"Checked Gemini's text against the evidence; sentences withheld: {count}."],
    )
