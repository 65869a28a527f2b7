"""Drafts in the database. Each belongs to a conversation, and so to that conversation's owner."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Select, delete, func, insert, or_, select, update

from ...agent.conversation import Conversation
from ...agent.open_drafts import DraftRecord, OpenDraft, OpenDrafts, Version, version_reviewed
from ...briefing import Briefing
from ...errors import NotFoundError, SiteCiteError
from ..database import Database, without_nul
from ..history import Place
from ..tables import conversations, draft_versions, drafts, projects, turns
from ..turn_records import Record

GONE = "There is no draft with that id. It may have been deleted."
# In a conversation's state, the marks of a version with no row: an old one, or one in a message.
UNSTORED = ('"review":{"format":1,', '"is_stored":false')


class DraftSummary(BaseModel):
    id: str
    title: str
    project_id: str | None
    project: str | None  # its name, while it exists
    versions: int
    conversation_id: str
    place: Place
    updated: datetime  # when its conversation was last saved


class SavedDraft(DraftSummary):
    record: DraftRecord
    version_ids: list[str]  # oldest first
    with_files: set[str]  # those that came as files


class Drafts:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def listed(self, owner: str) -> list[DraftSummary]:
        """The most recently used first, after making a record of any draft that lacks one."""
        mine = (conversations.c.owner == owner) & (conversations.c.place != "demo")
        marked = or_(*(conversations.c.state.contains(mark, autoescape=True) for mark in UNSTORED))
        with self._transaction() as connection:
            unstored = connection.scalars(select(conversations.c.id).where(mine, marked)).all()
        for conversation_id in unstored:
            with suppress(NotFoundError):
                self.keep(conversation_id, owner)
        with self._transaction() as connection:
            rows = connection.execute(_summaries(mine).order_by(conversations.c.updated.desc()))
            return [DraftSummary(**_fields(row)) for row in rows]

    def open(self, draft_id: str, owner: str) -> SavedDraft:
        with self._transaction() as connection:
            return _read(connection, draft_id, owner)

    def holding(self, version_id: str, conversation_id: str, owner: str) -> SavedDraft | None:
        found = select(drafts.c.id).join(draft_versions).where(draft_versions.c.id == version_id)
        with self._transaction() as connection:
            draft_id = connection.scalar(found.where(drafts.c.conversation_id == conversation_id))
            return _read(connection, draft_id, owner) if draft_id else None

    def version(self, draft_id: str, owner: str, version_id: str) -> Version:
        return Version.model_validate_json(self._column("record", draft_id, owner, version_id))

    def file(self, draft_id: str, owner: str, version_id: str) -> bytes:
        return bytes(self._column("file", draft_id, owner, version_id))

    def keep(
        self, conversation_id: str, owner: str, files: Mapping[str, bytes] | None = None
    ) -> None:
        """Stores the drafts that a saved conversation has open. `files` are by version id."""
        with (
            self._transaction() as connection,
            _open_in(connection, conversation_id, owner) as open_,
        ):
            for held in open_.drafts:
                if not _write(connection, conversation_id, held, files or {}):
                    open_.drop(held.record.id)

    def keep_reviewed(self, briefing: Briefing, owner: str, file: bytes | None) -> None:
        """Stores the draft of a review just recorded. If that fails, the review says so."""
        version_id = version_reviewed(briefing)
        if version_id is None:
            return
        try:
            self.keep(briefing.correlation_id, owner, {version_id: file} if file else None)
        except SiteCiteError as error:
            briefing.content.notices.append(f"The draft was not saved. {error}")

    def change(self, draft_id: str, owner: str, edit: Callable[[DraftRecord], None]) -> None:
        """Edits the record as it now stands, so that two tabs never undo each other's work."""
        conversation_id = self.open(draft_id, owner).conversation_id
        with (
            self._transaction() as connection,
            _open_in(connection, conversation_id, owner) as open_,
        ):
            record = _read(connection, draft_id, owner).record
            edit(record)
            connection.execute(update(drafts).where(drafts.c.id == draft_id).values(_row(record)))
            for held in open_.drafts:
                if held.record.id == draft_id:
                    held.record = record

    def delete(self, draft_id: str, owner: str) -> bool:
        """With its versions, files and reviews. True if its conversation, left empty, went too."""
        conversation_id = self.open(draft_id, owner).conversation_id
        with (
            self._transaction() as connection,
            _open_in(connection, conversation_id, owner) as open_,
        ):
            versions = _read(connection, draft_id, owner).version_ids
            open_.drop(draft_id)
            connection.execute(delete(drafts).where(drafts.c.id == draft_id))
            if _delete_reviews(connection, conversation_id, versions) or open_.drafts:
                return False
            connection.execute(delete(conversations).where(conversations.c.id == conversation_id))
            return True

    def _column(self, name: str, draft_id: str, owner: str, version_id: str) -> Any:
        owned = select(draft_versions.c[name]).join_from(draft_versions, drafts.join(conversations))
        wanted = owned.where(_one(draft_id, owner), draft_versions.c.id == version_id)
        with self._transaction() as connection:
            if (value := connection.scalar(wanted)) is None:
                raise NotFoundError(GONE)
        return value


@contextmanager
def _open_in(connection: Connection, conversation_id: str, owner: str) -> Iterator[OpenDrafts]:
    """A stored conversation's open drafts, to change. Other writers wait until the commit."""
    mine = (conversations.c.id == conversation_id) & (conversations.c.owner == owner)
    lock = update(conversations).where(mine).values(owner=owner).returning(conversations.c.state)
    if (state := connection.scalar(lock)) is None:
        raise NotFoundError("This conversation has been deleted, with its drafts.")
    conversation = Conversation.model_validate_json(state)
    open_ = OpenDrafts.of(conversation)
    yield open_
    open_.keep(conversation)
    state = conversation.model_dump_json(exclude={"turns"})
    connection.execute(update(conversations).where(mine).values(state=state))


def _write(
    connection: Connection, conversation_id: str, held: OpenDraft, files: Mapping[str, bytes]
) -> bool:
    """False for a draft that has been deleted, which must stay so."""
    this, own = drafts.c.id == held.record.id, draft_versions.c.draft_id == held.record.id
    stored = connection.scalar(select(drafts.c.record).where(this))
    known = list(connection.scalars(select(draft_versions.c.id).where(own)))
    if stored is None:
        if any(version.is_stored for version in held.versions):
            return False
        new = _row(held.record) | {"id": held.record.id, "conversation_id": conversation_id}
        connection.execute(insert(drafts).values(new))
    elif held.version.id not in known:  # A new version may come with a new kind or site.
        held.record.responses = DraftRecord.model_validate_json(stored).responses
        connection.execute(update(drafts).where(this).values(_row(held.record)))
    for version in held.versions:
        version.is_stored = True
        row: dict[str, Any] = {"record": version.model_dump_json()}
        row |= {"file": files[version.id]} if version.id in files else {}
        if version.id in known:
            change = update(draft_versions).where(own, draft_versions.c.id == version.id)
            connection.execute(change.values(row))
        else:
            known.append(version.id)
            row |= {"draft_id": held.record.id, "id": version.id, "number": len(known)}
            connection.execute(insert(draft_versions).values(row))
    return True


def _delete_reviews(connection: Connection, conversation_id: str, versions: list[str]) -> bool:
    """Whether the conversation has other answers."""
    has_others = False
    own = select(turns.c.id, turns.c.record).where(turns.c.conversation_id == conversation_id)
    for turn_id, record in connection.execute(own).all():
        briefing = Record.model_validate_json(record).briefing
        if version_reviewed(briefing) in versions:
            connection.execute(delete(turns).where(turns.c.id == turn_id))
        else:
            has_others |= briefing.outcome != "failed"
    return has_others


def _summaries(which: ColumnElement[bool]) -> Select[Any]:
    versions = select(func.count()).where(draft_versions.c.draft_id == drafts.c.id)
    linked = (projects.c.id == drafts.c.project_id) & (projects.c.owner == conversations.c.owner)
    return (
        select(
            *drafts.c["id", "title", "project_id", "conversation_id"],
            *conversations.c["place", "updated"],
            projects.c.name.label("project"),
            versions.scalar_subquery().label("versions"),
        )
        .select_from(drafts.join(conversations).outerjoin(projects, linked))
        .where(which)
    )


def _read(connection: Connection, draft_id: str, owner: str) -> SavedDraft:
    row = connection.execute(_summaries(_one(draft_id, owner)).add_columns(drafts.c.record)).first()
    if row is None:
        raise NotFoundError(GONE)
    listing = select(draft_versions.c.id, draft_versions.c.file.is_not(None))
    own = listing.where(draft_versions.c.draft_id == draft_id).order_by(draft_versions.c.number)
    versions = connection.execute(own).all()
    return SavedDraft(
        **_fields(row) | {"record": DraftRecord.model_validate_json(row.record)},
        version_ids=[each for each, _ in versions],
        with_files={each for each, has_file in versions if has_file},
    )


def _fields(row: Any) -> dict[str, Any]:
    # SQLite keeps no time zone, and PostgreSQL answers in the server's.
    updated = row.updated.astimezone(UTC) if row.updated.tzinfo else row.updated.replace(tzinfo=UTC)
    return dict(row._mapping) | {"updated": updated}


def _row(record: DraftRecord) -> dict[str, Any]:
    stored = record.model_dump_json()
    return {"title": record.title, "project_id": record.project_id, "record": stored}


def _one(draft_id: str, owner: str) -> ColumnElement[bool]:
    return (drafts.c.id == without_nul(draft_id)) & (conversations.c.owner == owner)
