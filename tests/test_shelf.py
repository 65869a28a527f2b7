import json

import pytest

from core.errors import InputError
from core.shelf import Shelf, Source


def note(key, text, built=None):
    def build(folder):
        if built is not None:
            built.append(key)
        (folder / "text").write_text(text)
        return Source(key=key, kind="document", domain="nepa", title=key)

    return f"{key}-{text}", build, "import"


def texts(shelf):
    return {s.key: (shelf.folder(s) / "text").read_text() for s in shelf.manifest().sources}


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    with shelf.update() as update:
        update.add(*note("a", "one"))
    return shelf


def test_an_update_reports_what_changed(shelf):
    with shelf.update() as update:
        update.add(*note("a", "one"))
        update.add(*note("a", "two"))
        update.add(*note("b", "one"))
    assert [change for change, _ in update.changes] == ["unchanged", "updated", "added"]
    assert texts(shelf) == {"a": "two", "b": "one"}


def test_a_failed_update_publishes_nothing_and_its_finished_work_is_reused(shelf):
    built, stamp = [], shelf.stamp()
    with pytest.raises(KeyboardInterrupt), shelf.update() as update:
        update.add(*note("a", "two", built))
        raise KeyboardInterrupt
    assert (texts(shelf), shelf.stamp()) == ({"a": "one"}, stamp)
    with shelf.update() as update:
        update.add(*note("a", "two", built))
    assert (texts(shelf), built) == ({"a": "two"}, ["a"])


def test_an_import_does_not_replace_what_was_synced(shelf):
    with shelf.update() as update:
        update.add(*note("a", "synced")[:2], "sync")
        update.add(*note("a", "one"))
    assert texts(shelf) == {"a": "synced"}


def test_a_removed_source_leaves_the_disk(shelf):
    folder = shelf.folder(shelf.manifest().sources[0])
    with shelf.update() as update:
        update.remove("a")
    assert not folder.exists()


def test_a_second_writer_is_told_to_wait(shelf):
    with shelf.update(), pytest.raises(InputError, match="Another import"), shelf.update():
        pass


@pytest.mark.parametrize(
    ("content", "message"), [(json.dumps({"format": 99}), "newer release"), ("{", "damaged")]
)
def test_a_manifest_that_cannot_be_read_is_named_and_left_alone(shelf, content, message):
    manifest = shelf.root / "manifest.json"
    manifest.write_text(content)
    with pytest.raises(InputError, match=message), shelf.update():
        pass
    assert manifest.read_text() == content
