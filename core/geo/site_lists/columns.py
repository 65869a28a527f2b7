"""Which columns of a list name its sites, by their headings and by what they hold."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from ...errors import InputError
from ..geocoding.addresses import is_milwaukee, parse_address
from ..geocoding.words import DIRECTIONS, OTHER_PLACES, STATES, STREET_TYPES
from .cells import HOUSE_NUMBER, SCIENTIFIC, is_only_an_address, names_a_site, tax_key_in, tidied
from .headings import Role, is_someone_elses, is_the_sites, role_of

CELLS_SAMPLED = 60
# How to know a column that has no heading.
PLACE_TESTS: dict[Role, Callable[[str], bool]] = {
    "city": lambda text: is_milwaukee(text.upper()) or text.upper() in OTHER_PLACES,
    "state": lambda text: text in STATES or text.upper() in ("WI", "WISCONSIN"),
    "zip": lambda text: text.startswith("53") and len(text.partition("-")[0]) == 5,
}


@dataclass(frozen=True)
class SiteColumns:
    """Places in a row, from 0."""

    tax_key: int | None = None
    address: tuple[int, ...] = ()  # one column, or its parts in the order they are written
    unit: int | None = None
    city: int | None = None
    state: int | None = None
    zip: int | None = None


class WhichColumnError(InputError):
    """The sites' column cannot be told, and has to be named."""

    def __init__(self, problem: str, choices: list[str]) -> None:
        self.problem, self.choices = problem, choices
        super().__init__(f"{problem} Name the column to use: {_listed(choices)}.")


def column_names(headings: list[str]) -> list[str]:
    """A name for each column that no other has, for choosing one."""
    plain = [" ".join(heading.split()) for heading in headings]
    folded = [name.casefold() for name in plain]
    return [
        f"{name} (column {at})" if name and folded.count(name.casefold()) > 1
        else name or f"Column {at}"
        for at, name in enumerate(plain, 1)
    ]  # fmt: skip


class ColumnFinder:
    def __init__(self, headings: list[str], rows: list[list[str]], file_name: str) -> None:
        self._headings, self._rows, self._file_name = headings, rows, file_name
        self._names = column_names(headings)
        self._roles = [role_of(heading) for heading in headings]
        self._samples = [
            list(islice(filter(None, (tidied(row[at]) for row in rows)), CELLS_SAMPLED))
            for at in range(len(headings))
        ]
        self._own = [at for at, it in enumerate(headings) if not is_someone_elses(it)]

    def found(self) -> SiteColumns:
        keys = [at for at in self._headed("tax_key") if self._any(at, _is_key)]
        address = self._headed_address()
        if not address:
            holding = [at for at in self._own if self._mostly(at, _is_address)]
            if not (keys and len(holding) > 1):
                address = self._only(holding, "addresses") or self._unheaded_parts()
        if not keys:
            # Beside an address, ten digits under some other heading may be a telephone number.
            eligible = [at for at in self._own if not (address and self._headings[at].strip())]
            keys = [at for at in eligible if at not in address and self._mostly(at, _is_key)]
        if len(keys) > 1:
            keys = [at for at in keys if "tax" in self._headings[at].lower()] or keys
        tax_key = self._only(keys, "tax keys")
        if not (address or tax_key):
            # Each row then gets its own reason.
            address = self._only(self._headed("address", "tax_key"), "addresses")
        if not (address or tax_key):
            problem = f"No column of {self._file_name} seems to hold addresses or tax keys."
            raise WhichColumnError(problem, self._names)
        return self._with_places(address, tax_key[0] if tax_key else None)

    def named(self, name: str) -> SiteColumns:
        """By that column alone, with the rest of its address if that is split."""
        folded = [each.casefold() for each in self._names]
        if (wanted := " ".join(name.split()).casefold()) not in folded:
            count = sum(heading.strip().casefold() == wanted for heading in self._headings)
            problem = f'{self._file_name} has {"more than one" if count else "no"} column "{name}".'
            raise WhichColumnError(problem, self._names)
        at = folded.index(wanted)
        parts = self._headed_parts() or self._unheaded_parts()
        if at in parts and not self._mostly(at, names_a_site):
            return self._with_places(parts, None)
        return self._with_places((at,), None)

    def _headed_address(self) -> tuple[int, ...]:
        whole = [at for at in self._headed("address", "street") if self._mostly(at, _is_numbered)]
        whole = [at for at in whole if self._roles[at] == "address"] or whole
        if not whole and (parts := self._headed_parts()):
            return parts
        whole = whole or [at for at in self._headed("address") if self._any(at, names_a_site)]
        whole = whole or [at for at in self._headed("site") if self._mostly(at, names_a_site)]
        return self._only(
            [at for at in whole if is_the_sites(self._headings[at])] or whole, "addresses"
        )

    def _headed_parts(self) -> tuple[int, ...]:
        numbers = [
            at
            for at in self._headed("number", "address")
            if self._mostly(at, HOUSE_NUMBER.fullmatch)
        ]
        streets = [
            at for at in self._headed("street") or self._headed("address") if at not in numbers
        ]
        if not (numbers and streets):
            return ()
        street = streets[0]
        # A "No." further off counts the rows.
        number = min(numbers, key=lambda at: (at > street, abs(at - street)))
        suffixes = [at for at in self._headed("suffix") if at < street]
        directions = [at for at in self._headed("direction") if self._mostly(at, _is_direction)]
        types = [at for at in self._headed("street_type", "suffix") if self._mostly(at, _is_type)]
        return (number, *suffixes[:1], *directions[:1], street, *types[:1])

    def _unheaded_parts(self) -> tuple[int, ...]:
        """Neighbouring columns that read as an address when put together."""
        rows = list(islice(filter(any, self._rows), CELLS_SAMPLED))
        for start in (at for at in self._own if self._mostly(at, HOUSE_NUMBER.fullmatch)):
            for end in range(min(start + 4, len(self._headings)), start + 1, -1):
                last = end - 1
                is_street = not self._mostly(last, _is_type) and not self._mostly(
                    last, _is_direction
                )
                is_second_word = end - start > 2 and not self._mostly(last - 1, _is_direction)
                if is_street and is_second_word:
                    continue
                joined = [" ".join(filter(None, map(tidied, row[start:end]))) for row in rows]
                if 2 * sum(map(is_only_an_address, joined)) > len(rows):
                    return tuple(range(start, end))
        return ()

    def _with_places(self, address: tuple[int, ...], tax_key: int | None) -> SiteColumns:
        beside = [at for at in range(len(self._headings)) if self._goes_with(at, address)]

        def place(role: Role) -> int | None:
            headed = [at for at in beside if self._roles[at] == role]
            test = PLACE_TESTS.get(role)
            unheaded = [
                at for at in beside if test and not self._roles[at] and self._mostly(at, test)
                and (role == "city" or not self._headings[at].strip())
            ]  # fmt: skip
            if role == "state":  # It may as well be the state of a sale.
                headed = [at for at in headed if self._mostly(at, _is_state)]
            return next(iter(headed or unheaded), None)

        return SiteColumns(
            tax_key, address, place("unit"), place("city"), place("state"), place("zip")
        )

    def _goes_with(self, at: int, address: tuple[int, ...]) -> bool:
        """A bare "City" belongs to the address before it, which may be the owner's."""
        is_own_address = not address or address[0] in self._own
        if at in address or (is_own_address and at not in self._own):
            return False
        if is_the_sites(self._headings[at]):
            return is_own_address
        before = [it for it in range(at) if self._roles[it] == "address" or it in address]
        if not address:
            return not before or before[-1] in self._own
        return not before or before[-1] in address

    def _headed(self, *roles: Role) -> list[int]:
        return [at for at in self._own if self._roles[at] in roles]

    def _mostly(self, at: int, test: Callable[[str], object]) -> bool:
        cells = self._samples[at]
        return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells) > 0

    def _any(self, at: int, test: Callable[[str], object]) -> bool:
        return any(map(test, self._samples[at]))

    def _only(self, columns: list[int], contents: str) -> tuple[int, ...]:
        if len(columns) > 1:
            problem = f"{len(columns)} columns of {self._file_name} hold {contents}."
            raise WhichColumnError(problem, [self._names[at] for at in columns])
        return tuple(columns)


def _is_key(text: str) -> bool:
    return bool(tax_key_in(text) or SCIENTIFIC.fullmatch(text))


def _is_address(text: str) -> bool:
    return names_a_site(text) and not tax_key_in(text)


def _is_numbered(text: str) -> bool:
    """Whether it has a house number, which a street such as "27 St" has not."""
    address = parse_address(text)
    return bool(tax_key_in(text) or (address and not all(map(_is_type, address.words))))


def _is_direction(text: str) -> bool:
    return text.upper().strip(".") in DIRECTIONS


def _is_type(text: str) -> bool:
    return text.upper().strip(".") in STREET_TYPES


def _is_state(text: str) -> bool:
    return text.upper() in STATES or text.upper().startswith("WI")


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name[:60]}"' for name in names[:20]) + (" …" if len(names) > 20 else "")
