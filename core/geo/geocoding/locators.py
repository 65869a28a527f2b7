"""Geocoders: the City's own, and Mapbox. Their replies pick a parcel and are never stored."""

import json
from typing import NamedTuple

from ...errors import ServiceError
from ...settings import Settings
from ..catalogue import catalogue
from ..services.arcgis import MALFORMED, ArcGIS
from ..services.web import fetch

STRONG_SCORE = 90


class Place(NamedTuple):
    address: str
    lon: float
    lat: float
    is_on_parcel: bool  # the City places an address on its lot; Mapbox may only estimate


def city_places(client: ArcGIS, text: str) -> list[Place]:
    found = client.locate(catalogue().locators["city"], text)
    return [Place(address, lon, lat, score >= STRONG_SCORE) for address, score, lon, lat in found]


def mapbox_places(settings: Settings, text: str) -> list[Place]:
    assert settings.mapbox_token is not None
    request = {
        "q": text.replace(";", " "),
        "country": "us",
        "limit": 5,
        "bbox": ",".join(map(str, catalogue().extents["zoning"])),
        "access_token": settings.mapbox_token.get_secret_value(),
    }
    body = fetch(settings, catalogue().locators["mapbox"], request)
    try:
        return [
            Place(
                str(each["properties"].get("full_address", "")),
                float(each["geometry"]["coordinates"][0]),
                float(each["geometry"]["coordinates"][1]),
                is_on_parcel=False,
            )
            for each in json.loads(body)["features"]
        ]
    except MALFORMED:
        raise ServiceError("Mapbox sent an unexpected reply.") from None
