"""Forgets the events that are older than the gallery keeps, without trusting a clock that has just leapt ahead."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, delete, select, update

from iris_desktop.codes import EventKind
from iris_desktop.gallery.database import BRIEF_WAIT
from iris_desktop.gallery.records import Event, GalleryError
from iris_desktop.gallery.schema import events, state
from iris_desktop.gallery.snapshot import Snapshot
from iris_desktop.gallery.store import Gallery

MAX_LOG_DAYS = 365_000  # so that the oldest day kept is still a date
LEAP = timedelta(days=7)  # longer than a station is off over a weekend, and than a wrong date goes unnoticed
CLOCK_STEP = timedelta(hours=1)  # a smaller move of the clock is not worth a write


@dataclass(frozen=True)
class LogClock:
    """The gallery's own idea of the time. A long pause and a wrong clock look alike, until the new date has lasted."""

    believed: datetime
    leapt_to: datetime | None = None  # the first reading after a leap that is still in doubt

    def after_reading(self, now: datetime) -> LogClock:
        if now - self.believed <= LEAP:
            return LogClock(now)
        if self.leapt_to is None or now < self.leapt_to:
            return LogClock(self.believed, now)
        if now - self.leapt_to < LEAP:
            return self
        return LogClock(self.leapt_to + LEAP, now)


def log_days(gallery: Gallery) -> int:
    with gallery.snapshot() as snapshot:
        return int(snapshot.connection.execute(select(state.c.log_days)).scalar_one())


def set_log_days(gallery: Gallery, days: int) -> None:
    if not 1 <= days <= MAX_LOG_DAYS:
        raise GalleryError(f"Events can be kept for 1 to {MAX_LOG_DAYS:,} days.")
    with gallery.edit() as edit:
        if edit.connection.execute(update(state).where(state.c.log_days != days).values(log_days=days)).rowcount:
            edit.log(Event(EventKind.RETENTION_SET, details={"days": days}))


def _stored_clock(snapshot: Snapshot) -> LogClock:
    row = snapshot.connection.execute(select(state.c.clock, state.c.leapt_to)).one()
    leapt_to = None if row.leapt_to is None else datetime.fromtimestamp(row.leapt_to, UTC)
    return LogClock(datetime.fromtimestamp(row.clock, UTC), leapt_to)


def _too_old(snapshot: Snapshot, clock: LogClock) -> ColumnElement[bool]:
    days = snapshot.connection.execute(select(state.c.log_days)).scalar_one()
    return events.c.time < (clock.believed - timedelta(days=days)).isoformat()


def _is_due(snapshot: Snapshot, now: datetime) -> bool:
    stored = _stored_clock(snapshot)
    clock = stored.after_reading(now)
    if clock.leapt_to != stored.leapt_to or abs(clock.believed - stored.believed) > CLOCK_STEP:
        return True
    return snapshot.connection.scalar(select(events.c.id).where(_too_old(snapshot, clock)).limit(1)) is not None


def prune_log(gallery: Gallery, now: datetime | None = None) -> None:
    """Every program that uses a gallery calls this. If it is busy or cannot be written, the next one prunes it."""
    now = now or datetime.now(UTC)
    with suppress(GalleryError):
        with gallery.snapshot() as snapshot:
            if not _is_due(snapshot, now):
                return
        with gallery.edit(wait=BRIEF_WAIT) as edit:
            clock = _stored_clock(edit).after_reading(now)
            leapt_to = int(clock.leapt_to.timestamp()) if clock.leapt_to else None
            edit.connection.execute(update(state).values(clock=int(clock.believed.timestamp()), leapt_to=leapt_to))
            edit.connection.execute(delete(events).where(_too_old(edit, clock)))
