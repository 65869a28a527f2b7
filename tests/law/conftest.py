import pytest

from core.law.embedding import load_embedder
from core.law.library import Library
from core.law.stored_documents import shelve_document
from core.shelf import Shelf


@pytest.fixture
def embedder(fresh):
    return load_embedder(fresh.settings) or pytest.skip("needs the embedding model")


@pytest.fixture
def no_model(monkeypatch):
    for module in ("stored_documents", "library"):
        monkeypatch.setattr(f"core.law.{module}.load_embedder", lambda settings: None)


@pytest.fixture
def shelve(settings, tmp_path):
    """Import some text as a file, and give the library as it then stands."""

    def shelve(name, text, domain="nepa"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        shelf = Shelf(settings.home)
        with shelf.update() as update:
            shelve_document(update, path, settings, domain=domain)
        shelve.change, shelve.source = update.changes[0]
        return Library(shelf, settings)

    return shelve
