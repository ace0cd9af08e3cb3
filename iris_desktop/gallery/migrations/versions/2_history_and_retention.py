"""The gallery gains an identity, a stamp for each revision, and its own log retention."""

import json
import time
from datetime import datetime
from uuid import uuid4

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, String, text

from iris_desktop.settings import Settings, settings_file

revision = "2"
down_revision = "1"

DEFAULT_DAYS, MAX_DAYS = 90, 365_000


def _days_in_settings() -> int:
    """Format 1 left the retention to each user's settings."""
    Settings.load()  # names what is wrong with a file that cannot be read
    if not settings_file().exists():
        return DEFAULT_DAYS
    days = json.loads(settings_file().read_bytes()).get("log_days")
    return days if isinstance(days, int) and 1 <= days <= MAX_DAYS else DEFAULT_DAYS


def _days_to_keep() -> int:
    connection = op.get_bind()
    if not connection.scalar(text("SELECT revision FROM state")):  # a new gallery
        return DEFAULT_DAYS
    oldest, newest = connection.execute(text("SELECT min(time), max(time) FROM events")).one()
    if connection.dialect.name == "sqlite" or oldest is None:
        return _days_in_settings()
    # Whichever station upgrades a shared gallery must not cut short the log that the others have kept.
    held = datetime.fromisoformat(newest) - datetime.fromisoformat(oldest)
    return max(_days_in_settings(), held.days + 1)


def _last_use() -> int:
    """The clock may be wrong at this very start, so the log's own last reading of it counts."""
    newest = op.get_bind().scalar(text("SELECT max(time) FROM events"))
    return int(min(time.time(), datetime.fromisoformat(newest).timestamp()) if newest else time.time())


def upgrade() -> None:
    op.add_column("state", Column("identity", String(36), nullable=False, server_default=str(uuid4())))
    op.add_column("state", Column("log_days", Integer, nullable=False, server_default=str(_days_to_keep())))
    op.add_column("state", Column("clock", BigInteger, nullable=False, server_default=str(_last_use())))
    op.add_column("state", Column("leapt_to", BigInteger))
    op.create_table(
        "history",
        Column("revision", BigInteger, primary_key=True, autoincrement=False),
        Column("stamp", String(36), nullable=False),
    )
    op.execute(text("INSERT INTO history SELECT revision, identity FROM state"))
