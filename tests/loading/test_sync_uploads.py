import json

import pytest

from core.errors import InputError
from core.loading.inventory import inventory
from core.loading.uploads import add_documents, add_layer, remove_sources, safe_name
from core.shelf import Shelf
from tests.servers.publishers import cfr_part

PLAN = b"# Marmot Forest Plan\n\nKeep six snags on each acre.\n"
SQUARE = {"type": "Polygon", "coordinates": [[[-122, 44], [-122, 45], [-121, 45], [-122, 44]]]}
SECTOR = json.dumps({"type": "Feature", "properties": {"id": "Z-1"}, "geometry": SQUARE}).encode()


def listings(settings):
    return {listing.name: listing for listing in inventory(Shelf(settings.home).manifest())}


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("Forest Plan (2024).PDF", "Forest Plan (2024).pdf"),
        ("../../plan.md", "plan.md"),
        ("C:\\Users\\me\\plan.docx", "plan.docx"),
        ("a\0b\n<i>.txt", "a_b_i_.txt"),
        ("é" * 300 + ".md", "é" * 50 + ".md"),
        (".md", "upload.md"),
        ("..", "upload."),
    ],
)
def test_a_file_name_is_made_safe(given, kept):
    assert safe_name(given) == kept


def test_documents_are_added_all_or_none(settings):
    with pytest.raises(InputError, match=r"broken\.pdf"):
        add_documents(settings, [("plan.md", PLAN), ("broken.pdf", b"no PDF")], "nepa")
    with pytest.raises(InputError, match="not one of these kinds"):
        add_documents(settings, [("plan.md", PLAN), ("run.exe", b"MZ")], "nepa")

    assert not Shelf(settings.home).manifest().sources


def test_the_inventory_lists_what_is_held_and_what_is_not(settings):
    rule = ("36-cfr-220.xml", cfr_part("220", "Old words."))
    add_documents(settings, [("../plan.md", PLAN), rule], "nepa", "2024")
    add_layer(settings, ("mine.geojson", SECTOR), "nepa", "Elk winter range")

    found = listings(settings)

    assert (found["7 CFR 1b"].source, found["7 CFR 1b"].standing) == (None, "in_force")
    assert (found["36 CFR 220"].source.edition, found["36 CFR 220"].standing) == ("2024", "removed")
    assert found["40 CFR 1500"].standing == "removed"
    assert (found["Marmot Forest Plan"].domain, found["Marmot Forest Plan"].standing) == (
        "nepa",
        None,
    )
    assert found["Elk winter range"].note.startswith("Partial")
    assert found["Wetlands"].source is None and found["Wetlands"].has_service


def test_a_removed_source_is_gone_from_the_disk(settings):
    ((_, source),) = add_layer(settings, ("a.geojson", SECTOR), "nepa", "sectors", complete=True)
    assert listings(settings)["Burn sectors"].source == source

    remove_sources(settings, [source.key])

    assert listings(settings)["Burn sectors"].source is None
    assert not Shelf(settings.home).folder(source).exists()
