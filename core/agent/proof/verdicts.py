"""Whether a sentence goes against what code decided. In doubt it does: code's words still show."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from ...briefing import Finding
from ...text.tokens import tokens
from .figures import RATE, Figure, find_figures

SPACES = ("min_spaces", "max_spaces", "bike_long", "bike_short")
VERDICTS = (
    "use_status",
    "pathway",
    "value",
    "findings",
    "shading",
    "cases",
    "checks",
    "most_lots",
    *SPACES,
)


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.I)


NEGATION = re.compile(
    r"\b(?:no|not|never|neither|nor|none|nothing|cannot|without)\b|n['’]t\b", re.I
)
CLAUSE_END = re.compile(
    r"[;:—]|,(?!\d)|\b(?:but|because|so|while|whereas|although|which|and(?! a half))\b"
    r"|(?=\b(?:without|rather than|instead of)\b)",
    re.I,
)
SET_ASIDE = _any("rather than|instead of")
SUPPOSING = _any("if|unless|otherwise|until|where|when")
CONDITION = _any("if|unless|only|once|provided|subject to|as long as|special|limited|standards?")
OUTRIGHT = _any("by[ -]right|as of right|outright|permitted use")
ALLOWED = _any(
    r"allow(?:s|ed)?|permitted|permits(?= (?:an?|the|this|it)\b)|legal|lawful|fine|okay|ok|"
    r"go ahead|(?:can|may|cannot|can['’]t|free to|able to)(?: not)? "
    r"(?:open|build|operate|run|put|add|have|do|use|convert)"
)
FORBIDDEN = _any("prohibit(?:s|ed)?|bann?(?:s|ed)?|forbid(?:s|den)?|barred|bars|illegal|unlawful")
USE_LABELS = {
    "special": _any("special[ -]use|special permit|board of zoning appeals|hearing"),
    "limited": _any("limited[ -]use"),
}
_NEEDED = _any(r"need\w*|requir\w+|must|prepar\w+|pathway|enough|suffic\w+|calls? for|takes?")
PATHWAYS = {
    "CE": (
        _any("categorical(?:ly)? exclu(?:sions?|ded)|CEs?|exclusions?"),
        _any(
            r"qualif\w+|fits?|appl(?:y|ies)|eligible|available|cover\w*|use[ds]?|proceed|pathway|"
            r"excluded|falls?|enough|suffic\w+"
        ),
    ),
    "EA": (_any("environmental assessment|EA"), _NEEDED),
    "EIS": (_any("impact statement|EIS"), _NEEDED),
    "barred": (FORBIDDEN, FORBIDDEN),
}
BOUNDS = re.compile(
    r"\b(?:(?P<max>max(?:imum)?|at most|up to|(?:no|not|cannot)(?: \w+){0,2} "
    r"(?:(?:more|taller|higher) than|exceed)|cap(?:ped)?|limit(?:ed)?|allow(?:s|ed)?)"
    r"|(?P<min>min(?:imum)?|at least|no (?:fewer|less) than)"
    r"|(?P<need>need(?:s|ed)?|requir\w+|must|have to|owe))\b",
    re.I,
)
BICYCLE = _any("bi(?:cycle|ke)s?|(?:long|short)[ -]term")
CREDIT = _any(r"credits?|reduc\w+|before|lower\w*|drops?")
PARKING_DUTY = re.compile(
    r"\b(?:(?:need|requir\w+|must provide|have to provide) (?:\w+ ){0,3}(?:off-street )?parking"
    r"|parking(?: spaces?)? (?:is|are)(?:n['’]t| not)? (?:required|needed)"
    r"|(?:no|a) (?:parking )?minimum|parking requirement)\b",
    re.I,
)
NO_MAXIMUM = _any("no (?:parking |upper )?(?:maximum|cap|limit)|unlimited|as many")
PASSES = _any(r"compl(?:y|ies|iant)|pass(?:es)?|conforms?|meets?")
FAILS = _any(r"fails?|violates?|breaks?|exceeds?|falls? short")
UNSURE = _any(r"check\w*|unknown|known|mapped|confirm\w*|verif\w+|whether|if|other")


def has_verdict(finding: Finding) -> bool:
    return finding.outcome == "answered" and any(key in finding.result for key in VERDICTS)


def contradicts(sentence: str, finding: Finding) -> bool:
    result = finding.result
    if sentence.rstrip(".") in f"{finding.summary}\n{finding.detail}":
        return False
    if cases := result.get("cases"):  # A lot in two districts: true of both, or of the one named.
        named = [case for case in cases if str(case.get("district") or "\n") in sentence]
        return any(
            contradicts(
                sentence, finding.model_copy(update={"result": result | case | {"cases": []}})
            )
            for case in named or cases
        )
    outcome = result.get("use_outcome")
    status = outcome if outcome in ("special", "prohibited") else result.get("use_status")
    return (
        (status is not None and _against_use(sentence, status))
        or _against_checks(sentence, result)
        or _against_districts(sentence, result.get("shading") or {})
        or ("pathway" in result and _against_pathway(sentence, result["pathway"]))
        or (any(key in result for key in SPACES) and _against_parking(sentence, result))
        or (isinstance(result.get("value"), int | float) and _against_value(sentence, finding))
        or _against_overlaps(sentence, result.get("overlaps") or [])
    )


def _clauses(sentence: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether it denies what it names."""
    for clause in CLAUSE_END.split(sentence):
        yield clause.strip(), bool(NEGATION.search(clause) or SET_ASIDE.search(clause))


def _against_checks(sentence: str, result: Mapping[str, Any]) -> bool:
    """A named standard must be given its own verdict. A whole plan never simply complies."""
    checks = result.get("checks") or []
    if not checks or SUPPOSING.search(sentence):
        return False
    for clause, denied in _clauses(sentence):
        if not ((fails := FAILS.search(clause)) or PASSES.search(clause)):
            continue
        claimed = "fail" if bool(fails) != denied else "pass"
        named = [c for c in checks if c["standard"].replace("_", " ") in clause.lower()]
        statuses = {each["status"] for each in named or checks}
        if claimed == "pass" and (not named or statuses != {"pass"}):
            return True
        if claimed == "fail" and "fail" not in statuses:
            return True
    return False


def _opens_with(word: str, sentence: str) -> bool:
    return bool(re.match(rf"{word}\s?[,.:;!—-]", sentence, re.I))


def _against_use(sentence: str, status: str) -> bool:
    if _opens_with({"prohibited": "yes", "permitted": "no"}.get(status, "$"), sentence):
        return True
    supposed = bool(SUPPOSING.search(sentence))
    for clause, denied in _clauses(sentence):
        for label, pattern in USE_LABELS.items():
            # A limited use that misses its standards does go to the board.
            excused = supposed and status == "limited" and label == "special"
            if pattern.search(clause) and (label == status) == denied and not excused:
                return True
        if OUTRIGHT.search(clause):
            wrong = (status == "permitted") == denied
        elif (forbidden := FORBIDDEN.search(clause)) or ALLOWED.search(clause):
            refused = bool(forbidden) != denied
            if status in USE_LABELS:
                needs_condition = refused or not forbidden
                wrong = needs_condition and not (CONDITION.search(sentence) or supposed)
            else:
                wrong = refused != (status == "prohibited")
        else:
            continue
        if wrong:
            return True
    return False


def _against_districts(sentence: str, statuses: dict[str, str]) -> bool:
    return any(
        _against_use(part, statuses[code.text])
        for part in re.split(r";|\bbut\b", sentence)
        for code in tokens(part)
        if code.text in statuses
    )


def _against_pathway(sentence: str, pathway: str) -> bool:
    if pathway == "barred" and _opens_with("yes", sentence):
        return True
    for clause, denied in _clauses(sentence):
        if pathway == "barred" and not denied and re.search(r"(?:can|may) (?:proceed|go)", clause):
            return True
        for label, (name, claim) in PATHWAYS.items():
            if not name.search(clause):
                continue
            stated = claim.search(clause) or re.search(r"\b(?:is|be) an? ", clause)
            if label == pathway:
                if denied and stated and not re.search(r"\bother\b", clause):
                    return True
            # What could raise the level of review may be said; what would lower it is code's.
            elif stated and not denied and not _raises(sentence, pathway, label):
                return True
    return False


def _raises(sentence: str, pathway: str, label: str) -> bool:
    order = list(PATHWAYS)
    higher = pathway in order and order.index(label) > order.index(pathway)
    return higher and bool(SUPPOSING.search(sentence))


def _bounded(sentence: str) -> Iterator[tuple[Figure, str, str]]:
    """Each figure, whether it is given as a "min" or a "max" (or ""), and the words about it."""
    for clause, _ in _clauses(sentence):
        cues = list(BOUNDS.finditer(clause))
        cues = [cue for cue in cues if cue.lastgroup != "need"] or cues
        for figure in find_figures(clause):
            before = [cue for cue in cues if cue.start() <= figure.start]
            cue = before[-1] if before else next(iter(cues), None)
            if not figure.vague:
                yield figure, "" if not cue else "max" if cue["max"] else "min", clause


def _against_parking(sentence: str, result: Mapping[str, Any]) -> bool:
    for figure, bound, clause in _bounded(sentence):
        is_rate = figure.unit == RATE or re.match(r" (?:per|for e)", clause[figure.end :])
        is_name = not figure.unit and re.match(r"[ -][A-Z]|-", clause[figure.end :])  # 12 N Oak St
        if figure.unit not in ("space", "") or is_rate or is_name:
            continue
        if BICYCLE.search(clause):
            term = re.search(r"(long|short)[ -]term", clause[figure.start :] + clause)
            keys = [f"bike_{term[1]}"] if term else ["bike_long", "bike_short"]
        elif bound and not CREDIT.search(sentence):
            keys = [f"{bound}_spaces"]
        else:
            continue
        if all(key in result and result[key] != figure.value for key in keys):
            return True
    for clause, denied in _clauses(sentence):
        if BICYCLE.search(clause) or CREDIT.search(sentence):
            continue
        if NO_MAXIMUM.search(clause) and result.get("max_spaces") is not None:
            return True
        minimum = result.get("min_spaces")
        unnumbered = not any(figure.value for figure in find_figures(clause))
        if minimum is not None and unnumbered and PARKING_DUTY.search(clause):
            return denied == bool(minimum)
    return False


def _against_value(sentence: str, finding: Finding) -> bool:
    value, unit = Fraction(str(finding.result["value"])), finding.result.get("unit")
    own = {(figure.value, bound) for figure, bound, _ in _bounded(finding.summary)}
    own_bounds = {bound for number, bound in own if number == value and bound}
    for figure, bound, _ in _bounded(sentence):
        if figure.unit != unit or (figure.value, bound) in own:
            continue
        if figure.value == value:
            if bound and own_bounds:
                return True
        elif bound or re.search(r"(?:\bis|\bbe) $", sentence[: figure.start]):
            return True
    return False


def _against_overlaps(sentence: str, overlaps: list[dict[str, Any]]) -> bool:
    """Unknown is not no: only a layer found clear may be called clear."""
    if UNSURE.search(sentence):
        return False
    denied = NEGATION.search(sentence) or re.search(r"\b(?:clear of|outside|free of)\b", sentence)
    for overlap in overlaps:
        name = overlap["layer"].replace("_", " ").removesuffix("s").removesuffix(" area")
        if name in sentence.lower():
            inside = re.search(
                r"\b(?:overlaps|contains|(?:is|lies) (?:with)?in(?:side)?)\b", sentence
            )
            if (
                overlap["status"] != "clear"
                if denied
                else inside and overlap["status"] != "overlap"
            ):
                return True
    return False
