"""Saved projects, with their edited documents and their reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _project_id() -> sa.Column[str]:
    parent = sa.ForeignKey("projects.id", ondelete="CASCADE")
    return sa.Column("project_id", sa.String(36), parent, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "projects",
        sa.Column("id", sa.String(36), primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("updated", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("projects_by_owner", "projects", ["owner", "updated"])
    op.create_table(
        "project_documents",
        _project_id(),
        sa.Column("kind", sa.String(64), primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_table(
        "project_reviews",
        _project_id(),
        sa.Column("event_id", sa.String(36), primary_key=True),
        sa.Column("briefing", sa.Text, nullable=False),
    )
