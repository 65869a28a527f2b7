"""The one way that a failed request is tried again."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

Result = TypeVar("Result")


def with_retries(
    attempt: Callable[[], Result],
    pauses: Sequence[float],
    may_pass: Callable[[BaseException], bool],
    asked_pause: Callable[[BaseException], float | None] = lambda error: None,
) -> Result:
    """Tries once, and again after each pause while the error `may_pass`. The last error is raised.

    `asked_pause` gives the seconds that a server asked for, which replace the pause.
    """

    def pause(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = asked_pause(error) if error else None
        # Tenacity asks for a pause after the last attempt too, and does not take it.
        return [*pauses, 0][state.attempt_number - 1] if asked is None else asked

    stop = stop_after_attempt(len(pauses) + 1)
    return Retrying(stop=stop, wait=pause, retry=retry_if_exception(may_pass), reraise=True)(
        attempt
    )
