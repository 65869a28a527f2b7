"""Joining two saves that began from one version of a project, fact by fact."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from ...errors import ConflictError, InputError
from ...nepa.phrasing import capital, listed
from ...nepa.slots import slots
from ...sheet import Origin, Slot
from .record import ProjectRecord

Key = tuple[str, ...]  # a fact's path, with a unit's name for its place in the list
SITE: Key = ("site",)
WHOLE = ("location", "upstream_context")  # each is one fact, however much it holds
MOST_NAMED = 6


@dataclass
class _Fact:
    value: Any = None
    origins: dict[str, Origin] = field(default_factory=dict)  # by the rest of their paths


def merge(
    base: ProjectRecord, mine: ProjectRecord, theirs: ProjectRecord, *, insist: bool = False
) -> ProjectRecord:
    """Both sets of changes. Where they clash, raises ConflictError or, to `insist`, takes mine."""
    was, own, other = _facts(base), _facts(mine), _facts(theirs)
    merged, clashes = {}, []
    for key in dict.fromkeys([*other, *own, *was]):
        before, ours, found = (facts.get(key, _Fact()) for facts in (was, own, other))
        if ours.value != before.value and found.value not in (before.value, ours.value):
            clashes.append(
                f"{_label(key)} was changed elsewhere to {_shown(key, found.value)}, so yours, "
                f"{_shown(key, ours.value)}, was not saved."
            )
        only_confirmed_here = found.value == before.value and ours != before
        merged[key] = ours if ours.value != before.value or only_confirmed_here else found
    if clashes and not insist:
        raise ConflictError(" ".join(clashes[:MOST_NAMED]))
    doubts = [each.doubt for each in (mine, theirs) if each.doubt != base.doubt]
    try:
        return _record(merged, min(doubts, default=base.doubt))
    except ValidationError as error:
        subject = "This was not saved, because it does not fit a change made elsewhere"
        raise ConflictError(str(InputError.from_validation(error, subject))) from None


def differences(before: ProjectRecord, after: ProjectRecord) -> dict[Key, str]:
    """Each fact that differs, with its label and new value."""
    was, now = _facts(before), _facts(after)
    values = {key: now.get(key, _Fact()).value for key in [*now, *was]}
    return {
        key: f"{_label(key)} ({_shown(key, value)[:80]})"
        for key, value in values.items()
        if value != was.get(key, _Fact()).value
    }


def in_brief(changes: dict[Key, str]) -> str:
    named, more = list(changes.values())[:MOST_NAMED], len(changes) - MOST_NAMED
    return listed([*named, f"{more} more"] if more > 0 else named)


def _facts(record: ProjectRecord) -> dict[Key, _Fact]:
    plan = record.plan.model_dump(mode="json", exclude_defaults=True)
    of_units: dict[str, dict[str, Origin]] = defaultdict(dict)
    for path, origin in record.origins.items():
        if path.startswith("units."):
            place, _, rest = path.removeprefix("units.").partition(".")
            of_units[place][f".{rest}"] = origin
    facts = {SITE: _Fact(record.site.model_dump(mode="json"))}
    seen: Counter[str] = Counter()
    for number, unit in enumerate(plan.pop("units", [])):
        name = unit.get("name") or unit.get("feature") or json.dumps(unit, sort_keys=True)
        seen[name] += 1
        facts["units", name, str(seen[name])] = _Fact(unit, of_units[str(number)])
    for key, value in _leaves(plan, ()):
        found = record.origins.get(".".join(key))
        facts[key] = _Fact(value, {"": found} if found else {})
    return facts


def _leaves(value: Any, key: Key) -> Iterator[tuple[Key, Any]]:
    if isinstance(value, dict) and not (key and key[0] in WHOLE):
        for name, inner in value.items():
            yield from _leaves(inner, (*key, name))
    else:
        yield key, value


def _record(facts: dict[Key, _Fact], doubt: float) -> ProjectRecord:
    plan: dict[str, Any] = {"units": []}
    origins: dict[str, Origin] = {}
    for key, fact in facts.items():
        if fact.value is None or key == SITE:
            continue
        if key[0] == "units":
            path = f"units.{len(plan['units'])}"
            plan["units"].append(fact.value)
        else:
            path, holder = ".".join(key), plan
            for step in key[:-1]:
                holder = holder.setdefault(step, {})
            holder[key[-1]] = fact.value
        origins |= {path + rest: origin for rest, origin in fact.origins.items()}
    whole = {"plan": plan, "origins": origins, "doubt": doubt, "site": facts[SITE].value}
    return ProjectRecord.model_validate(whole)


def _label(key: Key) -> str:
    if key[0] == "units":
        return "A unit" if key[1].startswith("{") else f"Unit {key[1]}"
    slot = slots().get(".".join(key))
    return slot.label if slot else capital(", ".join(key).replace("_", " "))


def _shown(key: Key, value: Any) -> str:
    if value is None:
        return "none"
    if key == SITE:
        return str((value["outline"] or {}).get("name") or value["feature_id"] or "none")
    if key[0] == "units":
        sizes = {name: slots().get(f"units.{name}") for name in value if name != "name"}
        stated = [slot.shown(value[name]) for name, slot in sizes.items() if slot]
        return ", ".join(stated) or "as mapped"
    slot = slots().get(".".join(key), Slot("", "text"))
    return f"“{value}”" if slot.kind == "text" else slot.shown(value)
