"""What each cell of the dimension tables requires, as compiled by scripts/compile_cells.py."""

from functools import cache
from typing import Literal

from pydantic import BaseModel

from ..datafiles import FOLDER

FILE = FOLDER / "dimensions" / "compiled.json"
Kind = Literal[
    "figure",
    "no_rule",
    "not_applicable",
    "by_lot_width",  # from the table of heights and facades
    "borrowed",  # from the district in `column`
    "share_of_width",
    "share_of_lot",
    "average",  # of the neighbors' setbacks
    "formula",
    "as_principal",  # the standard that the main building must meet
    "words",  # no figure can be computed
]


class Rule(BaseModel, frozen=True, extra="forbid"):
    kind: Kind
    text: str = ""  # the cell in plain words, where code cannot write them
    value: float | None = None
    exception: str = ""  # as printed after the figure
    column: str = ""
    percent: int = 0
    cap: int | None = None
    between: tuple[int, int] | None = None  # the least and most that a share of the lot can be
    terms: dict[str, float] = {}  # of a formula, by the ordinance's letters
    combined: float | None = None  # for both side setbacks
    if_residential: float | None = None  # in place of `value`
    if_no_alley: float | None = None
    if_alley: float | None = None
    unless_floor_area_ratio_under: float | None = None
    unless_built_before: int | None = None
    like_the_house: bool = False  # it is also held to the main building's own figure
    lot_area_for: tuple[int, ...] = ()  # for one unit, two units, and so on
    lot_area_each: int = 0  # past those


class Compiled(BaseModel):
    format: Literal[1] = 1
    rules: dict[str, Rule]  # by the cell as printed


@cache
def compiled_rules() -> dict[str, Rule]:
    return Compiled.model_validate_json(FILE.read_bytes()).rules
