"""Turns the cases of one sign or fence into verdicts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ..districts import District
from ..figures import listed, written
from ..verdicts import NOT_STATED, Status, Verdict
from .cases import UNITS, Case, Fact, amount, deciding

MOST_CASES = 6  # more than this are summed up
Wording = Callable[[Case], str]
Lines = list[tuple[tuple[str, ...], str]]


@dataclass(frozen=True)
class Subject:
    standard: str
    path: str  # "signs.0"
    title: str
    details: Sequence[str]  # what is stated of it: "type A", "60 sq ft"

    @property
    def proposed(self) -> str:
        return ", ".join(self.details) or NOT_STATED

    def verdict(self, status: Status, required: str, citation: str, note: str = "") -> Verdict:
        return Verdict(
            self.standard, self.title, status, required, self.proposed, citation, note=note
        )


def untabled(subject: Subject, district: District) -> Verdict:
    note = f"The ordinance has no {subject.standard} table for {district} to check it against."
    return subject.verdict(
        "unknown", "set by the site's own plan or zoning", district.citation, note
    )


def judge(subject: Subject, cases: Sequence[Case], facts: Mapping[str, Fact]) -> list[Verdict]:
    statuses = {case.status for case in cases}
    if statuses == {"fail"}:
        return _failures(subject, cases, facts)
    decisive = deciding(cases, facts, lambda case: case.status)
    # An allowance that makes no difference here would only clutter the answer.
    idle = {
        name: next(iter(each.values))
        for name, each in facts.items()
        if each.raises_only and name not in decisive
    }
    shown = [case for case in cases if all(case.facts[n] == v for n, v in idle.items())]
    viable = [case for case in shown if case.status != "fail"]
    required = _describe(shown, facts, _requirement)
    citation = viable[0].maximums[0].citation
    if statuses == {"pass"}:
        return [subject.verdict("pass", required, citation, _notes(viable))]
    unmeasured = [m.measure for case in viable for m in case.maximums if m.undecided]
    paths = [facts[name].path for name in decisive] + [f"{subject.path}.{m}" for m in unmeasured]
    verdict = subject.verdict("unknown", required, citation, _notes(viable))
    return [replace(verdict, missing=tuple(dict.fromkeys(paths)))]


def _failures(subject: Subject, cases: Sequence[Case], facts: Mapping[str, Fact]) -> list[Verdict]:
    """One verdict for each limit missed in the case that comes nearest to passing."""
    best = min(cases, key=_shortfall)
    note = _joined([*best.remedies, *best.notes])
    verdicts = [
        replace(
            subject.verdict("fail", bar.text, bar.citation, note), cure=bar.cure, relief=bar.relief
        )
        for bar in best.bars[:1]
    ]
    for maximum in (each for each in best.maximums if each.excess):

        def wording(case: Case, measure: str = maximum.measure) -> str:
            limits = [str(each) for each in case.maximums if each.measure == measure]
            if case.bars and not (best.bars and limits):
                return case.bars[0].text
            return limits[0] if limits else f"no limit on {measure}"

        assumed = [facts[name].values[best.facts[name]] for name in deciding(cases, facts, wording)]
        verb = "Lower" if maximum.measure == "height" else "Cut"
        cure = f"{verb} it by {written(maximum.excess)} {UNITS[maximum.measure]}"
        verdict = subject.verdict("fail", _describe(cases, facts, wording), maximum.citation, note)
        verdicts.append(
            replace(
                verdict,
                title=f"{subject.title} {maximum.measure}",
                cure=f"{cure}, at best ({', '.join(assumed)})." if assumed else f"{cure}.",
                relief=maximum.relief,
            )
        )
    return verdicts


def _shortfall(case: Case) -> tuple[bool, bool, list[Fraction]]:
    return bool(case.bars), not case.maximums, [each.excess for each in case.maximums]


def _requirement(case: Case) -> str:
    return case.bars[0].text if case.bars else " and ".join(map(str, case.maximums))


def _describe(cases: Sequence[Case], facts: Mapping[str, Fact], wording: Wording) -> str:
    """As "type A: at most 50 sq ft; type B: at most 25 sq ft"."""
    names = deciding(cases, facts, wording)
    lines = _lines(cases, facts, names, lambda alike: wording(alike[0]))
    if len(lines) > MOST_CASES:
        lines = _lines(cases, facts, names[:1], _at_best)
    return "; ".join(f"{', '.join(labels)}: {text}" if labels else text for labels, text in lines)


def _lines(
    cases: Sequence[Case],
    facts: Mapping[str, Fact],
    names: Sequence[str],
    word: Callable[[Sequence[Case]], str],
) -> Lines:
    if not names:
        return [((), word(cases))]
    merged: dict[tuple[tuple[tuple[str, ...], str], ...], list[str]] = {}
    for value, label in facts[names[0]].values.items():
        branch = [case for case in cases if case.facts[names[0]] == value]
        merged.setdefault(tuple(_lines(branch, facts, names[1:], word)), []).append(label)
    if len(merged) == 1:
        return list(next(iter(merged)))
    return [
        ((listed(labels, "or"), *rest), text)
        for lines, labels in merged.items()
        for rest, text in lines
    ]


def _at_best(cases: Sequence[Case]) -> str:
    allowed = [case.maximums[0] for case in cases if not case.bars]
    if not allowed:
        return "not allowed"
    mosts = [each.most for each in allowed if each.most is not None]
    measure = allowed[0].measure
    best = amount(max(mosts), measure) if len(mosts) == len(allowed) else f"any {measure}"
    return f"{best} at best"


def _notes(cases: Sequence[Case]) -> str:
    """Those that hold in every case."""
    return _joined(note for note in cases[0].notes if all(note in case.notes for case in cases))


def _joined(notes: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(notes))
