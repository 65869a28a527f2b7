"""Projects in the database. Every read and write is on behalf of one owner."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from ...briefing import Briefing, new_id
from ...errors import ConflictError, NotFoundError
from ..database import Database, without_nul
from ..tables import project_documents, project_reviews, projects
from .merging import merge
from .record import DocumentEdit, ProjectRecord, ProjectSummary, SavedDocument, SavedProject

GONE = "There is no project with that id. It may have been deleted."
LONGEST_NAME = 200
SUMMARY = (projects.c.id, projects.c.name, projects.c.version, projects.c.updated)


class Projects:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def listed(self, owner: str) -> list[ProjectSummary]:
        """The most recently changed first."""
        owned = select(*SUMMARY).where(projects.c.owner == owner)
        with self._transaction() as connection:
            rows = connection.execute(owned.order_by(projects.c.updated.desc()))
            return [ProjectSummary(**_summary(row)) for row in rows]

    def open(self, project_id: str, owner: str) -> SavedProject:
        with self._transaction() as connection:
            return _read(connection, project_id, owner)

    def create(
        self,
        record: ProjectRecord,
        owner: str,
        edits: Mapping[str, DocumentEdit] | None = None,
        reviews: Sequence[Briefing] = (),
    ) -> SavedProject:
        project_id = new_id()
        row = _columns(record, 1) | {"id": project_id, "owner": owner, "updated": datetime.now(UTC)}
        with self._transaction() as connection:
            connection.execute(insert(projects).values(row))
            for kind, edit in (edits or {}).items():
                _write_document(connection, project_id, kind, edit, 1)
            for review in reviews:
                _write_review(connection, project_id, review)
            return _read(connection, project_id, owner)

    def save(
        self, base: SavedProject, record: ProjectRecord, owner: str, *, insist: bool = False
    ) -> SavedProject:
        """Stores `record`, which was made from `base`, with whatever has been saved since.

        Raises ConflictError if both changed one fact, unless the person chose to `insist`.
        """
        if record == base.record:
            return self.open(base.id, owner)
        with self._transaction() as connection:
            _lock(connection, base.id, owner)
            latest = _read(connection, base.id, owner)
            if latest.version != base.version:
                record = merge(base.record, record, latest.record, insist=insist)
            values = _columns(record, latest.version + 1)
            connection.execute(update(projects).where(_one(base.id, owner)).values(values))
            return _read(connection, base.id, owner)

    def copy(self, project_id: str, owner: str) -> SavedProject:
        original = self.open(project_id, owner)
        record = original.record.named(f"Copy of {original.name}"[:LONGEST_NAME])
        edits, reviews = self.edits(project_id, owner), self.reviews(project_id, owner)
        return self.create(record, owner, edits, reviews)

    def delete(self, project_id: str, owner: str) -> None:
        with self._transaction() as connection:
            if not connection.execute(delete(projects).where(_one(project_id, owner))).rowcount:
                raise NotFoundError(GONE)

    def documents(self, project_id: str, owner: str) -> dict[str, SavedDocument]:
        """By kind, those that have ever been saved."""
        owned = select(project_documents).join(projects).where(_one(project_id, owner))
        with self._transaction() as connection:
            return {
                row.kind: SavedDocument(
                    version=row.version, edit=DocumentEdit.model_validate_json(row.record)
                )
                for row in connection.execute(owned)
            }

    def edits(self, project_id: str, owner: str) -> dict[str, DocumentEdit]:
        saved = self.documents(project_id, owner)
        return {kind: each.edit for kind, each in saved.items() if each.edit and each.is_edited}

    def save_document(
        self, project_id: str, owner: str, kind: str, edit: DocumentEdit, based_on: int
    ) -> SavedDocument:
        """Raises ConflictError unless the document's version is still `based_on`."""
        with self._transaction() as connection:
            _lock(connection, project_id, owner)
            current = select(project_documents.c.version).where(_document(project_id, kind))
            if (connection.scalar(current) or 0) != based_on:
                raise ConflictError("This document was changed elsewhere, so yours is not saved.")
            _write_document(connection, project_id, kind, edit, based_on + 1)
        return SavedDocument(version=based_on + 1, edit=edit)

    def reviews(self, project_id: str, owner: str) -> list[Briefing]:
        """Newest first."""
        owned = select(project_reviews.c.briefing).join(projects).where(_one(project_id, owner))
        with self._transaction() as connection:
            filed = [Briefing.model_validate_json(each) for each in connection.scalars(owned)]
        return sorted(filed, key=lambda review: review.timestamp.timestamp(), reverse=True)

    def file_review(self, project_id: str, owner: str, review: Briefing) -> None:
        with self._transaction() as connection:
            _lock(connection, project_id, owner)
            _write_review(connection, project_id, review)

    def remove_review(self, project_id: str, owner: str, event_id: str) -> None:
        with self._transaction() as connection:
            _lock(connection, project_id, owner)
            connection.execute(delete(project_reviews).where(_review(project_id, event_id)))


def _lock(connection: Connection, project_id: str, owner: str) -> None:
    """Writing first makes other savers wait, in SQLite and in PostgreSQL alike."""
    touched = update(projects).where(_one(project_id, owner)).values(updated=datetime.now(UTC))
    if not connection.execute(touched).rowcount:
        raise NotFoundError(GONE)


def _read(connection: Connection, project_id: str, owner: str) -> SavedProject:
    row = connection.execute(select(projects).where(_one(project_id, owner))).first()
    if row is None:
        raise NotFoundError(GONE)
    return SavedProject(**_summary(row), record=ProjectRecord.model_validate_json(row.record))


def _summary(row: Any) -> dict[str, Any]:
    # SQLite keeps no time zone, and PostgreSQL answers in the server's.
    updated = row.updated.astimezone(UTC) if row.updated.tzinfo else row.updated.replace(tzinfo=UTC)
    return {"id": row.id, "name": row.name, "version": row.version, "updated": updated}


def _columns(record: ProjectRecord, version: int) -> dict[str, Any]:
    stored = record.model_dump(mode="json", exclude_defaults=True) | {"format": record.format}
    return {"name": without_nul(record.name), "version": version, "record": json.dumps(stored)}


def _write_document(
    connection: Connection, project_id: str, kind: str, edit: DocumentEdit, version: int
) -> None:
    connection.execute(delete(project_documents).where(_document(project_id, kind)))
    row = {"project_id": project_id, "kind": kind, "version": version}
    connection.execute(insert(project_documents).values(**row, record=edit.model_dump_json()))


def _write_review(connection: Connection, project_id: str, review: Briefing) -> None:
    connection.execute(delete(project_reviews).where(_review(project_id, review.event_id)))
    row = {"project_id": project_id, "event_id": review.event_id}
    connection.execute(insert(project_reviews).values(**row, briefing=review.model_dump_json()))


def _one(project_id: str, owner: str) -> ColumnElement[bool]:
    return (projects.c.id == without_nul(project_id)) & (projects.c.owner == owner)


def _document(project_id: str, kind: str) -> ColumnElement[bool]:
    return (project_documents.c.project_id == project_id) & (project_documents.c.kind == kind)


def _review(project_id: str, event_id: str) -> ColumnElement[bool]:
    return (project_reviews.c.project_id == project_id) & (project_reviews.c.event_id == event_id)
