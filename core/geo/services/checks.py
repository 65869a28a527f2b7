"""Whether each map service and geocoder answers, and still has the fields expected of it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from ...errors import ServiceError
from ...settings import Settings
from ..catalogue import Service, catalogue
from ..columns import plain_name
from ..geocoding.locators import mapbox_places
from .arcgis import ArcGIS

KNOWN_ADDRESS = "200 E Wells St"  # City Hall


@dataclass(frozen=True)
class ServiceCheck:
    name: str
    url: str
    works: bool
    problem: str = ""
    missing_fields: list[str] = field(default_factory=list)


def check_services(settings: Settings) -> list[ServiceCheck]:
    """Try every service once."""
    client = ArcGIS(settings, pauses=())
    locators = catalogue().locators
    targets = [(e.title, service) for e in catalogue().entries for service in e.services]
    targets = [target for target in targets if not target[1].optional]
    targets.append(("City address locator", Service(url=locators["city"])))
    if settings.mapbox_token:
        targets.append(("Mapbox geocoder", Service(url=locators["mapbox"])))

    def check(target: tuple[str, Service]) -> ServiceCheck:
        title, service = target
        name = f"{title} ({service.label})" if service.label else title
        present: dict[str, str] = {}
        try:
            if service.url == locators["city"]:
                client.locate(service.url, KNOWN_ADDRESS)
            elif service.url == locators["mapbox"]:
                mapbox_places(settings, KNOWN_ADDRESS)
            else:
                present = client.describe(service.url).fields
        except ServiceError as error:
            return ServiceCheck(name, service.url, False, str(error))
        missing = [field for field in service.fields if plain_name(field) not in present]
        return ServiceCheck(name, service.url, True, missing_fields=missing)

    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(check, targets))
