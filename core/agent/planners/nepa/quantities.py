"""Every figure in a message: how much, of what, and whether it sets or changes an amount."""

from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Literal

from ....nepa.project import ROADS
from .words import Item, is_among, wording

ROAD = "road"  # of no stated kind
SHARE = "share"
LENGTHS = ("mile", "foot")
LISTING = ("and", ",")
REACH = 6  # how many words a figure may be from what it describes
OLDEST_FIRE = 120  # months; "80 year old" is the age of a stand

# was: "not 420". aside: "300 feet from the creek". either: "cut 20 acres", which may mean by or
# to. vague: "a few miles", or "0.3 miles each".
Role = Literal["is", "up", "down", "either", "was", "aside", "vague"]


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str  # acre, mile, foot, month, SHARE, or "" for a bare number
    start: int
    end: int  # the item after its last
    text: str
    role: Role = "is"
    subject: str = ""  # an action, an object such as ROAD, or "fire" for the time since one
    subject_at: int = -1
    is_aimed: bool = False  # after "to" or "by"
    is_floor: bool = False  # "more than 250 acres"
    is_plain: bool = False  # no other words in its clause could be what it measures


def quantities_of(items: list[Item]) -> list[Quantity]:
    found: list[Quantity] = []
    for at in range(len(items)):
        if (not found or at >= found[-1].end) and (figure := _figure_at(items, at)):
            found.append(figure)
    found = [_described(each, items) for each in _with_shared_units(found, items)]
    found = [each for each in found if each.unit or _is_a_measure(each, items)]
    if any(each.unit in LENGTHS for each in found):
        found = [each for each in found if not _counts_roads(each, items)]
    found = [replace(e, role="vague") if _counts_roads(e, items) else e for e in found]
    return _with_former_values(_with_shared_roles(found, items), items)


def _figure_at(items: list[Item], at: int) -> Quantity | None:
    item, after = items[at], _side(items, at + 1, 1)
    if item.kind == "word" and (factor := wording()["multiples"].get(item.text)):
        return Quantity(factor, SHARE, at, at + 1, item.text, is_aimed=True)
    between = list(takewhile(lambda each: each.kind not in ("unit", "number"), after))
    has_unit = len(between) < min(len(after), 3) and after[len(between)].kind == "unit"
    # "200 burned acres" is one figure; "2 million board feet" and "230 next year" are not.
    has_unit = has_unit and (
        all(is_among(each, "fillers") or each.is_cue("more", "less") for each in between)
        or (after[len(between)].value == "acre" and item.kind == "number")
    )
    is_one = item.text in ("a", "an", "another") and all(e.is_cue("more") for e in between)
    is_vague = item.kind == "word" and is_among(item, "vague")
    if item.kind != "number" and not (has_unit and (is_one or is_vague)):
        return None
    value, unit, end = item.number if item.kind == "number" else 1, "", at + 1
    if has_unit:
        end += len(between) + 1
        unit, factor = wording()["units"][items[end - 1].value]
        tail = items[end : end + 3]
        if [each.text for each in tail[:2]] == ["and", "a"] and 0 < tail[-1].number < 1:
            is_own = not any(each.kind == "unit" for each in items[end + 3 : end + 5])
            value, end = value + tail[-1].number * is_own, end + 3 * is_own  # "a mile and a half"
        value *= factor
    elif len(between) < min(len(after), 4) and after[len(between)].kind == "unit":
        # "300 or so feet" must not be taken for a bare 300, nor passed over.
        far, factor = wording()["units"][after[len(between)].value]
        if far in ("acre", "foot"):
            value, unit, end, is_vague = value * factor, far, end + len(between) + 1, True
    text = " ".join(each.text for each in items[at:end])
    return Quantity(round(value, 4), unit, at, end, text, "vague" if is_vague else "is")


def _with_shared_units(found: list[Quantity], items: list[Item]) -> list[Quantity]:
    """ "From 1.5 to 0.9 miles" and "200 or 300 acres" give the unit once."""
    shared = list(found)
    for index, (first, second) in enumerate(pairwise(found)):
        gap = [each.text for each in items[first.end : second.start]]
        is_range = gap == ["and"] and items[first.start - 1].text == "between"
        if second.unit and not first.unit and (is_range or gap in (["or"], ["to"], ["down", "to"])):
            shared[index] = replace(first, unit=second.unit)
        if not first.unit and not gap and second.unit and first.value > 1:  # "three 90-acre units"
            shared[index + 1] = replace(second, role="vague", text=f"{first.text} {second.text}")
        elif is_range or gap == ["or"]:
            text = " ".join([first.text, *gap, second.text])
            shared[index + 1] = replace(second, role="vague", text=text)
    return shared


def _with_shared_roles(found: list[Quantity], items: list[Item]) -> list[Quantity]:
    """ "Add 20 acres and 0.2 miles" adds both."""
    shared = found[:1]
    for figure in found[1:]:
        lead = [e for e in _side(items, figure.start - 1, -1) if not is_among(e, "fillers")]
        goes_on = not lead and any(e.text == "and" for e in items[shared[-1].end : figure.start])
        inherits = goes_on and figure.role == "is" and shared[-1].role in ("up", "down", "either")
        shared.append(replace(figure, role=shared[-1].role) if inherits else figure)
    return shared


def _side(items: list[Item], at: int, step: int) -> list[Item]:
    """From `at` outward, as far as the end of the clause."""
    run = items[at : at + 2 * REACH] if step > 0 else items[max(at - 2 * REACH, 0) : at + 1][::-1]
    ends = ("and", "but", "with", "then", "plus", "except")
    return list(takewhile(lambda each: each.kind != "stop" and each.text not in ends, run))


def _described(figure: Quantity, items: list[Item]) -> Quantity:
    before, after = _side(items, figure.start - 1, -1), _side(items, figure.end, 1)
    lead = [e for e in before if not (is_among(e, "fillers") or e.is_cue("ceiling", "floor"))]
    last = lead[0] if lead else Item("stop", "")
    aims = any(each.text == "up to" for each in before[:2]) and not last.is_cue("add")
    aims |= last.text.split()[-1:] in (["to"], ["at"], ["by"]) or last.text.startswith("make")
    if not figure.unit and figure.text[0].isalpha() and 0 < figure.value < 1:
        whole = any(each.is_cue("here", "it") or is_among(each, "wholes") for each in after[:3])
        if whole or last.text in ("by", "in") or Item("object", ROAD) in after[:3]:
            figure = replace(figure, unit=SHARE)  # "half the unit", "cut it in half"
    subject, subject_at = _subject(figure, before, after)
    is_floor = any(each.is_cue("floor") or each.text == "over" for each in before[:2])
    is_floor |= [each.text for each in after[:2]] == ["or", "more"]
    is_ceiling = is_floor and any(each.is_cue("no") for each in before)  # "don't need more than"
    others = [each for each in (*before, *after) if each.kind in ("word", "verb", "layer", "flag")]
    others += [each for each in (*before, *after) if each.is_cue("method", "law")]
    figure = replace(
        figure,
        subject=subject,
        subject_at=subject_at,
        is_aimed=figure.is_aimed or aims or is_ceiling,
        is_floor=is_floor and not is_ceiling,
        is_plain=all(is_among(each, "plain", "raising", "lowering", "fillers") for each in others),
    )
    if _is_aside(figure, lead, after):
        return replace(figure, role="aside")
    # "To 4 chains" is in a unit that is not known.
    is_foreign = not figure.unit and subject in (ROAD, *ROADS.values()) and not figure.is_plain
    is_foreign &= (
        bool(after) and after[0].kind == "word" and not is_among(after[0], "plain", "fillers")
    )
    is_repeated = any(each.text in ("each", "apiece", "per") for each in after[:4])
    if figure.role == "vague" or is_foreign or is_repeated:
        return replace(figure, role="vague")
    return replace(figure, role=_role(figure, items, lead, after))


def _subject(figure: Quantity, before: list[Item], after: list[Item]) -> tuple[str, int]:
    """What it measures: "2 miles of temp road", or else "salvage 200 acres"."""
    if figure.unit == "month":
        past = any(each.is_cue("since") for each in after) and figure.value <= OLDEST_FIRE
        return "fire" if past else "", -1
    for side, edge, step in ((after, figure.end, 1), (before, figure.start - 1, -1)):
        for offset, item in enumerate(side[: REACH + (step < 0) * REACH]):
            is_road = item.value == ROAD or item.value in ROADS.values()
            is_purpose = item.text == "for" and any(each.kind == "action" for each in before)
            if step > 0 and (item.kind == "number" or item.is_cue("no") or is_purpose):
                break
            is_line = is_road or item.value in wording()["lines"]["subjects"]
            fits = is_line if figure.unit in LENGTHS else not (is_road and figure.unit == "acre")
            if item.kind in ("action", "object") and fits and (is_line or item.kind == "action"):
                return item.value, edge + offset * step
    return "", -1


def _is_aside(figure: Quantity, lead: list[Item], after: list[Item]) -> bool:
    last, following = (side[0] if side else Item("stop", "") for side in (lead, after))
    if figure.unit == "acre":
        burned = not figure.subject and any(each.text.endswith("fire") for each in lead[:2])
        return burned or following.text in ("fire", "wildfire", "burn")
    if figure.unit == SHARE:  # "80 percent mortality"
        return following.kind == "word" and not is_among(following, "plain", "fillers", "wholes")
    if figure.unit not in LENGTHS:
        return False
    if not figure.subject and any(is_among(each, "distances") for each in lead):
        return True
    is_distance = following.is_cue("from") or is_among(following, "distances")
    is_place = last.is_cue("along") or last.text in ("on", "within")
    is_built = figure.subject in ROADS.values() and following.text == "of"
    changes = figure.is_aimed or is_among(last, "lowering")
    return (is_distance and not changes) or (is_place and not is_built)


def _role(figure: Quantity, items: list[Item], lead: list[Item], after: list[Item]) -> Role:
    last = lead[0] if lead else Item("stop", "")
    beside = [last, *items[figure.start : figure.end], *after[:1]]
    lowers = any(is_among(each, "lowering") for each in lead)
    raises = any(is_among(each, "raising") for each in lead)
    if figure.unit == SHARE and last.text == "in":  # "cut it in half"
        return "is"
    if last.is_cue("by"):
        return "either" if lowers == raises else "down" if lowers else "up"
    has_more = any(each.is_cue("more", "less") for each in beside)  # "make it 60 acres bigger"
    if (figure.is_aimed or figure.is_floor) and not has_more:
        return "is"
    if any(each.is_cue("less") or each.text == "off" for each in beside):
        return "down"
    if any(each.is_cue("more") for each in beside):
        return "down" if lowers else "up"
    is_taken = any(each.is_cue("from") or each.text.startswith("out") for each in after[:4])
    if is_among(last, "lowering"):
        return "either" if last.text in ("cut", "leave", "leaving") and not is_taken else "down"
    joined = items[figure.start - 1].text == "plus"
    if joined or any(each.is_cue("add") for each in (*lead, *after)):
        return "up"
    is_told = any(each.text in ("is", "be", "need", "leaves") for each in lead[:2])
    if not is_told and any(is_among(e, "lowering", "raising") and e.kind != "verb" for e in lead):
        return "either"  # "shorten the road 0.3 miles"
    own = takewhile(lambda each: each.kind not in ("action", "object", "flag"), lead)
    is_denied = any(each.is_cue("no") for each in own)  # "we don't need a mile of it"
    is_denied |= any(
        is_among(e, "lowering") and e.kind != "verb" and e.text != "without" for e in after
    )
    return "either" if is_denied or (figure.unit == SHARE and lowers) else "is"


def _counts_roads(figure: Quantity, items: list[Item]) -> bool:
    """ "Two temp roads" and "one of the spurs" give no length."""
    named = items[figure.subject_at].text if figure.subject_at >= figure.end else ""
    is_count = not figure.unit and figure.value in range(1, 10) and not figure.is_aimed
    return is_count and named.removesuffix("s").endswith(("road", "spur"))


def _is_a_measure(bare: Quantity, items: list[Item]) -> bool:
    """Not "this one", "unit 4", "the 2022 fire" or "3 culverts"."""
    earlier = (e for e in items[: bare.start][::-1] if e.kind != "number" and e.text not in LISTING)
    before = next(earlier, Item("stop", ""))
    if (
        bare.start
        and items[bare.start - 1].text in LISTING
        and items[bare.start - 2].kind != "number"
    ):
        before = items[bare.start - 1]
    after = _side(items, bare.end, 1)
    if (bare.is_aimed or bare.subject_at >= bare.end) and bare.subject in (ROAD, *ROADS.values()):
        return True
    is_label = is_among(before, "labels") and not bare.text.count(".") and before.kind != "action"
    counts = bool(after) and after[0].kind != "cue" and not is_among(after[0], "plain", "fillers")
    is_pronoun = bare.text == "one" and len(items) > 2 and not bare.is_aimed
    return not (is_label or counts or is_pronoun)


def _with_former_values(found: list[Quantity], items: list[Item]) -> list[Quantity]:
    """A figure is the old one only beside a new one: "salvage from 200 acres" has none."""

    def kind(figure: Quantity) -> str:
        return "mile" if figure.unit in LENGTHS else figure.unit

    settled = list(found)
    for index, (first, second) in enumerate(pairwise(found)):
        if kind(first) != kind(second) and first.unit and second.unit:
            continue
        if len({first.subject, second.subject} - {"", ROAD}) > 1:
            continue
        gap = items[first.end : second.start]
        leads = [
            [each for each in _side(items, figure.start - 1, -1) if not is_among(each, "fillers")]
            for figure in (first, second)
        ]
        old_first, old_second = (bool(lead) and _marks_former(lead[0]) for lead in leads)
        leads_on = bool(gap) and gap[-1].text.endswith("to") and gap[0].text != "and"
        leads_on &= not any(each.kind == "stop" or each.text in ("and", "with") for each in gap)
        is_whole = first.unit == second.unit == "acre" and any(
            is_among(each, "wholes") or each.text == "of" for each in items[second.end :][:1]
        )
        if is_whole and any(each.text.split()[-1] in ("of", "in") for each in gap[-2:]):
            settled[index + 1] = replace(second, role="aside")  # "90 acres of a 640 acre unit"
        elif old_second and not leads_on:
            settled[index + 1] = replace(second, role="was")
            settled[index] = _inheriting(settled[index], second)
        elif (
            leads_on
            or any(each.is_cue("correct") for each in gap)
            or (old_first and not leads[0][0].is_cue("from"))
        ):
            settled[index] = replace(first, role="was")
            settled[index + 1] = _inheriting(second, first)
    return settled


def _marks_former(item: Item) -> bool:
    return item.text in ("from", "not", "instead of", "rather than", "was")


def _inheriting(new: Quantity, old: Quantity) -> Quantity:
    named = new if new.subject else old
    role = "is" if new.role == "either" else new.role
    unit = new.unit or old.unit
    return replace(new, unit=unit, role=role, subject=named.subject, subject_at=named.subject_at)
