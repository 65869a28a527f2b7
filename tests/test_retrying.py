import time

import pytest

from core.retrying import with_retries


@pytest.mark.parametrize(
    ("errors", "slept"),
    [
        ([OSError(), OSError(), OSError()], [1, 2]),
        ([OSError(), ValueError()], [1]),
        ([TimeoutError(), OSError(), TimeoutError()], [0, 2]),
    ],
)
def test_the_pauses_taken_before_the_last_error_is_raised(monkeypatch, errors, slept):
    pauses, left = [], iter(errors)
    monkeypatch.setattr(time, "sleep", pauses.append)

    def attempt():
        raise next(left)

    with pytest.raises(type(errors[-1])) as raised:
        with_retries(
            attempt,
            (1, 2),
            lambda error: isinstance(error, OSError),
            lambda error: 0 if isinstance(error, TimeoutError) else None,
        )
    assert (raised.value, pauses) == (errors[-1], slept)
