"""The City of Milwaukee: the Clerk's ordinance files, the open-data portal and the map server."""

import csv
import zipfile
from contextlib import suppress
from pathlib import Path

from ...errors import ServiceError
from ...geo.catalogue import catalogue
from ...geo.services.live import download
from ...settings import Settings
from ..downloads import Downloader, MissingError, PageError, RefusedError
from ..sources import CityLayer, Dataset, Subchapter


def fetch_subchapter(downloader: Downloader, subchapter: Subchapter) -> Path:
    """One attempt. The Clerk's site is reported to refuse programs, and a refusal is respected."""
    *spellings, last = subchapter.urls
    name = subchapter.files[0]
    try:
        for url in spellings:
            with suppress(MissingError):
                return downloader.file(url, name, once=True).path
        return downloader.file(last, name, once=True).path
    except (RefusedError, PageError):
        refusal = RefusedError("The City's document site refuses automated requests.")
        downloader.leave_alone(last, refusal)
        raise refusal from None


def fetch_dataset(downloader: Downloader, dataset: Dataset) -> Path:
    path = downloader.file(dataset.url, dataset.file).path
    check_fields(dataset, path)
    return path


def fetch_overlay(downloader: Downloader, settings: Settings, overlay: CityLayer) -> Path:
    # The map client would wait afresh, layer after layer, for a server that is down.
    service = catalogue().entry(overlay.domain, overlay.layer).services[0]
    downloader.listing(f"{service.url}?f=json")
    frame = download(overlay.layer, settings, domain=overlay.domain)
    if frame.empty:  # Stored as complete, it would report every site clear.
        raise ServiceError("The City's map server sent no features.")
    path = downloader.folder / f"{overlay.layer}.parquet"
    frame.to_parquet(path)
    return path


def check_fields(dataset: Dataset, path: Path) -> None:
    """Parcels whose zoning column was renamed must not replace parcels that have their zoning."""
    present = {name.strip().casefold() for name in _fields(dataset, path)}
    if missing := [name for name in dataset.fields if name.casefold() not in present]:
        raise ServiceError(f"{dataset.file} lacks the expected fields {', '.join(missing)}.")


def _fields(dataset: Dataset, path: Path) -> list[str]:
    if dataset.file.endswith(".csv"):
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return next(csv.reader([file.readline(50_000)]), [])
    try:
        with zipfile.ZipFile(path) as archive:
            table = next(name for name in archive.namelist() if name.lower().endswith(".dbf"))
    except (zipfile.BadZipFile, StopIteration):
        raise ServiceError(f"{dataset.file} is not a zipped shapefile.") from None
    import pyogrio

    try:
        return list(pyogrio.read_info(f"/vsizip/{path}/{table}")["fields"])
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError):
        raise ServiceError(f"The shapefile in {dataset.file} is damaged.") from None
