"""Compiles the dimension tables' cells into typed rules: python -m scripts.compile_cells

`extract_tables` runs it. Run it by itself after editing awkward_cells.toml or in-the-text.toml.
"""

import re
import tomllib
from pathlib import Path
from typing import Any

from core.zoning.dimensions.cells import all_columns
from core.zoning.dimensions.rules import FILE, Compiled, Rule

AWKWARD = tomllib.loads(Path(__file__).with_name("awkward_cells.toml").read_text("utf-8"))["cell"]
NO_RULE = ("none", "no requirement", "no restriction", "no buffer required")
# The general figure, then any exception. RB1's supportive housing cell lacks its semicolon.
FIGURE = re.compile(r"([\d,]+(?:\.\d+)?) ?(?:%|ft|feet|sq\. ft)?(?:; (.+)| (\d.+))?")
SHARE_OF_WIDTH = re.compile(r"(\d+)% of lot width but \w+ more than (\d+) ft")
AVERAGE = re.compile(r"(?:average|avg\.)(?:,? but \w+ more than (\d+) ?ft)?")
BORROWED = re.compile(r"same as (R\w\d)")
# Some cells are printed with a lower-case "(z)".
TERM = re.compile(r"(-?)\s*([\d.]+)\s*\(([WXYZ])\)", re.IGNORECASE)


def compiled() -> str:
    cells = {cell.printed for column in all_columns().values() for cell in column.values()}
    rules = {printed: compile_cell(printed) for printed in sorted(cells)}
    return Compiled(format=1, rules=rules).model_dump_json(indent=1, exclude_unset=True) + "\n"


def compile_cell(printed: str) -> Rule:
    entry: dict[str, Any] = next(
        (each for each in AWKWARD if printed.startswith(each["starts"])), {}
    )
    given = {name: value for name, value in entry.items() if name != "starts"}
    return Rule(**(given if "kind" in given else _parsed(printed) | given))


def _parsed(printed: str) -> dict[str, Any]:
    text = printed.rstrip("*").removesuffix(".")
    if not text:
        return {"kind": "by_lot_width"}
    if text.lower() in NO_RULE:
        return {"kind": "no_rule"}
    if text.lower() in ("na", "not applicable"):
        return {"kind": "not_applicable"}
    if match := BORROWED.match(text):
        return {"kind": "borrowed", "column": match[1]}
    if match := FIGURE.fullmatch(text):
        exception = {"exception": match[2] or match[3]} if match[2] or match[3] else {}
        return {"kind": "figure", "value": match[1].replace(",", "")} | exception
    if match := SHARE_OF_WIDTH.fullmatch(text):
        return {"kind": "share_of_width", "percent": match[1], "cap": match[2]}
    if match := AVERAGE.fullmatch(text):
        return {"kind": "average"} | ({"cap": match[1]} if match[1] else {})
    if terms := {name.upper(): sign + factor for sign, factor, name in TERM.findall(text)}:
        return {"kind": "formula", "terms": terms}
    kind = "as_principal" if text.startswith("Same as principal") else "words"
    text = text.replace("Same as principal", "the same as for the principal")
    return {"kind": kind, "text": text[0].lower() + text[1:]}


def main() -> None:
    FILE.write_text(compiled(), encoding="utf-8")


if __name__ == "__main__":
    main()
