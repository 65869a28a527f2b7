"""Reading the JSON that people hand over: a project or a proposal."""

import json
from pathlib import Path
from typing import Any

from .errors import InputError, TooLargeError


def read_json(path: Path, most_bytes: int) -> dict[str, Any]:
    try:
        if path.stat().st_size > most_bytes:
            raise TooLargeError(f"{path.name} is larger than {most_bytes // 10**6} MB.")
        return parse_json(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def parse_json(text: str | bytes, subject: str) -> dict[str, Any]:
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{subject} is not valid JSON: {error.msg} ({place}).") from None
    except UnicodeDecodeError:
        raise InputError(f"{subject} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{subject} is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"{subject} cannot be read: {error}.") from None
    if not isinstance(document, dict):
        raise InputError(f"{subject} must be one JSON object, in braces.")
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for name, value in pairs:
        if name in document and document[name] != value:
            raise ValueError(f"'{name[:80]}' is given twice, with different values")
        document[name] = value
    return document
