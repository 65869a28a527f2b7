"""A file of conversations to run, one JSON object a line."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .errors import InputError, TooLargeError

MAX_BYTES = 20_000_000


class BatchLine(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    turns: list[str] = Field(min_length=1, max_length=200)
    feature: str | None = None


def read_batch(path: Path) -> list[BatchLine]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TooLargeError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip():
                lines.append(BatchLine.model_validate_json(line))
        except ValidationError as error:
            fault = InputError.from_validation(error, f"{path}, line {number}")
            raise InputError(f'{fault} Each line is one object: {{"turns": ["..."]}}.') from None
    if not lines:
        raise InputError(f"{path} holds no questions.")
    return lines
