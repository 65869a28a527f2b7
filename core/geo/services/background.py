"""Calls to services, run in the background so that none can hold up an answer."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Lock, Thread
from typing import Any, Generic, TypeVar

from ...errors import ServiceError
from .web import RateLimitedError, UnreachableError, host_of

Result = TypeVar("Result")

PATIENCE_SECONDS = 4.0
REST_SECONDS = 60  # how long a silent service is left alone
FRESH_SECONDS = 900
MAX_KEPT = 256


@dataclass(frozen=True)
class ServiceCall(Generic[Result]):
    url: str
    future: Future[Result]
    started: float
    on_late: Callable[[ServiceError], None]

    def result(self, patience: float | None = None) -> Result:
        """Waits until `patience` after the start, so calls begun together share one wait."""
        seconds = PATIENCE_SECONDS if patience is None else patience
        try:
            return self.future.result(max(self.started + seconds - time.monotonic(), 0))
        except TimeoutError:
            error = ServiceError(f"{host_of(self.url)} did not answer within {seconds:g} seconds.")
            self.on_late(error)
            raise error from None


class BackgroundCalls:
    """Keeps answers, never errors. A late answer is kept too, and serves the next question."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._kept: OrderedDict[Hashable, ServiceCall[Any]] = OrderedDict()
        self._resting: dict[str, tuple[float, ServiceError]] = {}

    def start(
        self, url: str, key: Hashable | None, work: Callable[[], Result]
    ) -> ServiceCall[Result]:
        """Run `work`, which calls `url`. With no key, its answer is not kept."""
        now = time.monotonic()
        future: Future[Result] = Future()
        call = ServiceCall(url, future, now, lambda error: self._rest(url, REST_SECONDS, error))
        with self._lock:
            kept = self._kept.get((url, key))
            if kept and now - kept.started < FRESH_SECONDS:
                self._kept.move_to_end((url, key))
                return kept
            for place in (url, host_of(url)):
                if place in self._resting and now < self._resting[place][0]:
                    future.set_exception(ServiceError(str(self._resting[place][1])))
                    return call
            if key is not None:
                self._kept[url, key] = call
                if len(self._kept) > MAX_KEPT:
                    self._kept.popitem(last=False)
        # A daemon, since a name lookup can hang past any time-out and must not delay exit.
        Thread(target=self._run, args=(call, key, work), daemon=True).start()
        return call

    def _run(self, call: ServiceCall[Result], key: Hashable, work: Callable[[], Result]) -> None:
        try:
            result = work()
        except Exception as error:
            with self._lock:
                self._kept.pop((call.url, key), None)
            if isinstance(error, UnreachableError):
                self._rest(host_of(call.url), REST_SECONDS, error)
            elif isinstance(error, RateLimitedError):
                self._rest(call.url, min(error.seconds, FRESH_SECONDS), error)
            call.future.set_exception(error)
        else:
            with self._lock:
                self._resting.pop(call.url, None)
            call.future.set_result(result)

    def _rest(self, place: str, seconds: float, error: ServiceError) -> None:
        with self._lock:
            self._resting[place] = (time.monotonic() + seconds, error)
