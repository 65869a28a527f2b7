"""The uses that a sign or fence serves."""

from collections.abc import Callable, Hashable, Iterable
from itertools import islice, product

from ..datafiles import read_toml
from ..proposal import Proposal, Use
from ..uses.table import all_uses, use_named

Uses = tuple[str, ...]
HOME_OCCUPATION = "home-occupation"  # has sign rules, but no row in the use tables
MOST_READINGS = 200


def readings(proposal: Proposal, *, for_signs: bool = False) -> tuple[str, list[Uses]]:
    """The path that would settle the use, and each set of uses that the sheet may mean.

    The list is empty when the sheet names none.
    """
    rows = {f"uses.{n}.use": row for n, row in enumerate(proposal.uses) if row.use}
    if not rows or proposal.work in ("addition", "accessory"):
        standing = enumerate(proposal.existing.uses)
        rows |= {f"existing.uses.{n}.use": row for n, row in standing if row.use}
    if not rows:
        buildings = read_toml("signs/general.toml")["premises"]["buildings"]
        implied = buildings.get(proposal.building.kind)
        return "uses.0.use", [(implied,)] if implied else []
    choices = [
        [_for_signs(use, row) if for_signs else use for use in row.choices] for row in rows.values()
    ]
    path = next((path for path, row in rows.items() if row.could_be), "uses.0.use")
    return path, list(islice(product(*choices), MOST_READINGS))


def every_use() -> list[Uses]:
    return [(use.id,) for use in all_uses()]


def distinct(possible: Iterable[Uses], treatment: Callable[[Uses], Hashable]) -> list[Uses]:
    """One of each group that the rules treat alike."""
    return list({treatment(uses): uses for uses in possible}.values())


def is_home(use: str) -> bool:
    return use_named(use).group in read_toml("signs/general.toml")["premises"]["home_groups"]


def _for_signs(use: str, row: Use) -> str:
    premises = read_toml("signs/general.toml")["premises"]
    small = premises["small_building"]
    if use == small["use"] and row.units and row.units <= small["units"]:
        return str(small["counts_as"])
    if row.at_home and not is_home(use) and use not in premises["own_rules_at_home"]:
        return HOME_OCCUPATION
    return use
