"""Opening the database, SQLite or PostgreSQL, and bringing its schema up to date."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from ..errors import InputError, ServiceError
from ..settings import Settings

MIGRATIONS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 295  # any number, so long as every replica uses it

log = logging.getLogger(__name__)


class Database:
    """Opened at first use, so that answers still come while it is down."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._engine: Engine | None = None
        self._opening = Lock()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        try:
            with self._opening:
                self._engine = self._engine or open_database(self._settings)
            with self._engine.begin() as connection:
                yield connection
        except (SQLAlchemyError, OSError) as error:
            # The driver's own words, without the statement or the URL and its password.
            log.warning("The history database failed: %s", getattr(error, "orig", error))
            raise ServiceError("The history database cannot be used; the log says why.") from None


def without_nul(words: str) -> str:
    return words.replace("\0", " ")  # PostgreSQL's text type cannot hold it.


def open_database(settings: Settings) -> Engine:
    url = _url(settings)
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 30})
        event.listen(engine, "connect", _tune_sqlite)
    else:
        patience = {"connect_timeout": 5}
        engine = create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=patience)
    with engine.begin() as connection:
        _migrate(connection)
    return engine


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        settings.home.mkdir(parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(settings.home / "history.sqlite"))
    try:
        url = make_url(settings.database_url.get_secret_value())
        backend = url.get_backend_name()
    except (ArgumentError, ValueError):
        backend = ""
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if backend == "sqlite":
        return url
    raise InputError("SITECITE_DATABASE_URL must look like postgresql://user:password@host/name.")


def _tune_sqlite(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # A deleted draft must not linger in the file.


def _migrate(connection: Connection) -> None:
    known = sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("*.py"))
    # Replicas start together; the first migrates and the rest wait.
    sqlite = connection.dialect.name == "sqlite"
    lock = "BEGIN IMMEDIATE" if sqlite else f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"
    connection.execute(text(lock))
    if inspect(connection).has_table("alembic_version"):
        current = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if current == known[-1]:
            return
        if current and current not in known:
            raise InputError("The history database needs a newer release of SiteCite.")
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
