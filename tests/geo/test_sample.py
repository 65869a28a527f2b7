import pytest

from core.geo.atlas import Atlas
from core.geo.local import SAMPLE
from core.geo.measure import acres
from core.settings import Settings
from core.shelf import Shelf
from scripts.make_sample import files
from tests.servers.arcgis import square


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    settings = Settings(home=tmp_path_factory.mktemp("empty"), live=False)
    return {name: Atlas.open(name, Shelf(settings.home), settings) for name in ("zoning", "nepa")}


def hits(atlas, site):
    found = [each.overlap for each in atlas.overlaps(site.geometry)]
    everywhere = {"burn_severity", "national_forests", "watersheds", "neighborhoods"}
    return {o.layer: o.acres for o in found if o.status == "overlap" and o.layer not in everywhere}


def test_the_bundled_files_are_what_the_script_makes():
    bundled = {path.relative_to(SAMPLE): path.read_text("utf-8") for path in SAMPLE.glob("*/*")}
    assert bundled == files()


def test_every_layer_says_it_is_a_sample(sample):
    for atlas in sample.values():
        assert atlas.is_sample
        assert all(layer.caveat.startswith("Sample") for layer in atlas.layers)


@pytest.mark.parametrize(
    ("address", "districts"),
    [
        ("500 N Water St", [("C9F(A)", 1.0)]),
        ("119 N Water St", [("C9G", 1.0)]),
        ("404 Sample St", [("LB2", 1.0)]),
        ("420 Sample St", [("LB2", 0.6), ("RT4", 0.4)]),
        ("504 Example Ave", [("RT4", 1.0)]),
        ("504 Storybook Lane", [("RS6", 1.0)]),
        ("300 Storybook Lane", [("RM7", 1.0)]),
        ("300 Fiction Ave", [("PD", 1.0)]),
        ("608 Fiction Ave", []),
    ],
)
def test_the_lots(sample, address, districts):
    town = sample["zoning"]
    found = town.districts(town.geocode(address).parcel)
    assert [(code, round(share, 2)) for code, share in found] == districts


def test_invented_overlays_never_clear_real_ground(sample):
    town = sample["zoning"]
    assert "tax_incremental_districts" in hits(town, town.geocode("404 Sample St").parcel)
    real = town.overlaps(town.feature("3920658000").geometry)
    real += sample["nepa"].overlaps(square((-110, 45)))
    assert {each.overlap.status for each in real} == {"not_checked"}


def test_the_fire(sample):
    atlas = sample["nepa"]
    assert acres(atlas.feature("cedar-creek-2022").geometry) == pytest.approx(127_000, rel=0.001)
    point = atlas.feature("HC-004")
    assert (point.properties["damage_type"], point.properties["severity"]) == ("debris flow", 4)
    there = atlas.at(point.geometry.x, point.geometry.y, tolerance=0.001)
    assert [each.id for each in there] == ["HC-004", "NW-4", "cedar-creek-2022"]
    assert there[1].properties["severity"] == "high"
    assert not {"wilderness", "roadless_areas"} & set(hits(atlas, there[1]))
    assert atlas.find("sector nw4") == [there[1]]
    assert atlas.find("NW-9") == []


def test_the_salvage_units(sample):
    atlas = sample["nepa"]
    assert [hits(atlas, atlas.feature(f"SU-{number}")) for number in (1, 2, 3, 4)] == [
        {},
        {"critical_habitat": pytest.approx(90, abs=1)},
        {"wilderness": pytest.approx(70, abs=1)},
        {"roadless_areas": pytest.approx(150, abs=1)},
    ]
