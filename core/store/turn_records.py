"""A turn as it is stored. A conversation holds each shape once, however many turns show it."""

import json
from hashlib import sha256
from typing import Any, Literal, Self

from pydantic import BaseModel, Field
from sqlalchemy import Connection, select

from ..agent.conversation import Conversation, Turn
from ..agent.open_drafts import version_reviewed
from ..briefing import Briefing, Domain
from ..results import Geometry
from .editions import Edition
from .tables import turns


class Shape(BaseModel):
    """The first turn to show a shape has its `text`. Later ones name that turn's `row`."""

    digest: str
    text: str | None = None  # JSON, kept as a string so that only those who need it parse it
    row: int | None = None


class Record(Turn):
    """A stored turn, with the map as it stood. Format 1 has its drawing in the briefing."""

    format: Literal[1, 2] = 2
    domain: Domain
    layers: list[str] | None = None
    editions: dict[str, Edition]
    notes: dict[str, Any] | None = None
    shapes: dict[Literal["drawing", "boundary"], Shape] = Field(default={})

    @classmethod
    def of(cls, turn: Turn, conversation: Conversation, editions: dict[str, Edition]) -> Self:
        shown = {"drawing": turn.briefing.ui_binding.geo_reference, "boundary": turn.boundary}
        return cls(
            **dict(turn) | {"briefing": _with_drawing(turn.briefing, None)},
            domain=conversation.domain,
            layers=conversation.layers,
            editions=editions,
            shapes={name: _shape(each, conversation) for name, each in shown.items() if each},
        )

    def rows_of_shapes(self, own_row: int) -> dict[str, int]:
        """A review is deleted with its draft, so no later turn may rely on it for a shape."""
        lends = not version_reviewed(self.briefing)
        return {s.digest: s.row or own_row for s in self.shapes.values() if s.row or lends}

    def turn(self, reader: "ShapeReader | None") -> Turn:
        """Without a reader, the shapes are left out."""
        turn = Turn(**dict(self))
        shapes = {name: reader.read(each) for name, each in self.shapes.items()} if reader else {}
        if drawing := shapes.get("drawing"):
            turn.briefing = _with_drawing(turn.briefing, drawing)
        turn.boundary = shapes.get("boundary")
        return turn


class ShapeReader:
    """Parses each shape once. Turns that show the same one share it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._parsed: dict[str, Geometry] = {}

    def read(self, shape: Shape) -> Geometry | None:
        if shape.digest not in self._parsed and (text := shape.text or self._text_of(shape)):
            self._parsed[shape.digest] = json.loads(text)
        return self._parsed.get(shape.digest)

    def _text_of(self, shape: Shape) -> str | None:
        stored = self._connection.scalar(select(turns.c.record).where(turns.c.id == shape.row))
        held = Record.model_validate_json(stored).shapes.values() if stored else ()
        return next((each.text for each in held if each.digest == shape.digest), None)


def _shape(geometry: Geometry, conversation: Conversation) -> Shape:
    text = json.dumps(geometry, separators=(",", ":"))
    digest = sha256(text.encode()).hexdigest()
    row = conversation.stored_shapes.get(digest)
    return Shape(digest=digest, row=row, text=None if row else text)


def _with_drawing(briefing: Briefing, drawing: Geometry | None) -> Briefing:
    binding = briefing.ui_binding.model_copy(update={"geo_reference": drawing})
    return briefing.model_copy(update={"ui_binding": binding})
