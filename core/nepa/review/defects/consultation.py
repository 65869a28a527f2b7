"""Findings that call for more consultation than the draft reports."""

from collections.abc import Iterator

from ..claims.reading import Claims
from ..claims.species import CONSULTATION_RULE
from ..results import Defect
from ..rules import plain
from ..sentence import Sentence
from .quoting import defect


def check_consultation(claims: Claims) -> Iterator[Defect]:
    yield from _section_7(claims)
    yield from _section_106(claims)


def _section_7(claims: Claims) -> Iterator[Defect]:
    adverse = {e.species: e for e in reversed(claims.determinations) if e.call == "likely"}
    formal = list(claims.saying("reports_formal"))
    informal = list(claims.saying("informal_consultation -heritage_name -heading"))
    # An opinion on the owl alone does nothing for the trout.
    covered = [_named(claims, each) for each in formal]
    for species, determination in adverse.items():
        own = [each for each in informal if species in _named(claims, each)]
        if any(not names or species in names for names in covered) or not informal:
            continue
        if formal and not own:
            continue
        name = claims.species.as_written(species)
        yield defect(
            claims.draft,
            "consultation_mismatch",
            f"No formal consultation for {name}",
            f"The work is likely to adversely affect {name}, and the draft reports only "
            "informal consultation. That finding takes formal consultation.",
            [determination.sentence, *(own or informal)[:2]],
            CONSULTATION_RULE,
        )


def _named(claims: Claims, sentence: Sentence) -> set[str]:
    return {each.species for each in claims.species.mentions(plain(sentence.text))}


def _section_106(claims: Claims) -> Iterator[Defect]:
    heritage = "historic_property|about:heritage_section -species_name"
    adverse = claims.first(f"{heritage} finds_adverse_effect")
    resolved = claims.first("resolves_effect -not_resolved")
    if adverse and not resolved:
        closing = claims.first("not_resolved") or claims.first("review_closed heritage_name")
        yield defect(
            claims.draft,
            "consultation_mismatch",
            "An adverse effect on a historic property is not resolved",
            "The draft finds an adverse effect on a historic property, and reports no agreement "
            "or consultation to resolve it.",
            [adverse, closing],
            "36 CFR 800.6",
        )
    objected = claims.first("officer_objects -hypothetical")
    if objected and not (resolved or _agreed_after(claims, objected)):
        yield defect(
            claims.draft,
            "consultation_mismatch",
            "The preservation officer objected",
            "The draft says that the preservation officer objected, and not how that was settled. "
            "The agency must consult further or ask the Advisory Council to review its finding.",
            [objected],
            "36 CFR 800.4(d)(1)(ii)"
            if claims.first("no_properties") and not claims.first("no_adverse_finding")
            else "36 CFR 800.5(c)(2)",
        )


def _agreed_after(claims: Claims, objected: Sentence) -> bool:
    later = claims.draft.statements[claims.draft.statements.index(objected) :]
    return any(each.meets("settled shpo|near:officer_objects") for each in later)
