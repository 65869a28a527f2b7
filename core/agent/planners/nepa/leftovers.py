"""The parts of a message that no table explains. Any of them may be work, and none is dropped."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from .words import Item, is_among, items_of, wording

MOST_CHARACTERS = 80
COUNTS_ONE = ("a", "an", "new", "some", "another")


@dataclass
class Leftovers:
    work: list[str] = field(default_factory=list)  # "open a gravel pit"
    unread: list[str] = field(default_factory=list)  # probably description: "pumice soils"
    denied: set[str] = field(default_factory=set)  # the words of "no gravel pit"

    def denies(self, phrase: str) -> bool:
        return any(_is_unknown(item) and item.text in self.denied for item in items_of(phrase))


def leftovers_of(items: list[Item]) -> Leftovers:
    found, after_no, in_a_place, describes = Leftovers(), False, False, False
    # "And stock the lake" goes on with the last message's list; "and the deadline" does not.
    in_list = items[:1] == [Item("word", "and")] and not any(i.is_cue("law") for i in items)
    for joint, part in _parts(items):
        in_list &= joint not in (".", "?", "!")
        names_work = any(item.kind == "action" for item in part)
        before_no = list(takewhile(lambda item: not item.is_cue("no"), part))
        after_no &= joint == "or"  # "no pit or quarry"
        live = [] if after_no else before_no
        after_no |= len(before_no) < len(part)
        found.denied |= {item.text for item in part[len(live) :]}
        is_joined = joint in ("plus", "also", "add") or (in_list and joint not in ("but", "or"))
        head = list(takewhile(lambda item: not _places(item), live))
        phrase = _phrase(live)
        describes = _describes(part) or (
            describes and joint == "and" and part[0].text in COUNTS_ONE
        )
        if not describes and (sign := _first_sign(live, names_work)):
            found.work.append(_phrase(sign))
        elif is_joined and not (describes or names_work) and _is_bare_phrase(head):
            # After a comma, "pumice soils" describes the site, where "a zip line" adds to it.
            counted = head[0].text in COUNTS_ONE or any(i.text in ("a", "an") for i in head)
            # "Along a road and ridge" goes on naming the place.
            goes_on = in_a_place and len(head) <= 2 and not head[-1].text.endswith("ing")
            adds = counted or not (joint in (",", ";", "with") or (joint == "and" and goes_on))
            (found.work if adds else found.unread).append(phrase)
        in_list |= names_work
        in_a_place = any(is_among(item, "placing") or _places(item) for item in part[-5:])
    return found


def _parts(items: list[Item]) -> Iterator[tuple[str, list[Item]]]:
    """Each run of words between punctuation and conjunctions, with what came just before it."""
    joint, part = ".", list[Item]()
    for item in [*items, Item("stop", ".", text=".")]:
        adds = item.is_cue("add") and item.text != "too"
        if item.kind == "stop" or adds or (" " not in item.text and is_among(item, "joints")):
            if part:
                yield joint, part
            joint, part = "add" if adds else item.text, []
        else:
            part.append(item)


def _describes(part: list[Item]) -> bool:
    """ "The bridge is out" and "there is a cabin", but not "the plan is to dig a pond"."""
    is_so = any(item.text in ("is", "are", "was", "were", "theres") for item in part[:3])
    proposes = any(item.text in ("to", "be") or item.is_cue("plan") for item in part)
    doing = any(item.text.endswith("ing") and is_among(item, "verbs") for item in part)
    return is_so and not (proposes or doing or any(item.kind == "verb" for item in part))


def _first_sign(part: list[Item], names_work: bool) -> list[Item]:
    """From the first verb or thing that is work and belongs to no known action, to the end."""
    placed = False
    for at, item in enumerate(part):
        rest = part[at + 1 :]
        governs_known = any(each.kind == "action" for each in rest)
        is_theirs = governs_known or (at > 0 and part[at - 1].kind == "action")  # "trail bridge"
        is_thing = item.kind == "word" and is_among(item, "things")
        vague = _is_unpaired(item) and rest[:1] == [Item("word", "work")]
        if (is_thing or vague) and not placed and not is_theirs:
            return part[max(at - 1, 0) :] if names_work else part
        is_verb = item.kind == "verb" or (item.kind == "word" and is_among(item, "verbs"))
        if is_verb and not names_work and not placed:
            target = list(takewhile(lambda each: not _places(each), rest))
            if item.kind == "word" and any(e.kind == "word" and len(e.text) > 4 for e in target):
                return part[at:]  # "mulch the slopes"
            if any(_is_unknown(each) or _is_unpaired(each) for each in target):
                return part[at:]
        intends = (
            item.is_cue("plan", "permission")
            or item.text in wording()["leftovers"]["intending"].split()
        )
        if intends and not names_work and len(rest) > 1 and _is_unknown(rest[0]):
            return rest
        placed = item.text != "for" and (placed or _places(item))
    return []


def _is_unpaired(item: Item) -> bool:
    return item.kind == "object" and item.value in ("road", "trail", "recreation", "weeds")


def _is_bare_phrase(head: list[Item]) -> bool:
    """No clause of its own, no fact that was understood, and some word that is not known."""
    told = any(is_among(item, "telling") and not item.is_cue("plan") for item in head)
    understood = any(item.kind in ("flag", "confirmed", "layer", "draft", "id") for item in head)
    return not told and not understood and any(map(_is_unknown, head))


def _is_unknown(item: Item) -> bool:
    known = ("ordinary", "telling", "placing")
    return item.kind == "word" and not any(is_among(item, name) for name in known)


def _places(item: Item) -> bool:
    return item.is_cue("near", "along") or (is_among(item, "placing") and item.text != "of")


def _phrase(part: list[Item]) -> str:
    return " ".join(item.text for item in part if not item.is_cue("here"))[:MOST_CHARACTERS].strip()
