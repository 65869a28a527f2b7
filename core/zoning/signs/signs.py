"""Holds a proposal's signs to the district's rules, and lists those rules."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import inf

from ..districts import District
from ..figures import capitalized, counted, exact, listed, written
from ..proposal import Lot, Proposal, Sign
from ..uses.table import use_named
from ..verdicts import Verdict
from .cases import Case, Fact, amount, every_case, fact
from .judging import Subject, judge, untabled
from .limits import Limit
from .listing import rows_of
from .premises import Uses, distinct, every_use, readings
from .rules import Facts
from .tables import KINDS, NEARNESS, TYPES, Column, apply, column_for, columns_in

BASES = {"pole": "on poles", "monument": "on a monument base", "masonry": "on a masonry base"}
LIGHTING = {"inside": "lit from inside", "outside": "lit from outside", "none": "unlit"}


def check_signs(proposal: Proposal, district: District) -> list[Verdict]:
    """A verdict for each sign, or for each limit that it misses, and one for too many signs."""
    subjects = [_subject(n, sign) for n, sign in enumerate(proposal.signs)]
    if not subjects or not columns_in(district):
        return [untabled(subject, district) for subject in subjects]
    path, possible = readings(proposal, for_signs=True)
    uses = Fact(path, _premises(district, possible))
    verdicts = []
    for subject, sign in zip(subjects, proposal.signs, strict=True):
        facts = _open_facts(proposal, sign, subject.path, uses, district)
        verdicts += judge(subject, _cases(proposal, sign, facts, district), facts)
    columns = {column_for(district, each) for each in uses.values}
    return verdicts + (_too_many(proposal.signs, columns.pop()) if len(columns) == 1 else [])


def sign_limits(district: District, uses: Sequence[str]) -> list[Limit]:
    """What signs these uses may have. With no use, the rows of each use that has its own."""
    if not columns_in(district):
        return []
    premises = _premises(district, [tuple(uses)] if uses else [])
    columns = {column_for(district, each): each if uses else () for each in premises}
    return [
        row
        for column in columns_in(district)
        if column in columns
        for row in rows_of(column, columns[column], labeled=len(columns) > 1)
    ]


def _premises(district: District, possible: list[Uses]) -> dict[Uses, str]:
    """One set of uses for each way that the rules could treat the premises, with its label."""

    def singled_out(uses: Uses) -> tuple[str, ...]:
        named = [bar["when"].get("uses") for bar in column_for(district, uses).rules("bar")]
        return tuple(use for use in uses if use in named)

    def label(uses: Uses) -> str:
        names = [f"a {use_named(use).label}" for use in singled_out(uses)]
        return listed(names) or column_for(district, uses).heading.get("label", "other uses")

    # A rare use with a rule of its own is not supposed, or no sign could pass without a use.
    possible = possible or [
        uses for uses in every_use() if not column_for(district, uses).heading.get("use_rule")
    ]
    found = distinct(possible, lambda uses: (column_for(district, uses), singled_out(uses)))
    return {uses: label(uses) for uses in found}


def _subject(number: int, sign: Sign) -> Subject:
    details = [
        sign.type and f"type {sign.type}",
        sign.area and amount(exact(sign.area), "area"),
        sign.height and amount(exact(sign.height), "height"),
        sign.lit and LIGHTING[sign.lit],
    ]
    title = capitalized(f"{sign.kind or ''} sign".strip())
    return Subject("sign", f"signs.{number}", title, [str(each) for each in details if each])


def _open_facts(
    proposal: Proposal, sign: Sign, path: str, uses: Fact, district: District
) -> dict[str, Fact]:
    lengths = {Fraction(0): ""}  # for a table that takes no account of the facade
    for column in columns_in(district):
        if segments := column.table.get("segments"):
            feet = [exact(segments["feet"] * n) for n in (1, segments["combined"])]
            lengths = {each: f"{written(each)} ft of facade" for each in feet}
    facade = _exact(proposal.building.facade_length)
    frontages = {0: "a short frontage", inf: "a long frontage"}
    return {
        "uses": uses,
        "kind": fact(f"{path}.kind", sign.kind, {kind: kind for kind in KINDS}),
        "type": fact(f"{path}.type", sign.type, {each: f"type {each}" for each in TYPES}),
        "near_residential": fact("site.near_residential", proposal.site.near_residential, NEARNESS),
        "facade": fact("building.facade_length", facade, lengths, raises_only=True),
        "base": fact(f"{path}.base", sign.base, BASES, raises_only=True),
        "frontage": fact("site.lot_width", frontage_of(proposal.site), frontages, raises_only=True),
    }


def _cases(
    proposal: Proposal, sign: Sign, facts: Mapping[str, Fact], district: District
) -> list[Case]:
    columns = {uses: column_for(district, uses) for uses in facts["uses"].values}
    stated = {
        "area": _exact(sign.area),
        "height": _exact(sign.height),
        "lit": sign.lit,
        "wall_setback": proposal.building.setbacks.front,
    }

    def one(tried: Facts) -> Case:
        column = columns[tried["uses"]]
        count = 1 + sum(
            other.kind == tried["kind"] for other in proposal.signs if other is not sign
        )
        return apply(column, {**tried, **stated, **column.place(tried["uses"]), "count": count})

    return every_case(facts, one)


def _exact(number: float | None) -> Fraction | None:
    return None if number is None else exact(number)


def frontage_of(site: Lot) -> Fraction | None:
    if not site.lot_width:
        return None
    return exact(site.lot_width) + exact(site.lot_depth or 0) * bool(site.corner)


def _too_many(signs: Sequence[Sign], column: Column) -> list[Verdict]:
    """Only where no number of buildings or frontages could allow so many."""
    counts = [("sign", len(signs), column.table.get("most_in_all"))] + [
        (f"{kind} sign", sum(sign.kind == kind for sign in signs), column.cell(kind, "most"))
        for kind in KINDS
    ]
    return [
        Verdict(
            "sign",
            f"Number of {noun}s",
            "fail",
            f"at most {most}",
            str(count),
            column.table["citation"],
            cure=f"Leave out {counted(count - most, noun)}.",
            relief=column.relief,
        )
        for noun, count, most in counts
        if most and count > most
    ]
