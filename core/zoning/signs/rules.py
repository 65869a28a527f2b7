"""Tests the `when` of a rule in the data against the facts of a sign or fence."""

from collections.abc import Iterable, Mapping
from operator import ge, gt, le
from typing import Any

Rule = Mapping[str, Any]
Facts = Mapping[str, Any]
COMPARISONS = {"at_least": ge, "over": gt, "at_most": le}


def holds(rule: Rule, facts: Facts) -> bool:
    return all(_passes(test, facts.get(name)) for name, test in rule.get("when", {}).items())


def could_hold(rule: Rule, facts: Facts) -> bool:
    """Whether it holds as far as these facts go, ignoring its tests of any others."""
    tests = rule.get("when", {})
    return all(_passes(tests[name], facts[name]) for name in tests.keys() & facts.keys())


def holding(rules: Iterable[Rule], facts: Facts) -> list[Rule]:
    return [rule for rule in rules if holds(rule, facts)]


def cited(rule: Rule) -> str:
    return f"{rule['text']} ({rule['citation']})."


def _passes(test: Any, fact: Any) -> bool:
    if fact is None:
        return False
    if isinstance(test, dict):
        return all(COMPARISONS[name](fact, bound) for name, bound in test.items())
    wanted = test if isinstance(test, list) else [test]
    return any(each in wanted for each in (fact if isinstance(fact, tuple) else [fact]))
