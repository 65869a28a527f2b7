"""Conversations and their turns. Every read and write is on behalf of one owner."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, delete, func, insert, select, update

from ..agent.conversation import Conversation, Turn
from ..agent.events import Event
from ..agent.workspace import Workspace
from ..briefing import Domain
from ..errors import NotFoundError, SiteCiteError
from .database import Database, without_nul
from .editions import changed_since, editions_cited
from .projects.linking import kept_in_step
from .projects.storage import Projects
from .tables import conversations, turns
from .turn_records import Record, ShapeReader

# Where a conversation was held, so that each page resumes its own.
Place = Literal["zoning", "explore", "nepa", "review", "demo", "api", "cli"]
RECENT_TURNS = 10  # more than any planner looks back


class Entry(Turn):
    """A turn as history lists it."""

    session_id: str
    place: Place
    domain: Domain
    layers: list[str] | None
    changed_sources: list[str]


class Page(BaseModel):
    total: int
    offset: int
    limit: int
    items: list[Entry]


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._database = Database(workspace.settings)
        self.projects = Projects(self._database)

    def recording(
        self, events: Iterator[Event], conversation: Conversation, owner: str, place: Place
    ) -> Iterator[Event]:
        """Pass a turn's events on, storing the answer before anyone is shown it."""
        for event in kept_in_step(events, conversation, self.projects, owner):
            if event.briefing:
                try:
                    self.save(conversation, owner, place, conversation.turns[-1])
                except SiteCiteError as error:
                    event.briefing.content.notices.append(f"This answer was not saved. {error}")
            yield event

    def save(
        self, conversation: Conversation, owner: str, place: Place, turn: Turn | None = None
    ) -> None:
        """Store the conversation's state and, in the same transaction, its newest turn.

        Raises NotFoundError if it has been deleted since it was read or last saved.
        """
        state = conversation.model_dump_json(exclude={"turns"})
        values = {"state": state, "place": place, "updated": datetime.now(UTC)}
        record, shapes = None, {}
        if turn:
            editions = editions_cited(turn.briefing, self._workspace.library)
            record = Record.of(turn, conversation, editions)
        with self._database.transaction() as connection:
            changed = update(conversations).where(_one(conversation.id, owner)).values(values)
            if not connection.execute(changed).rowcount:
                if conversation.was_stored:
                    raise NotFoundError("This conversation has been deleted. Start a new one.")
                new = values | {"id": conversation.id, "owner": owner}
                connection.execute(insert(conversations).values(new))
            if record:
                row = insert(turns).values(_row(record, conversation)).returning(turns.c.id)
                shapes = record.rows_of_shapes(connection.execute(row).scalar_one())
        conversation.was_stored = True
        conversation.stored_shapes |= shapes

    def load(self, conversation_id: str, owner: str) -> Conversation | None:
        return self._load(_one(conversation_id, owner))

    def resume(self, conversation_id: str, owner: str) -> Conversation | None:
        """Only what the next turn needs, at any length: the last turns, without their shapes."""
        return self._load(_one(conversation_id, owner), only_recent=True)

    def latest(self, owner: str, place: Place) -> Conversation | None:
        return self._load((conversations.c.owner == owner) & (conversations.c.place == place))

    def delete(self, conversation_id: str, owner: str) -> bool:
        with self._database.transaction() as connection:
            removal = delete(conversations).where(_one(conversation_id, owner))
            return bool(connection.execute(removal).rowcount)

    def search(self, owner: str, text: str = "", *, offset: int = 0, limit: int = 20) -> Page:
        """Newest first, the turns that hold every word of `text`. "3000" finds "3,000"."""
        held, wanted = func.replace(turns.c.words, ",", ""), _words(text).replace(",", "").split()
        matching = (
            select(turns.c.record, conversations.c.id, conversations.c.place)
            .join_from(turns, conversations)
            .where(conversations.c.owner == owner)
            .where(*(held.contains(word, autoescape=True) for word in wanted))
        )
        with self._database.transaction() as connection:
            total = connection.scalar(select(func.count()).select_from(matching.subquery()))
            newest = matching.order_by(turns.c.id.desc()).offset(offset).limit(limit)
            shapes, items = ShapeReader(connection), []
            for stored, session_id, place in connection.execute(newest).all():
                record = Record.model_validate_json(stored)
                changed = changed_since(record.editions, self._workspace.library)
                fields = dict(record) | dict(record.turn(shapes))
                items.append(
                    Entry(**fields, session_id=session_id, place=place, changed_sources=changed)
                )
        return Page(total=total or 0, offset=offset, limit=limit, items=items)

    def check(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(select(conversations.c.id).limit(1))

    def _load(self, which: ColumnElement[bool], only_recent: bool = False) -> Conversation | None:
        newest = select(conversations.c.state).where(which).order_by(conversations.c.updated.desc())
        with self._database.transaction() as connection:
            state = connection.scalar(newest.limit(1))
            if state is None:
                return None
            conversation = Conversation.model_validate_json(state)
            conversation.was_stored = True
            its = turns.c.conversation_id == conversation.id
            last = select(turns.c.id, turns.c.record).where(its).order_by(turns.c.id.desc())
            rows = connection.execute(last.limit(RECENT_TURNS if only_recent else None)).all()
            if only_recent:
                total = connection.execute(select(func.count()).where(its)).scalar_one()
                conversation.unread_turns = total - len(rows)
            shapes = None if only_recent else ShapeReader(connection)
            for row, stored in reversed(rows):
                record = Record.model_validate_json(stored)
                conversation.turns.append(record.turn(shapes))
                conversation.stored_shapes |= record.rows_of_shapes(row)
        return conversation


def _row(record: Record, conversation: Conversation) -> dict[str, str]:
    content = record.briefing.content
    searched = [record.question, record.feature_id or "", content.summary, content.detail]
    searched += [fact.value for fact in content.facts]
    searched += [citation.id for citation in record.briefing.proof_layer.citations]
    return {
        "conversation_id": conversation.id,
        "record": record.model_dump_json(),
        "words": _words(" ".join(searched)),
    }


def _one(conversation_id: str, owner: str) -> ColumnElement[bool]:
    return (conversations.c.id == without_nul(conversation_id)) & (conversations.c.owner == owner)


def _words(text: str) -> str:
    return without_nul(text).casefold()
