import json
import os
import subprocess
import sys
import threading

import geopandas as gpd
import pandas as pd
import pytest
from typer.testing import CliRunner

from core.cli import app
from core.errors import InputError
from core.geo.atlas import Atlas
from core.law.library import Library
from core.loading import downloads
from core.loading.importing import import_paths
from core.loading.sources import sources
from core.loading.sync import report, sync
from core.settings import PROJECT_ROOT, Settings
from core.shelf import Shelf
from tests.servers.arcgis import error, square
from tests.servers.dashboard import free_port
from tests.servers.publishers import (
    ADDRESS,
    ADDRESS_INDEX,
    OWNER,
    TAXKEY,
    Publishers,
    Reply,
    cfr_part,
    chapter_file,
    code_title,
    parcel_archive,
    redirect,
    web_page,
    zipped,
)

SOIL_PAGE = "2550-soil-management"


@pytest.fixture
def publishers(monkeypatch):
    monkeypatch.setattr(downloads, "PAUSES", (0, 0, 0))
    monkeypatch.setattr("core.law.stored_documents.load_embedder", lambda settings: None)
    with Publishers() as server:
        yield server


@pytest.fixture
def live(tmp_path, publishers):
    return Settings(home=tmp_path / "home", mirror=publishers.url, live=True)


def statuses(settings, *only):
    return {outcome.name: outcome.status for outcome in sync(settings, only)}


def words(settings, citation):
    passages = Library(Shelf(settings.home), settings).passages(citation)
    return " ".join(passage.text for passage in passages)


def keys(settings):
    return {source.key for source in Shelf(settings.home).manifest().sources}


def environment(settings):
    mirror = {"SITECITE_MIRROR": settings.mirror, "SITECITE_LIVE": "1"}
    return mirror | {"SITECITE_HOME": str(settings.home)}


def command(settings, *arguments):
    return CliRunner().invoke(app, ["sync", *arguments], env=environment(settings))


def test_the_federal_law_is_fetched_with_part_1b_first(live, publishers):
    done = statuses(live, "nepa")

    assert set(done.values()) == {"added"}
    assert keys(live) == set(done) >= {"FSM 2520", "FSM 2550", "FSM 2670", "33 U.S.C. 1344"}
    assert publishers.requests[1].endswith("/2026-08-10/title-7.xml?subtitle=A&part=1b")
    assert publishers.asked("/2025-07-02/title-36.xml?part=220")
    assert len(publishers.asked("titles.json")) == len(publishers.asked("download.shtml")) == 1
    assert "marmot" in words(live, "7 CFR 1b.1(a)")
    assert words(live, "33 U.S.C. 1344").endswith("The words of section 1344.")
    assert "33 U.S.C. 99999" not in keys(live)
    assert [agent.split()[0] for agent in publishers.agents] == ["SiteCite"]


def test_only_new_words_count_as_a_change(live, publishers):
    sync(live, ["7 CFR 1b", "36 CFR 218", "54 USC"])
    publishers.date, publishers.release = "2026-09-01", "119-102not101"
    publishers.words["1b"] = "The official shall count each pika."

    assert statuses(live, "7 CFR 1b", "36 CFR 218", "54 USC") == {
        "7 CFR 1b": "updated",
        "36 CFR 218": "unchanged",
        "54 U.S.C. 306108": "unchanged",
    }
    assert "pika" in words(live, "7 CFR 1b.1")
    editions = {source.edition for source in Shelf(live.home).manifest().sources}
    assert editions == {"eCFR, 2026-09-01", "Release point 119-102not101"}


@pytest.mark.parametrize(
    "fault",
    [*(Reply(status=status) for status in (429, 503, 504, 200)), Reply(b"<DIV5>" * 9, cut=True)],
)
def test_a_passing_fault_is_retried(live, publishers, fault):
    publishers.answer("part=1b", fault, times=2)

    assert statuses(live, "7 CFR 1b") == {"7 CFR 1b": "added"}
    assert len(publishers.asked("part=1b")) == 3


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (Reply(), "empty reply", 4),
        (Reply(status=503), "HTTP 503", 4),
        (Reply(status=404), "HTTP 404", 1),
        (Reply(status=400), "HTTP 400", 1),
        (web_page(), "web page", 1),
        (Reply(b'{"error": "No content"}'), "XML", 1),
        (Reply(cfr_part("1b", "Half of it.")[:-30]), "XML", 1),
        (Reply(cfr_part("2", "Another part.")), "as 7 CFR 2", 1),
        (redirect("http://www.ecfr.gov/plain"), "not HTTPS", 1),
        (redirect("?part=1b"), "keeps redirecting", 6),
    ],
)
def test_a_failed_source_keeps_its_old_copy_and_the_rest_go_on(
    live, publishers, fault, cause, attempts
):
    sync(live, ["7 CFR 1b"])
    publishers.requests.clear()
    publishers.answer("part=1b", fault)

    failed, added = sync(live, ["7 CFR 1b", "50 CFR"])

    assert (failed.status, added.status) == ("failed", "added")
    assert cause in failed.note
    assert len(publishers.asked("part=1b")) == attempts
    assert keys(live) == {"7 CFR 1b", "50 CFR 402"}
    assert "marmot" in words(live, "7 CFR 1b.1")


@pytest.mark.parametrize("headers", [{}, {"Content-Length": None}])
def test_a_download_past_the_cap_is_dropped(live, publishers, monkeypatch, headers):
    monkeypatch.setattr(downloads, "MAX_BYTES", downloads.MEGABYTE)
    publishers.answer("part=1b", Reply(cfr_part("1b", "word " * 300_000), headers=headers))

    (outcome,) = sync(live, ["7 CFR 1b"])

    assert (outcome.status, outcome.note) == ("failed", "The file from www.ecfr.gov is over 1 MB.")
    assert not (Shelf(live.home).root / "incoming").exists()


def test_a_silent_host_is_asked_once_and_other_hosts_still_are(live, publishers, monkeypatch):
    monkeypatch.setattr(downloads, "READ_SECONDS", 1)
    over = threading.Event()
    publishers.answer("www.fs.usda.gov", lambda: over.wait(20) and None)

    done = statuses(live, "directives", "addresses")
    over.set()

    assert done.pop("addresses") == "added"
    assert set(done.values()) == {"failed"}
    assert len(publishers.asked("www.fs.usda.gov")) == 1


def test_with_no_network_each_source_says_so(tmp_path):
    nowhere = Settings(home=tmp_path, mirror=f"http://127.0.0.1:{free_port()}", live=True)

    outcomes = sync(nowhere)

    assert all(each.status == "failed" and "cannot be reached" in each.note for each in outcomes)
    assert not keys(nowhere)


def test_nothing_is_called_when_live_services_are_off(live, publishers):
    with pytest.raises(InputError, match="SITECITE_LIVE=0"):
        sync(live.model_copy(update={"live": False}))
    assert not publishers.requests


def test_a_killed_sync_leaves_the_old_library_and_the_next_one_finishes(live, publishers):
    sync(live, ["7 CFR 1b"])
    before = Shelf(live.home).manifest()
    publishers.words["1b"] = "The official shall count each pika."
    reached, over = threading.Event(), threading.Event()

    def stall():
        reached.set()
        over.wait(60)

    publishers.answer("part=402", stall, times=1)

    arguments = [sys.executable, "-m", "core.cli", "sync", "--only", "7 CFR 1b", "50 CFR 402"]
    no_model = {"HF_HUB_OFFLINE": "1", "SITECITE_MODEL_CACHE": str(live.home / "models")}
    variables = os.environ | environment(live) | no_model
    with subprocess.Popen(arguments, env=variables, cwd=PROJECT_ROOT) as process:
        assert reached.wait(120)
        process.kill()
    over.set()

    assert Shelf(live.home).manifest() == before
    assert "marmot" in words(live, "7 CFR 1b.1")
    assert statuses(live, "7 CFR", "50 CFR") == {"7 CFR 1b": "updated", "50 CFR 402": "added"}


def test_the_command_reports_and_exits_non_zero_only_for_a_failure(live, publishers):
    refused = command(live, "--only", "ordinance")
    assert "CH295-sub4.pdf" in refused.stdout
    assert refused.exit_code == 0

    publishers.answer("part=402", Reply(status=404))
    failed = command(live, "--only", "7 CFR 1b", "50-cfr-402")
    assert failed.exit_code == 1
    assert failed.stdout.splitlines()[-1] == "1 added, 1 failed"
    assert failed.stderr.splitlines() == ["[1/2] 7 CFR 1b", "[2/2] 50 CFR 402"]


@pytest.mark.parametrize("name", ["7 C.F.R. part 1b", "7-cfr-1b", "7 cfr"])
def test_a_source_is_chosen_however_it_is_typed(name):
    assert [item.name for item in sources().chosen([name])] == ["7 CFR 1b"]


@pytest.mark.parametrize("name", ["36 CFR 21", "", "everything"])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(InputError, match="Nothing to sync is called"):
        sources().chosen([name])


@pytest.mark.parametrize(
    ("listing", "cause"),
    [(b'{"titles": [{"number": 7}]}', "up_to_date_as_of"), (b'{"titles": []}', "title 7")],
)
def test_a_date_is_never_guessed(live, publishers, listing, cause):
    publishers.answer("titles.json", Reply(listing))

    assert cause in sync(live, ["7 CFR 1b"])[0].note
    assert not publishers.asked("/full/")


def test_a_section_missing_from_a_title_fails_alone(live, publishers):
    publishers.answer("xml_usc33", Reply(code_title(33, ["1313", "1323", "1344"])))

    done = statuses(live, "33 U.S.C.")

    assert done.pop("33 U.S.C. 1341") == "failed"
    assert keys(live) == set(done) and len(done) == 3


@pytest.mark.parametrize(
    "archive",
    [b"PK not really", zipped({"readme.txt": "Moved."}), zipped({"usc54.xml": "<uscDoc><main>"})],
)
def test_a_bad_archive_is_named(live, publishers, archive):
    publishers.answer("xml_usc54", Reply(archive))

    (outcome,) = sync(live, ["54 U.S.C."])

    assert outcome.status == "failed"
    assert outcome.note.startswith("The archive of title 54")


@pytest.mark.parametrize(
    "link",
    [
        "https://files.example/wo_2550.docx",
        "https://www.fs.usda.gov.files.example/wo_2550.docx",
        "https://www.fs.usda.gov@files.example/wo_2550.docx",
        "/moved/wo_2550.docx",
    ],
)
def test_a_chapter_is_never_fetched_from_another_site(live, publishers, link):
    publishers.answer(SOIL_PAGE, web_page((link, "FSM 2550")))
    publishers.answer("/moved/", redirect("https://files.example/wo_2550.docx"))

    (outcome,) = sync(live, ["FSM 2550"])

    assert outcome.status == "failed" and outcome.link.endswith(SOIL_PAGE)
    assert not publishers.asked("files.example")


def test_a_chapter_is_told_by_its_content_and_not_its_address(live, publishers):
    publishers.answer(SOIL_PAGE, web_page(("/media/7", "wo_2550.doc"), ("/a.pdf", "Privacy")))
    publishers.answer("/media/7", Reply(chapter_file("FSM 2550")))
    publishers.answer("wo_2670.docx", Reply(chapter_file("FSM 2470")))

    assert statuses(live, "FSM 2550", "FSM 2670") == {"FSM 2550": "added", "FSM 2670": "failed"}
    assert keys(live) == {"FSM 2550"}


def test_a_second_address_is_tried_and_a_withdrawn_chapter_may_be_gone(live, publishers):
    for fragment in ("2520-watershed", "1909.15_10", SOIL_PAGE):
        publishers.answer(fragment, Reply(status=404))

    assert statuses(live, "FSM 2520", "FSM 2550", "FSH 1909.15 ch. 10") == {
        "FSM 2520": "added",
        "FSM 2550": "failed",
        "FSH 1909.15 ch. 10": "withdrawn",
    }


@pytest.mark.parametrize("refusal", [Reply(status=403), web_page()])
def test_the_city_is_asked_once_and_its_links_are_listed(live, publishers, refusal):
    publishers.answer("city.milwaukee.gov", refusal)

    outcomes = sync(live, ["ordinance"])

    assert len(publishers.requests) == 1
    assert [outcome.status for outcome in outcomes] == ["refused"] * 11
    assert report(outcomes).count("https://city.milwaukee.gov/") == 11


def test_published_files_replace_their_imported_copies(live, publishers, shared):
    subchapter = shared / "milwaukee/code/CH295-sub1.pdf"
    chapter = shared / "nepa/law/directives/fsh-1909.15-ch40_2010.doc"
    section = shared / "nepa/law/usc/54-usc-306108.xml"
    import_paths([subchapter, chapter, section], live)
    before = keys(live)
    title = b"<uscDoc>" + section.read_bytes().partition(b"?>")[2] + b"</uscDoc>"
    publishers.answer("sub1.pdf", Reply(subchapter.read_bytes()))
    publishers.answer("1909.15_40", Reply(chapter.read_bytes()))
    publishers.answer("xml_usc54", Reply(zipped({"usc54.xml": title})))

    done = statuses(live, "Chapter 295 subchapter 1", "FSH 1909.15 ch. 40", "54 U.S.C.")

    assert done == dict.fromkeys(before, "unchanged")
    assert keys(live) == before


def offline_atlas(settings):
    return Atlas.open("zoning", Shelf(settings.home), settings.model_copy(update={"live": False}))


def test_synced_maps_answer_with_no_network_and_hold_no_owner(live):
    assert set(statuses(live, "maps").values()) == {"added"}

    atlas = offline_atlas(live)
    parcel = atlas.geocode(ADDRESS).parcel
    assert (parcel.id, parcel.properties["zoning"]) == (TAXKEY, "LB2")
    inside = {each.overlap.layer: each.overlap for each in atlas.overlaps(parcel.geometry)}
    assert inside["historic_districts"].name == "Local historic district: Made up"
    assert {overlap.status for overlap in inside.values()} == {"overlap"}
    assert {each.overlap.status for each in atlas.overlaps(square((-87.95, 43.1)))} == {"clear"}
    stored = [pd.read_parquet(file).to_string() for file in live.home.rglob("*.parquet")]
    assert stored and not any(OWNER in table for table in stored)
    assert set(statuses(live, "maps").values()) == {"unchanged"}


def test_a_synced_layer_replaces_a_partial_import(live, tmp_path):
    old = gpd.GeoDataFrame({"TAXKEY": ["9990001000"]}, geometry=[square((-87.95, 43.1))], crs=4326)
    old.to_parquet(tmp_path / "some.parquet")
    import_paths([tmp_path / "some.parquet"], live, layer="parcels")

    assert statuses(live, "parcels") == {"parcels": "updated"}
    assert list(offline_atlas(live).frame("parcels")["id"]) == [TAXKEY]
    assert len(keys(live)) == 1


@pytest.mark.parametrize(
    ("layer", "address", "reply", "cause"),
    [
        ("parcels", "tax.zip", Reply(parcel_archive("Zone")), "FK_Zoning"),
        ("parcels", "tax.zip", Reply(parcel_archive()[:-40]), "not a zipped shapefile"),
        ("addresses", "mai.csv", Reply(b"Service unavailable"), "TAXKEY"),
        ("addresses", "mai.csv", Reply(ADDRESS_INDEX.splitlines()[0]), "no usable rows"),
        ("historic_districts", "/18/query", Reply(json.dumps(error(400, "No")).encode()), "400"),
        ("neighborhoods", "/4/query", Reply(b'{"features": []}'), "no features"),
    ],
    ids=["renamed field", "cut zip", "error text", "header only", "one service down", "empty"],
)
def test_a_faulty_layer_leaves_the_old_one(live, publishers, layer, address, reply, cause):
    sync(live, [layer])
    before = Shelf(live.home).manifest()
    publishers.answer(address, reply)

    (outcome,) = sync(live, [layer])

    assert outcome.status == "failed" and cause in outcome.note
    assert before.sources and Shelf(live.home).manifest() == before


def test_an_export_that_stopped_part_way_is_not_taken(live, publishers):
    rows = "".join(f"{TAXKEY},{number},,N,SAMPLE,ST\n" for number in range(200, 300))
    publishers.answer("mai.csv", Reply(ADDRESS_INDEX + rows.encode()), times=1)
    sync(live, ["addresses"])

    assert "Only 1 record came" in sync(live, ["addresses"])[0].note
    assert Shelf(live.home).manifest().sources[0].details["features"] == 101


def test_a_silent_map_server_is_not_asked_for_each_layer(live, publishers, monkeypatch):
    monkeypatch.setattr(downloads, "READ_SECONDS", 1)
    over = threading.Event()
    publishers.answer("milwaukeemaps", lambda: over.wait(20) and None)

    done = statuses(live, "floodplains", "neighborhoods", "overlay_zones")
    over.set()

    assert set(done.values()) == {"failed"}
    assert len(publishers.requests) == 1
