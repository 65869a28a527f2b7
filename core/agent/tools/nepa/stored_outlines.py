"""Storing each outline once, however many earlier versions of the project hold it."""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import Any, TypeVar

from ....nepa.project import Project
from ....sheet import Version

Outline = dict[str, Any]
Past = TypeVar("Past", bound=Version[Project])
KEY = "stored_as"
MOST_CHARACTERS = 4_000_000  # of outlines that only earlier versions hold


class OutlineStore:
    """An earlier version holds only a key. The outline is in today's project, or else in `kept`."""

    def __init__(self, project: Project, kept: dict[str, Outline] | None = None) -> None:
        self.kept, self._size = dict(kept or {}), 0
        self._keys: dict[int, tuple[str, int]] = {}
        self._current = {self._key(u.geometry)[0]: u.geometry for u in project.units if u.geometry}

    def packed(self, versions: list[Past], *, keep_last: bool = False) -> list[Past]:
        """The newest are taken first, and one whose outlines there is no room for is left out."""
        taken: list[Past] = []
        for version in reversed(versions):
            outlines = {self._key(u.geometry): u.geometry for u in version.plan.units if u.geometry}
            new = [
                key for key in outlines if key[0] not in self._current and key[0] not in self.kept
            ]
            size = sum(characters for _, characters in new)
            if not size or self._size + size <= MOST_CHARACTERS or (keep_last and not taken):
                self.kept |= {key[0]: outlines[key] for key in new}
                self._size += size
                taken.append(_swapped(version, lambda outline: {KEY: self._key(outline)[0]}))
        return taken[::-1]

    def unpacked(self, versions: list[Past]) -> list[Past]:
        held = self.kept | self._current
        return [_swapped(each, lambda it: held.get(it.get(KEY, ""), it)) for each in versions]

    def _key(self, outline: Outline) -> tuple[str, int]:
        """With its length as JSON. Versions that were unpacked share one object, read just once."""
        if id(outline) not in self._keys:
            text = json.dumps(outline, sort_keys=True)
            self._keys[id(outline)] = sha256(text.encode()).hexdigest()[:16], len(text)
        return self._keys[id(outline)]


def _swapped(version: Past, swap: Callable[[Outline], Outline]) -> Past:
    units = [
        unit.model_copy(update={"geometry": swap(unit.geometry)}) if unit.geometry else unit
        for unit in version.plan.units
    ]
    return version.model_copy(update={"plan": version.plan.model_copy(update={"units": units})})
