import json
import zipfile

import geopandas as gpd
import numpy as np
import pytest
import shapely
from shapely.geometry import mapping

from core.errors import InputError, TooLargeError
from core.geo import boundary
from core.geo.boundary import boundary_from_geojson, read_boundary
from core.geo.measure import acres, to_metres
from tests.servers.arcgis import FIRE, WATER_STREET, square

UNIT = square(FIRE, 0.005)


def saved(folder, name, crs=4326, leave_out=""):
    frame = gpd.GeoDataFrame({"name": ["Unit"]}, geometry=[UNIT], crs=4326).to_crs(crs)
    path = folder / name
    driver = "KML" if path.suffix in (".kml", ".kmz") else None
    if path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix in (".zip", ".kmz"):
        (folder / "inner").mkdir()
        frame.to_file(
            folder / "inner" / ("unit.shp" if path.suffix == ".zip" else "doc.kml"), driver
        )
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("__MACOSX/inner/._unit.shp", "litter")
            for part in (folder / "inner").iterdir():
                if part.suffix != leave_out:
                    archive.write(part, f"inner/{part.name}")
    else:
        frame.to_file(path, driver)
    return path


@pytest.mark.parametrize(
    ("name", "crs"),
    [
        *[("a.geojson", 4326), ("a.geojson", 26910), ("a.zip", 2992), ("a.kml", 4326)],
        *[("a.kmz", 4326), ("a.gpkg", 3857), ("a.parquet", 5070)],
    ],
)
def test_every_format_gives_the_same_site(tmp_path, name, crs):
    geometry, notes = read_boundary(saved(tmp_path, name, crs))
    assert geometry.hausdorff_distance(UNIT) < 1e-6
    assert notes == []


def test_the_citys_nad27_files_are_moved_to_match_its_server(tmp_path):
    lot = gpd.GeoSeries([square(WATER_STREET)], crs=4326)
    lot.to_crs(32054).to_file(tmp_path / "a.shp")
    moved = to_metres(read_boundary(tmp_path / "a.shp")[0].centroid)
    assert moved.distance(to_metres(lot[0].centroid)) == pytest.approx(4.8, abs=0.2)
    assert moved.x < to_metres(lot[0].centroid).x


def test_a_bow_tie_is_repaired_with_a_note():
    a, b, c, d, _ = UNIT.exterior.coords
    geometry, notes = boundary_from_geojson(mapping(shapely.Polygon([a, c, b, d])))
    assert acres(geometry) == pytest.approx(acres(UNIT) / 2, rel=0.01)
    assert "Repaired" in notes[0]


def test_overlapping_parts_are_counted_once():
    geometry, _ = boundary_from_geojson(mapping(shapely.MultiPolygon([UNIT, square(FIRE, 0.001)])))
    assert geometry.equals(UNIT)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"type": "FeatureCollection", "features": []}, "no shapes"),
        ({"type": "Polygon", "coordinates": []}, "no shapes"),
        ({"type": "Polygon", "coordinates": "soon"}, "not valid GeoJSON"),
        ({"type": "Point", "coordinates": [float("nan"), 1]}, "not valid GeoJSON"),
        ({"acres": 3}, "not GeoJSON"),
        (mapping(square((2.35, 48.85))), "outside the United States"),
        (mapping(square((-79.4, 43.7))), "outside the United States"),
        (mapping(square(FIRE[::-1])), "not longitude and latitude"),
        (mapping(square((566_000, 4_842_000), 100)), "not longitude and latitude"),
    ],
)
def test_refused_with_the_cause(document, cause):
    with pytest.raises(InputError, match=cause):
        boundary_from_geojson(document)


@pytest.mark.parametrize("place", [(-149.9, 61.2), (-131.6, 55.3), (-65.8, 18.3), (-91, 48)])
def test_forests_at_the_edges_of_the_country(place):
    assert boundary_from_geojson(mapping(square(place)))[1] == []


def test_points_in_no_order():
    scribble = np.random.default_rng(1).random((500, 2)) / 10 + FIRE
    with pytest.raises(InputError, match="crosses itself too often"):
        boundary_from_geojson(mapping(shapely.Polygon(scribble)))


def test_too_many_vertices(monkeypatch):
    monkeypatch.setattr(boundary, "MAX_VERTICES", 4)
    with pytest.raises(TooLargeError, match="5 vertices"):
        boundary_from_geojson(mapping(UNIT))


def test_a_shapefile_without_its_coordinate_system(tmp_path):
    with pytest.raises(InputError, match=r"\.prj"):
        read_boundary(saved(tmp_path, "a.zip", leave_out=".prj"))


def test_an_archive_bomb(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.kml", bytes(30_000_000))
    with pytest.raises(TooLargeError, match="would unpack"):
        read_boundary(tmp_path / "a.zip")


@pytest.mark.parametrize("suffix", ["zip", "kml", "gpkg", "parquet", "geojson", "shp", "txt"])
@pytest.mark.parametrize("content", ["", "[" * 5000, "<OGRVRTDataSource></OGRVRTDataSource>"])
def test_a_file_that_is_not_what_it_says(tmp_path, suffix, content):
    (tmp_path / f"a.{suffix}").write_text(content)
    with pytest.raises(InputError, match=f"a.{suffix}"):
        read_boundary(tmp_path / f"a.{suffix}")


def test_geojson_saved_by_notepad(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(mapping(UNIT)), encoding="utf-16")
    assert read_boundary(tmp_path / "a.json")[0].equals(UNIT)
