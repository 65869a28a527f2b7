"""The schema. Change it only together with a new file in migrations/versions."""

from sqlalchemy import Column, DateTime, ForeignKey, Index, Integer, MetaData, String, Table, Text

metadata = MetaData()

conversations = Table(
    "conversations",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("owner", Text, nullable=False),
    Column("place", String(16), nullable=False),
    Column("state", Text, nullable=False),  # the conversation without its turns, as JSON
    Column("updated", DateTime(timezone=True), nullable=False),
    Index("conversations_by_owner", "owner", "place", "updated"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    Column("record", Text, nullable=False),  # a `Record`, as JSON
    Column("words", Text, nullable=False),  # what a search looks through
    Index("turns_by_conversation", "conversation_id"),
)
