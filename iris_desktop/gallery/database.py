"""Connections, transactions and migrations, alike on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import Connection

from iris_desktop.files import data_folder
from iris_desktop.gallery import schema
from iris_desktop.gallery.records import GalleryError, MissingGalleryError

FILE_NAME = "gallery.db"
MIGRATIONS = Path(__file__).with_name("migrations")
SERVER_SCHEMES = ("postgresql://", "postgres://")
BUSY_WAIT = 30  # seconds that one process waits for another's transaction
CREATION_LOCK = 0x1815  # any number that all stations share

_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file or its folder is read-only or out of reach",
    sqlite3.SQLITE_CORRUPT: "the file is damaged; restore a backup",
    sqlite3.SQLITE_NOTADB: "the file is damaged or is not a gallery",
    sqlite3.SQLITE_BUSY: "another program is holding it",
}


def _sqlite_engine(path: Path) -> sql.Engine:
    def connect() -> sqlite3.Connection:
        # Python's own transaction handling would let an ALTER survive a rollback, so it is off.
        connection = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=rw", BUSY_WAIT, isolation_level=None, check_same_thread=False, uri=True
        )
        # The rollback journal is removed at every commit, so no deleted row outlives its deletion there.
        for pragma in ("secure_delete=ON", "foreign_keys=ON", "synchronous=EXTRA", "temp_store=MEMORY"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    return sql.create_engine("sqlite://", creator=connect, poolclass=sql.QueuePool, hide_parameters=True)


def _server_engine(url: sql.URL) -> sql.Engine:
    timeouts = {"connect_timeout": 3, "tcp_user_timeout": 3000, "keepalives_idle": 2, "keepalives_interval": 1}
    encoding = {"client_encoding": "utf8"}  # a server set up with no locale would otherwise answer in bytes
    try:
        return sql.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args=timeouts | encoding,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise GalleryError("A shared gallery needs the 'postgres' extra: pip install '.[postgres]'") from error


class Database:
    def __init__(self, location: str | Path | None, create: bool) -> None:
        """`location` is a file, a folder to keep the file in, a PostgreSQL URL, or None for the user's own gallery."""
        self.shared = str(location).startswith(SERVER_SCHEMES)
        if self.shared:
            try:
                url = sql.make_url(str(location))
            except (ValueError, sql.exc.ArgumentError):
                raise GalleryError("The gallery's address is not a valid PostgreSQL URL.") from None
            self.name = url.set(query={}).render_as_string(hide_password=True)
            self._engine = _server_engine(url)
            return
        path = Path(location).expanduser() if location else data_folder() / FILE_NAME
        if path.is_dir():
            path /= FILE_NAME
        self.name = str(path)
        if not path.exists():
            if not create:
                raise self.missing()
            try:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            except OSError as error:
                raise GalleryError(f"Cannot create a gallery at {path}: {error.strerror}.") from error
        self._engine = _sqlite_engine(path)

    def missing(self) -> MissingGalleryError:
        return MissingGalleryError(f"There is no gallery at {self.name}. Enrol someone to create it.")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[Connection]:
        """Readers see one moment of the gallery. Any failure rolls back and names its cause."""
        try:
            with self._engine.begin() as connection:
                if not self.shared:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                elif not writing:
                    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                yield connection
        except sql.exc.DBAPIError as error:
            code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            cause = _SQLITE_CAUSES.get(code) or str(error.orig).partition("\n")[0]
            raise GalleryError(f"Cannot use the gallery at {self.name}: {cause}.") from None
        except OSError as error:
            raise GalleryError(f"Cannot use the gallery at {self.name}: {error}.") from error

    def format(self, connection: Connection) -> str | None:
        """The stored format's version, or None for an empty database."""
        tables = sql.inspect(connection).get_table_names()
        if not tables:
            return None
        if not {"alembic_version", schema.key_slots.name} <= set(tables):
            raise GalleryError(f"{self.name} is a database of something else, not a gallery.")
        version = str(connection.scalar(sql.text("SELECT version_num FROM alembic_version")))
        if not version.isdecimal() or int(version) > int(schema.FORMAT):
            raise GalleryError(f"The gallery at {self.name} was written by a newer release. Upgrade Iris Desktop.")
        return version

    def migrate(self, connection: Connection) -> None:
        from alembic import command, config  # slow to import, and seldom needed

        if self.shared:
            connection.execute(sql.select(sql.func.pg_advisory_xact_lock(CREATION_LOCK)))
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, "head")
