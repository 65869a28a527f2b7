"""Fires and the sites within them, by point, name, year or id."""

import re
from dataclasses import replace

import shapely
from rapidfuzz import fuzz
from shapely.geometry.base import BaseGeometry

from ..errors import ServiceError
from .catalogue import Entry, Service, catalogue, slug
from .feature import Feature
from .local import LocalLayer, features, fire_slug
from .measure import acres
from .services.arcgis import Query, literal
from .services.live import Live, gathered

MAX_FOUND = 20
CLOSE_SPELLING = 85
# How many times larger a fire must be than its namesakes for the name and year to mean it.
DOMINANT = 10
AGENCY_ID = re.compile(r"\d{4}-[A-Z\d]{4,7}-[A-Z\d]{4,10}|[A-Z]{2}\d{19}", re.IGNORECASE)
IRWIN_ID = re.compile(r"[\dA-F]{8}(?:-[\dA-F]{4}){3}-[\dA-F]{12}", re.IGNORECASE)
YEAR = re.compile(r"(?:19|20)\d\d")
FILLER = {"the", "fire", "fires", "wildfire", "of", "in", "sector", "unit"}


class FireSites:
    def __init__(self, layers: list[LocalLayer], live: Live | None) -> None:
        self._layers = layers  # the most specific first
        self._entry = catalogue().entry("nepa", "fires")
        self._fires = next((layer for layer in layers if layer.entry.name == "fires"), None)
        self._live = live if not self._fires or self._fires.partial else None

    def at(self, point: shapely.Point, tolerance: float) -> list[Feature]:
        found = []
        for layer in self._layers:
            near = layer.touching(point.buffer(tolerance) if tolerance else point)
            hits = [
                feature
                for feature in features(layer.entry.name, near)
                if not feature.geometry.area or feature.geometry.intersects(point)
            ]
            hits.sort(key=lambda hit: (hit.geometry.area, hit.geometry.distance(point)))
            found += hits
        query = Query(bounds=point.bounds)
        found = self._with_served(found, [query] * len(self._entry.services))
        # Where ground has burned twice, the later fire is the one being recovered from.
        fires = [each for each in found if each.layer == "fires"]
        fires.sort(key=_latest_first)
        return [each for each in found if each.layer != "fires"] + fires

    def get(self, text: str) -> Feature | None:
        held = next(filter(None, (layer.get(text) for layer in self._layers)), None)
        if held and held.layer != "fires":
            return held
        if held:
            agency_id = held.properties["agency_id"] or ""
            current = self.find(agency_id) if self._live and AGENCY_ID.fullmatch(agency_id) else []
            return next((fire for fire in current if fire.id == held.id), held)
        if _id_in(text):
            return next(iter(self.find(text)), None)
        if not YEAR.fullmatch(slug(text)[-4:]):
            return None
        wanted = re.sub(r"-fire(?=-\d{4}$)", "", slug(text))
        named = [
            fire
            for fire in self.find(text)
            if fire.layer == "fires" and fire_slug(fire.name, fire.properties["year"]) == wanted
        ]
        if named and all(named[0].geometry.area > DOMINANT * f.geometry.area for f in named[1:]):
            return named[0]
        return None

    def find(self, text: str) -> list[Feature]:
        held = [f for layer in self._layers for f in features(layer.entry.name, layer.frame)]
        if fire_id := _id_in(text):
            held = [feature for feature in held if fire_id in _ids(feature)]
            queries = [_by_id(self._entry, service, fire_id) for service in self._entry.services]
            return [each for each in self._with_served(held, queries) if fire_id in _ids(each)]
        if exact := [each for each in held if each.layer != "fires" and _is_named(each, text)]:
            return exact
        words = _words(text[:200])
        year = next((int(word) for word in words if YEAR.fullmatch(word)), None)
        name = [word for word in words if word != str(year)]
        if not name and not year:
            return []
        held = [feature for feature in held if _likeness(feature, name, year)]
        queries = [_by_name(self._entry, each, name, year) for each in self._entry.services]
        found = [each for each in self._with_served(held, queries) if _likeness(each, name, year)]
        found.sort(key=lambda each: (-_likeness(each, name, year), -each.geometry.area))
        return found[:MAX_FOUND]

    def year_burned(self, geometry: BaseGeometry) -> int | None:
        """The year of the fire that this shape is, or else of the latest fire at its middle."""
        point = geometry.representative_point()
        fires = features("fires", self._fires.touching(point)) if self._fires else []
        fires = fires or [each for each in self.at(point, 0) if each.layer == "fires"]
        fires.sort(key=_latest_first)
        same = [fire for fire in fires if fire.geometry.equals_exact(geometry, 1e-9)]
        return next((fire.properties["year"] for fire in same or fires), None)

    def _with_served(self, held: list[Feature], queries: list[Query | None]) -> list[Feature]:
        """The services' fires replace local copies of the same fire, under the local id."""
        if not self._live:
            return held
        asked = zip(self._entry.services, queries, strict=True)
        calls = [self._live.start(self._entry, service, q) for service, q in asked if q]
        frames, failure = gathered(calls)
        served: list[Feature] = []
        for frame in frames:
            # A fire can have several rows, one for each time it was mapped.
            latest = frame.dropna(subset="id").sort_values("mapped", ascending=False)
            for fire in features("fires", latest):
                if not any(_is_same_fire(fire, other) for other in served):
                    served.append(_checked(fire))
        if failure and not (served or held or self._fires):
            raise ServiceError(f"Fires could not be looked up: {failure}")
        merged = list(held)
        for fire in served:
            twin = next((each for each in merged if _is_same_fire(fire, each)), None)
            if twin is None:
                merged.append(fire)
            elif twin.properties["agency_id"] == fire.properties["agency_id"]:
                merged[merged.index(twin)] = replace(fire, id=twin.id)
        return merged


def largest_field(entry: Entry, service: Service) -> str:
    return _field(entry, service, "acres")


def _latest_first(fire: Feature) -> int:
    return -(fire.properties["year"] or 0)


def _field(entry: Entry, service: Service, column: str) -> str:
    spellings = {name.casefold() for name in entry.spellings()[column]}
    return next((field for field in service.fields if field.casefold() in spellings), "")


def _by_id(entry: Entry, service: Service, fire_id: str) -> Query | None:
    if IRWIN_ID.fullmatch(fire_id):
        field = _field(entry, service, "irwin_id")
        return Query(f"UPPER({field}) LIKE {literal(f'%{fire_id}%')}")
    # MTBS, which has a year field, is the one whose ids start with a state.
    if fire_id[0].isalpha() != bool(_field(entry, service, "year")):
        return None
    return Query(f"{_field(entry, service, 'id')}={literal(fire_id)}")


def _by_name(entry: Entry, service: Service, name: list[str], year: int | None) -> Query:
    # Names come decorated: "0289 NE DARLENE 3".
    pattern = literal(f"%{'%'.join(name).upper()}%")
    where = f"UPPER({_field(entry, service, 'name')}) LIKE {pattern}"
    if year and (field := _field(entry, service, "year")):
        where += f" AND {field}={year}"
    elif year:
        where += f" AND {_field(entry, service, 'id')} LIKE '{year}-%'"
    return Query(where, largest=largest_field(entry, service), limit=MAX_FOUND)


def _id_in(text: str) -> str:
    text = text.strip("{} ")
    is_id = IRWIN_ID.fullmatch(text) or AGENCY_ID.fullmatch(text)
    # "2022-cedar-creek" has an id's shape, but an id ends in a number.
    return text.upper() if is_id and re.search(r"\d", text.rpartition("-")[2]) else ""


def _ids(feature: Feature) -> set[str]:
    ids = (feature.id, feature.properties.get("agency_id"), feature.properties.get("irwin_id"))
    return {str(each).upper() for each in ids if each}


def _words(text: str) -> list[str]:
    return [word for word in slug(text).split("-") if word and word not in FILLER]


def _is_named(feature: Feature, text: str) -> bool:
    return "".join(_words(text)) in ("".join(_words(each)) for each in (feature.id, feature.name))


def _likeness(feature: Feature, name: list[str], year: int | None) -> float:
    if year and feature.properties.get("year") != year:
        return 0
    words = _words(feature.name)
    spelling = fuzz.ratio(" ".join(name), " ".join(words))
    if set(name) <= set(words):
        return 100 + spelling
    # A number is never a slip: NW-9 is not NW-4.
    is_close = spelling >= CLOSE_SPELLING and not any(map(str.isdigit, "".join(name)))
    return spelling if is_close else 0


def _is_same_fire(one: Feature, other: Feature) -> bool:
    if other.layer != "fires":
        return False
    slugs = {fire_slug(fire.name, fire.properties["year"]) for fire in (one, other)}
    is_namesake = len(slugs) == 1 and one.geometry.intersects(other.geometry)
    return bool(_ids(one) & _ids(other)) or is_namesake


def _checked(fire: Feature) -> Feature:
    """WFIGS rings are often broken, so the mended outline is held against the stated size."""
    stated, measured = fire.properties["acres"], acres(fire.geometry)
    if not stated or abs(measured - stated) <= 0.1 * stated:
        return fire
    caveat = f"The outline measures {measured:,.0f} acres, but the agency reports {stated:,.0f}."
    return replace(fire, properties={**fire.properties, "caveat": caveat})
