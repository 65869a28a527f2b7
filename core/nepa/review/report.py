"""A review as an answer: the question first, then the draft as a whole."""

from collections import Counter
from statistics import fmean

from ...briefing import Fact, Finding, Reference, Table
from ...law.library import Library
from ...law.words import term_set
from ..citing import cite
from ..phrasing import amount, capital, listed, lower
from .draft import Draft
from .results import FOREST_SERVICE, KIND_NAMES, Changes, Defect, Point, Review, Spot
from .rules import cue, plain, requirements
from .scorecard import CAVEAT, scorecard

VERDICTS = {
    "addressed": "Yes, on this pre-screen: the draft addresses {}.",
    "partial": "No, only in part: the draft falls short on {}.",
    "missing": "No: the draft does not address {}.",
    "not_applicable": "The draft was not judged on {}.",
}
NO_CLASH = (
    "No figure or date was found in conflict. This check misses about half, so read them too."
)
NOUNS = {"defect": "defect", "removed": "bad citation", "unknown": "bad citation"}
OF_FIGURES = ("figure_conflict", "date_conflict", "table_total")
MOST_REFERENCES = 8


def report(
    review: Review, draft: Draft, question: str, library: Library, *, follow_up: bool = False
) -> Finding:
    by_name = {point.requirement: point for point in review.findings}
    asked = [by_name[name] for name in review.asked]
    if not asked and "page_limit" in by_name and cue("asks_pages").search(plain(question)):
        asked = [by_name["page_limit"]]
    overall = _overall(review)
    answer = _on_topics(asked, review, question) or _on_checks(review, question)
    unmatched = bool(question) and not answer and not cue("asks_overall").search(plain(question))
    quoted = _search(draft, question) if unmatched else []
    if unmatched:
        answer = "That is not one of the review's checks"
        answer += (
            "; the draft's nearest words are below."
            if quoted
            else ", and no passage of the draft matches it."
        )
    if unmatched and not follow_up:  # The review itself must not be hidden behind that.
        answer, quoted = "", [answer.replace("That is", "The question is"), *quoted]
    paragraphs = [_about(point) for point in asked] + quoted + [overall] * bool(answer)
    faults = [entry for entry in scorecard(review) if entry.is_fault]
    judged = [point for point in review.findings if point.status != "not_applicable"]
    rows = [[e.title, e.label, f"{e.explanation} {e.fix}".strip(), _where(e.spots)] for e in faults]
    return Finding(
        summary=answer or overall,
        outcome="not_found" if unmatched and not quoted and follow_up else "answered",
        detail="\n\n".join(paragraphs + _changes(review.changes)),
        facts=_facts(review),
        tables=[Table(title="To fix", columns=["Item", "Status", "Why", "Where"], rows=rows)]
        * bool(rows),
        notices=[CAVEAT, *_blank_pages(draft)],
        result=review.model_dump(mode="json"),
        references=_references(review, asked, library),
        steps=[
            f"Read {draft.words:,} words in {len(draft.paragraphs):,} paragraphs, as "
            f"{'part of ' * review.draft.excerpt}the {_called(review)}.",
            f"Judged {amount(len(judged), 'requirement')}, element by element.",
            f"Checked {amount(len(review.cited), 'citation')} against the library.",
            "Set its figures, dates, determinations and references against each other.",
            *[f"Compared the draft with the map of {review.draft.site}."] * bool(review.draft.site),
        ],
        relevance=fmean(
            [point.confidence for point in asked or judged if point.confidence] or [0.5]
        ),
        specificity=0.5 if unmatched else 1.0,
        type="action_required" if faults else "insight",
        severity="warning" if faults else "info",
    )


def opening_entry(review: Review, question: str) -> str | None:
    """The key of the scorecard entry that the question is about."""
    about = {"asks_citations": ("removed", "unknown"), "asks_figures": ("defect",)}
    wanted = [
        status for name in about if cue(name).search(plain(question)) for status in about[name]
    ]
    others = [defect.title for defect in review.defects if defect.kind not in OF_FIGURES]
    checks = (e.key for e in scorecard(review) if e.status in wanted and e.title not in others)
    topic = [point for point in review.findings if point.requirement in review.asked[:1]]
    titles = [defect.title for defect in _defects_on(topic, review)]
    defects = (entry.key for entry in scorecard(review) if entry.title in titles)
    return next(defects, None) or next(iter(review.asked), None) or next(checks, None)


def _overall(review: Review) -> str:
    """Never a clean bill: with nothing found, it says how little that shows."""
    entries = [entry for entry in scorecard(review) if entry.is_fault]
    open_ = [entry for entry in entries if not entry.is_dismissed]
    counted = Counter(NOUNS.get(entry.status, "gap") for entry in open_)
    subject = "excerpt" if review.draft.excerpt else _called(review)
    if counted:
        found = f"This {subject} has {listed(amount(n, noun) for noun, n in counted.items())}."
    elif review.draft.excerpt and not any(p.status != "not_applicable" for p in review.findings):
        return "This excerpt takes up none of the requirements. Ask about one, or send more of it."
    else:
        found = (
            f"This {subject} still needs a reader. The checks that could be run leave nothing "
            "open, but they miss some defects and do not judge the analysis."
        )
    if dismissed := len(entries) - len(open_):
        found += f" You dismissed {amount(dismissed, 'finding')}."
    if review.draft.kind == "other":
        found += " It is no EA, EIS, finding or decision, so no checklist was applied."
    if changes := review.changes:
        return (
            f"{found} Since the last version: {len(changes.fixed)} fixed, "
            f"{len(changes.remaining)} remaining, {len(changes.new)} new."
        )
    first = "; ".join(lower(entry.title) for entry in open_[:3])
    return f"{found} Start with: {first}." if first else found


def _called(review: Review) -> str:
    about = review.draft
    whose = "draft" if about.agency == FOREST_SERVICE else about.agency
    return f"{whose} {KIND_NAMES[about.kind]}".removeprefix("draft " * (about.kind == "other"))


def _on_topics(asked: list[Point], review: Review, question: str) -> str:
    layers, said = requirements().map, []
    for point in asked[:3]:
        # "Is anything missing on soils?" must not be answered "Yes" when nothing is.
        verdict = VERDICTS[point.status].format(point.title.lower())
        if not cue("asks_adequacy").search(plain(question)):
            verdict = "The" + verdict.partition(": the")[2] if ": the" in verdict else verdict
        if point.lacking and not point.is_gap:
            verdict = f"The draft addresses most of what is asked on {point.title.lower()}."
        if point.requirement == "page_limit" and point.status != "not_applicable":
            verdict = f"The draft is {'over' if point.is_gap else 'within'} the page limit."
        mapped = [
            each.explanation
            for each in review.findings
            if each.is_gap
            and (layer := layers.get(each.requirement.removeprefix("map_")))
            and layer.requirement == point.requirement
        ]
        if mapped and not point.is_gap:
            verdict = f"The draft addresses {point.title.lower()}, but not all that is on the map."
        # Soils are not "addressed" while a unit breaks the soil standard.
        defects = _defects_on([point], review)
        if defects and not point.is_gap:
            count = amount(len(defects), "defect")
            verdict = f"The draft takes up {point.title.lower()}, but with {count}."
        said += [verdict, *(each.explanation for each in defects[:2]), point.explanation, *mapped]
    return " ".join(said)


def _defects_on(points: list[Point], review: Review) -> list[Defect]:
    """Those whose explanation or sections name the subject of one of these requirements."""
    table = requirements().requirement
    rules = [table[point.requirement] for point in points if point.requirement in table]
    return [
        defect
        for defect in review.defects
        if any(rule.heads(plain(" ".join([defect.explanation, *defect.places]))) for rule in rules)
    ]


def _on_checks(review: Review, question: str) -> str:
    words = plain(question)
    if cue("asks_figures").search(words):
        clashes = [
            f"{defect.title}: {lower(defect.explanation)}"
            for defect in review.defects
            if defect.kind in OF_FIGURES
        ]
        return " ".join(clashes[:5]) or NO_CLASH
    if cue("asks_citations").search(words):
        bad = [
            f"{each.id} {'does not exist' if each.status == 'unknown' else 'has been removed'}"
            for each in review.cited
            if each.is_bad
        ]
        unverified = sum(each.status == "unverified" for each in review.cited)
        faults = listed(bad[:8] + [f"{len(bad) - 8} more are bad"] * (len(bad) > 8))
        return (
            f"Of {amount(len(review.cited), 'citation')}, {faults or 'none was found to be bad'}."
            + f" {unverified} could not be verified from the library." * bool(unverified)
        )
    if cue("asks_map").search(words):
        if not review.draft.site:
            return "No site is selected. Choose one with Change kind or site, or on the map."
        mapped = [p for p in review.findings if p.requirement.startswith("map_") and p.is_gap]
        return " ".join(point.explanation for point in mapped) or (
            f"The draft mentions each resource found on the map of {review.draft.site}."
        )
    return ""


def _about(point: Point) -> str:
    lines = [f"- The draft says ({point.place}): “{point.evidence}”"] * bool(point.evidence)
    lines += [f"- {'Fix' if point.is_gap else 'Also'}: {point.fix}"] * bool(point.fix)
    return "\n".join([f"{point.title}:", *lines, f"- Authority: {listed(point.authority)}."])


def _search(draft: Draft, question: str) -> list[str]:
    wanted = term_set(cue("asks_about").sub(" ", plain(question)))
    scored = [
        (len(wanted & term_set(each.text)), each)
        for each in draft.sentences
        if any(term[:4] in each.words for term in wanted) and not each.meets("heading|contents")
    ]
    best = sorted((pair for pair in scored if pair[0] >= len(wanted) / 2), key=lambda p: -p[0])
    lines = [f"- “{sentence.text}” ({draft.place(sentence)})" for _, sentence in best[:3]]
    return ["\n".join(lines)] * bool(lines)


def _changes(changes: Changes | None) -> list[str]:
    listing = dict(changes) if changes else {}
    return [f"{name.capitalize()}: {'; '.join(each)}." for name, each in listing.items() if each]


def _where(spots: list[Spot]) -> str:
    return "; ".join(each.place for each in spots)


def _facts(review: Review) -> list[Fact]:
    about = review.draft
    length = amount(about.pages, "page") if about.pages else amount(about.words, "word")
    passed = [point.title for point in review.findings if point.status == "addressed"]
    return [
        Fact(label="Draft", value=f"{about.name} ({length})"),
        Fact(label="Map check", value=about.site or "Not made: no site is selected"),
        Fact(label="Read as", value=capital(_called(review))),
        Fact(label="Checked", value="; ".join(review.coverage.checked) or "Nothing"),
        Fact(label="Not checked", value="; ".join(review.coverage.not_checked)),
        Fact(label="Addressed", value="; ".join(passed) or "Nothing yet"),
    ]


def _blank_pages(draft: Draft) -> list[str]:
    blank = sorted({*range(1, (draft.pages or 0) + 1)} - {each.page for each in draft.paragraphs})
    numbers = ", ".join(map(str, blank[:12])) + " and more" * (len(blank) > 12)
    notice = f"No text was found on these pages, which may be scans or maps: {numbers}."
    return [notice] * bool(blank)


def _references(review: Review, asked: list[Point], library: Library) -> list[Reference]:
    """Every authority of the topic asked about; else the first of each finding, worst first."""
    if asked:
        broken = [each.authority for each in _defects_on(asked, review) if each.authority]
        return cite(library, broken + [each for point in asked for each in point.authority])
    judged = [point for point in review.findings if point.status != "not_applicable"]
    cited = [defect.authority for defect in review.defects if defect.authority]
    cited += [each for point in judged or review.findings for each in point.authority[:1]]
    return cite(library, list(dict.fromkeys(cited))[:MOST_REFERENCES])
