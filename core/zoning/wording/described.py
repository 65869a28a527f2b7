"""The use that a message describes, weighed against any that it names."""

from dataclasses import dataclass, replace
from math import exp

from ...law.embedding import Embedder
from ..uses.table import use_named, use_status
from .intent import has_no_table, is_sized
from .meaning import NO_USE, Likeness, descriptions, rank_uses
from .naming import Mention, refine
from .reading import Reading
from .sizes import BUILDINGS

# Cosine similarities: to stand for a use unaided, where one is known to be wanted, and
# to take the place of a name.
LIKE_ENOUGH, LIKE_ENOUGH_IF_EXPECTED, LIKE_ENOUGH_TO_OVERRULE = 0.43, 0.4, 0.52
# By how much a description must beat a name: a vague or passing one, and any other.
LEAD_OVER_VAGUE, LEAD_OVER_NAMED, RIVAL_LEAD = 0.04, 0.17, 0.1
TEMPERATURE = 0.045
MOST_SHARE = 0.8  # a match by meaning is never as sure as a name
CONSIDERED = 8


@dataclass(frozen=True)
class Match:
    reading: Reading
    share: float  # of the likely uses, those that would get the same answer
    notice: str
    others: tuple[str, ...]


def settle_use(reading: Reading, embedder: Embedder, *, is_expected: bool) -> Match | None:
    """None where the named use stands, or nothing is like enough."""
    named = next(iter(reading.subjects), None)
    if is_expected and named and (asked := _asked_instead(named, reading)):
        return Match(reading, 0, f"You also named another use: {asked.typed}.", asked.choices[:1])
    is_plain = not reading.message.unexplained and not (named and named.is_activity)
    if named and is_plain and is_expected and (reading.subjects[1:] or not reading.mentions[1:]):
        return None
    if not (wordings := descriptions(reading)):
        return None
    ranked = rank_uses(wordings, embedder)
    if ranked[0].use == NO_USE:
        return None
    ranked = [each for each in ranked if each.use != NO_USE]
    best = ranked[0]
    if best.similarity < (LIKE_ENOUGH_IF_EXPECTED if is_expected else LIKE_ENOUGH):
        return _unconfirmed(reading) if is_expected else None
    if not is_expected and has_no_table(reading, use=best.use):
        return None
    if named:
        own = next(each for each in ranked if each.use in named.choices)
        if own is not best and best.similarity - own.similarity < _lead_needed(
            named, reading, best
        ):
            return _rivalled(reading, own, best) if is_expected else None
        if own is best and named.choices[1:] and not _picks_one(named, ranked, reading):
            return None
        if own is best and is_expected and not (named.choices[1:] or named.is_activity):
            return None
    [use] = refine((best.use,), reading.message, reading.quantities)
    place = next(iter(reading.message.unexplained), named.start if named else 0)
    label = use_named(use).label
    mention = Mention((use,), label, place, place + 1, role="proposes")
    return Match(
        replace(reading, mentions=[mention]),
        min(_agreeing(ranked, reading), MOST_SHARE),
        f"Your description was taken to mean this use: {label}. Check that it fits.",
        tuple(each.use for each in ranked[:3] if each.use != use and _weight(each, best) > 0.05),
    )


def _asked_instead(named: Mention, reading: Reading) -> Mention | None:
    """A use in the question itself, where the one chosen is only in what led up to it."""
    if named.start in reading.question or named.role == "proposes" or is_sized(reading):
        return None
    rivals = (m for m in reading.mentions if m.start in reading.question and m.rank >= 0)
    return next((m for m in rivals if not _alike(m.choices[0], named.choices[0], reading)), None)


def _lead_needed(named: Mention, reading: Reading, best: Likeness) -> float:
    if (
        named.role == "sets_aside"
        or named.is_activity
        or (" " not in named.typed and named.end in reading.message.unexplained)
    ):
        return 0  # it may only describe the next word: "chicken wings"
    if best.similarity < LIKE_ENOUGH_TO_OVERRULE and named.typed != "storefront":
        return 1
    before = reading.message.text(max(named.start - 1, 0), named.start)
    is_customer = before in ("to", "for") and named.typed.endswith("s") and not named.role
    is_vague = (
        is_customer
        or before == "at"
        or named.general
        or named.role == "owns"
        or len(named.choices) > 1
    )
    return LEAD_OVER_VAGUE if is_vague and not is_sized(reading) else LEAD_OVER_NAMED


def _picks_one(named: Mention, ranked: list[Likeness], reading: Reading) -> bool:
    first, second = [each for each in ranked if each.use in named.choices][:2]
    return (
        len(reading.message.unexplained) > 1 and first.similarity - second.similarity > RIVAL_LEAD
    )


def _unconfirmed(reading: Reading) -> Match | None:
    """Only "a shop" was recognised, among words that may say what kind."""
    named = next(iter(reading.subjects), None)
    if not (named and named.general and named.choices[0] not in BUILDINGS):
        return None
    if len(reading.message.unexplained) < 2 or is_sized(reading):
        return None
    return Match(
        reading, 0, f"Only “{named.typed}” was recognised. Name the business to be sure.", ()
    )


def _rivalled(reading: Reading, own: Likeness, best: Likeness) -> Match | None:
    """The name stands, with a warning if the other words point to a different answer."""
    is_close = best.similarity - own.similarity < RIVAL_LEAD / max(
        len(reading.message.unexplained) - 1, 1
    )
    if is_close or _alike(own.use, best.use, reading):
        return None
    notice = f"Your description could also mean another use: {use_named(best.use).label}."
    return Match(reading, 0, notice, (best.use,))


def _agreeing(ranked: list[Likeness], reading: Reading) -> float:
    best, likely = ranked[0], ranked[:CONSIDERED]
    same = sum(_weight(each, best) for each in likely if _alike(each.use, best.use, reading))
    return same / sum(_weight(each, best) for each in likely)


def _weight(each: Likeness, best: Likeness) -> float:
    return exp((each.similarity - best.similarity) / TEMPERATURE)


def _alike(one: str, other: str, reading: Reading) -> bool:
    statuses = [use_status(one, each) == use_status(other, each) for each in reading.districts]
    return one == other or (bool(statuses) and all(statuses))
