"""The server's one sync. It runs apart from any page, so a click or a closed tab is harmless."""

import logging
from collections.abc import Sequence
from threading import Event, Lock, Thread

from core.errors import SiteCiteError
from core.loading.sync import Outcome, sync
from core.settings import Settings


class Stopped(BaseException):
    """Like Ctrl+C, it ends the whole sync, where an `Exception` would fail one source."""


class SyncJob:
    def __init__(self, settings: Settings, only: Sequence[str]) -> None:
        self.step = (0, 1, "")
        self.received = 0
        self.outcomes: list[Outcome] = []
        self.error = ""
        self.stopping, self.finished = Event(), Event()
        Thread(target=self._run, args=(settings, only), daemon=True).start()

    def _run(self, settings: Settings, only: Sequence[str]) -> None:
        try:
            self.outcomes = sync(settings, only, progress=self._progress, received=self._received)
        except Stopped:
            self.error = "The sync was stopped. The library is as it was."
        except SiteCiteError as error:
            self.error = str(error)
        except Exception:
            logging.getLogger(__name__).exception("The sync failed")
            self.error = "The sync failed, and the log has details. The library is as it was."
        finally:
            self.finished.set()

    def _progress(self, done: int, total: int, name: str) -> None:
        self.step = (done, total, name)
        if done < total:  # By the last call the sync has been published.
            self._received(0)

    def _received(self, size: int) -> None:
        self.received = size
        if self.stopping.is_set():
            raise Stopped


_starting = Lock()
_latest: SyncJob | None = None


def start(settings: Settings, only: Sequence[str]) -> None:
    global _latest
    with _starting:
        if not running():
            _latest = SyncJob(settings, only)


def latest() -> SyncJob | None:
    return _latest


def running() -> bool:
    return _latest is not None and not _latest.finished.is_set()
