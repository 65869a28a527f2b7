"""The folder of imported documents and layers.

Each source lives in a folder named for its content, and one manifest says which folders count.
An update builds new folders and then swaps the manifest, so a reader sees the old library or the
new one, whole, and an update that was killed resumes from the folders it had finished.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from .briefing import Domain
from .errors import InputError

FORMAT = 1
Kind = Literal["document", "layer"]
Origin = Literal["import", "sync", "upload"]
Change = Literal["added", "updated", "unchanged", "removed"]


class Source(BaseModel):
    key: str  # its identity: a source with the same key replaces this one
    kind: Kind
    domain: Domain
    title: str
    edition: str = ""
    details: dict[str, Any] = {}  # belongs to the code that reads this kind of source
    # Filled in by the shelf.
    folder: str = ""
    origin: Origin = "import"
    added: datetime | None = None
    size: int = 0


class Manifest(BaseModel):
    format: int = FORMAT
    sources: list[Source] = []

    @property
    def version(self) -> str:
        return fingerprint(*sorted(source.folder for source in self.sources))[:12]


def fingerprint(*parts: object) -> str:
    """A digest of files (by content) and of anything else (by its text)."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        else:
            digest.update(repr(part).encode())
    return digest.hexdigest()[:32]


class Shelf:
    def __init__(self, home: Path) -> None:
        self.root = home / "library"
        self._manifest = self.root / "manifest.json"

    def stamp(self) -> tuple[int, int]:
        """Changes with every update, and costs one `stat`."""
        try:
            status = self._manifest.stat()
        except (FileNotFoundError, NotADirectoryError):
            return (0, 0)
        return (status.st_mtime_ns, status.st_ino)

    def manifest(self) -> Manifest:
        if not self._manifest.exists():
            return Manifest()
        try:
            manifest = Manifest.model_validate_json(self._manifest.read_bytes())
        except ValidationError:
            raise InputError(
                f"The library's list of sources, {self._manifest}, is damaged. "
                "Move it aside and import again."
            ) from None
        if manifest.format > FORMAT:
            raise InputError(f"The library in {self.root} needs a newer release of SiteCite.")
        return manifest

    def folder(self, source: Source) -> Path:
        return self.root / "sources" / source.folder

    @contextmanager
    def update(self) -> Iterator["Update"]:
        """Publish everything done in the block, or nothing if it raises."""
        try:
            (self.root / "sources").mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.root / "update.lock").acquire(timeout=2)
        except Timeout:
            raise InputError("Another import or sync is running. Try again when it ends.") from None
        except OSError as error:
            raise InputError(f"Cannot write to {self.root}: {error.strerror}.") from None
        with lock:
            before = self.manifest()
            update = Update(self, before)
            yield update
            after = Manifest(sources=list(update.sources.values()))
            if after != before:
                _write_atomically(self._manifest, after.model_dump_json(indent=1))
                self._sweep(before, after)

    def _sweep(self, before: Manifest, after: Manifest) -> None:
        # A replaced folder outlives one update, since a running app may be part way through it.
        keys = {source.key for source in after.sources}
        replaced = [source for source in before.sources if source.key in keys]
        keep = {source.folder for source in (*after.sources, *replaced)}
        for folder in (self.root / "sources").iterdir():
            if folder.name not in keep:
                shutil.rmtree(folder, ignore_errors=True)


class Update:
    def __init__(self, shelf: Shelf, manifest: Manifest) -> None:
        self._shelf = shelf
        self.sources = {source.key: source for source in manifest.sources}
        self.changes: list[tuple[Change, Source]] = []

    def add(self, digest: str, build: Callable[[Path], Source], origin: Origin) -> Source:
        """Shelve what `build` writes into an empty folder, unless `digest` was built before."""
        folder = self._shelf.root / "sources" / digest
        marker = folder / "source.json"
        if not marker.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            built = build(folder)
            size = sum(file.stat().st_size for file in folder.rglob("*"))
            stamped = {"folder": digest, "origin": origin, "added": datetime.now(UTC), "size": size}
            _write_atomically(marker, built.model_copy(update=stamped).model_dump_json())
        source = Source.model_validate_json(marker.read_bytes())
        old = self.sources.get(source.key)
        if old and (old.origin, origin) == ("sync", "import"):
            source = old  # A pack's copy must not push out the publisher's own, which is newer.
        self.sources[source.key] = source
        change: Change = "added" if not old else "unchanged" if old == source else "updated"
        self.changes.append((change, source))
        return source

    def remove(self, key: str) -> None:
        if key not in self.sources:
            raise InputError(f"The library holds no source called {key}.")
        self.changes.append(("removed", self.sources.pop(key)))


def _write_atomically(path: Path, text: str) -> None:
    draft = path.with_suffix(".partial")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
