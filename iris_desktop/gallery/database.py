"""Connections, transactions and migrations, alike on SQLite and PostgreSQL."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import Connection
lazy from alembic import command, config  # slow to import, and seldom needed

from iris_desktop.files import data_folder, is_absent
from iris_desktop.gallery import schema
from iris_desktop.gallery.records import GalleryError, MissingGalleryError

FILE_NAME = "gallery.db"
MIGRATIONS = Path(__file__).with_name("migrations")
SERVER_URL = re.compile(r"postgres(ql)?(\+\w+)?://", re.IGNORECASE)
# Any other scheme, a URL that has lost a slash, or libpq's keywords. One letter before the colon is a Windows drive.
OTHER_ADDRESS = re.compile(r"\s*([a-z][\w+.:-]+:[/\\]|(host|dbname|user|password|service)=)", re.IGNORECASE)
IDLE_LIMIT = 10.0  # seconds after which the server ends the transaction of a station that has gone to sleep in it
LOCK_WAIT = 20.0  # seconds that a change waits for another's transaction; long enough to outlast a sleeping one
BRIEF_WAIT = 0.25  # seconds, for a write that can be tried again, and must not hold up naming people
STATEMENT_LIMIT = 120.0  # seconds; far beyond any statement on a working server
SPILL_PAGES = 16384  # SQLite shuts readers out once a change outgrows its cache, so that is put off to 64 MiB
CREATION_LOCK = 0x1815  # any number that all stations share

_START_AGAIN = "Move it aside, then run 'iris-desktop restore BACKUP' to make a new gallery in its place"
_NOT_A_GALLERY = f"the file is damaged or is not a gallery, so it was left alone. If it was a gallery: {_START_AGAIN}"
_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file or its folder is read-only or out of reach",
    sqlite3.SQLITE_CORRUPT: f"the file is damaged. {_START_AGAIN}",
    sqlite3.SQLITE_NOTADB: _NOT_A_GALLERY,
    sqlite3.SQLITE_BUSY: "another program is holding it",
}


def is_shared(location: str | Path | None) -> bool:
    return SERVER_URL.match(str(location)) is not None


def _sqlite_engine(path: Path) -> sql.Engine:
    def connect() -> sqlite3.Connection:
        # Python's own transaction handling would let an ALTER survive a rollback, so it is off.
        connection = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=rw",
            timeout=LOCK_WAIT,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        # The rollback journal is removed at every commit, so no deleted row outlives its deletion there.
        pragmas = ("secure_delete=ON", "foreign_keys=ON", "synchronous=EXTRA", "temp_store=MEMORY")
        try:
            for pragma in (*pragmas, f"cache_spill={SPILL_PAGES}"):
                connection.execute(f"PRAGMA {pragma}")
        except UnicodeDecodeError:  # SQLite's complaint about a damaged schema quotes it
            connection.close()
            raise sqlite3.DatabaseError(_NOT_A_GALLERY) from None
        connection.text_factory = lambda text: text.decode(errors="replace")  # a damaged row must not fail a query
        return connection

    # A connection that was kept open would go on reading a file that has since been replaced.
    return sql.create_engine("sqlite://", creator=connect, poolclass=sql.NullPool, hide_parameters=True)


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
        self.shared = is_shared(location)
        if self.shared:
            try:
                url = sql.make_url(str(location))
            except ValueError, sql.exc.ArgumentError:
                raise GalleryError("The gallery's address is not a valid PostgreSQL URL.") from None
            self.name = url.set(query={}).render_as_string(hide_password=True)
            self._engine = _server_engine(url)
            return
        if OTHER_ADDRESS.match(str(location)):  # it may hold a password, so it is not repeated
            raise GalleryError("A gallery is a file's path, or an address like postgresql://USER@SERVER/DATABASE.")
        path = Path(location).expanduser() if location else data_folder() / FILE_NAME
        if path.is_dir():
            path /= FILE_NAME
        self.name = str(path)
        try:
            absent = is_absent(path)
        except OSError as error:
            raise GalleryError(f"Cannot reach the gallery at {path}: {error.strerror}.") from error
        if absent:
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

    @property
    def start_again(self) -> str:
        """How to get from a gallery that cannot be opened to one that can."""
        if self.shared:
            return "Create an empty database, then run 'iris-desktop gallery join' and 'restore BACKUP' on it."
        return f"{_START_AGAIN}."

    def _begin(self, connection: Connection, writing: bool, wait: float) -> None:
        if not self.shared:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={round(1000 * wait)}")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            return
        limits = {"lock": wait, "statement": STATEMENT_LIMIT, "idle_in_transaction_session": IDLE_LIMIT}
        statements = [f"SET LOCAL {name}_timeout = {round(1000 * seconds)}" for name, seconds in limits.items()]
        isolation = "READ COMMITTED" if writing else "REPEATABLE READ"
        connection.exec_driver_sql("; ".join([f"SET TRANSACTION ISOLATION LEVEL {isolation}", *statements]))

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, writing: bool = False, wait: float = LOCK_WAIT) -> Iterator[Connection]:
        """Readers see one moment of the gallery. Any failure rolls back and names its cause."""
        try:
            with self._engine.begin() as connection:
                self._begin(connection, writing, wait)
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
            if not self.shared and Path(self.name).stat().st_size:  # SQLite takes a very short file for an empty one
                raise GalleryError(f"Cannot use the gallery at {self.name}: {_NOT_A_GALLERY}.")
            return None
        if not {"alembic_version", schema.key_slots.name} <= set(tables):
            raise GalleryError(f"{self.name} is a database of something else, not a gallery.")
        version = str(connection.scalar(sql.text("SELECT version_num FROM alembic_version")))
        if not version.isdecimal() or int(version) > int(schema.FORMAT):
            raise GalleryError(f"The gallery at {self.name} was written by a newer release. Upgrade Iris Desktop.")
        return version

    def file_fault(self) -> str:
        """What to do, if SQLite's own pages or indexes are damaged; otherwise empty. A server looks after its own."""
        if self.shared:
            return ""
        with self.transaction() as connection:
            sound = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok"
        return "" if sound else f"The file {self.name} is damaged. {self.start_again}"

    def migrate(self, connection: Connection) -> None:
        if self.shared:
            connection.execute(sql.select(sql.func.pg_advisory_xact_lock(CREATION_LOCK)))
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, "head")
