"""The first format."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, String

revision = "1"
down_revision = None


def upgrade() -> None:
    state = op.create_table(
        "state",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, nullable=False),
    )
    op.bulk_insert(state, [{"id": 1, "revision": 0}])
    op.create_table(
        "key_slots",
        Column("id", String(36), primary_key=True),
        Column("kind", String(16), nullable=False),
        Column("wrapped", LargeBinary, nullable=False),
    )
    op.create_table(
        "people",
        Column("id", String(36), primary_key=True),
        Column("revision", BigInteger, nullable=False, index=True),
        Column("sealed", LargeBinary),
    )
    op.create_table(
        "samples",
        Column("id", String(36), primary_key=True),
        Column("person_id", String(36), ForeignKey("people.id"), nullable=False, index=True),
        Column("revision", BigInteger, nullable=False, index=True),
        Column("sealed", LargeBinary),
    )
    op.create_table(
        "crops",
        Column("sample_id", String(36), ForeignKey("samples.id"), primary_key=True),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "templates",
        Column("sample_id", String(36), ForeignKey("samples.id"), primary_key=True),
        Column("version", String(64), primary_key=True),
        Column("sealed", LargeBinary),
    )
    op.create_table(
        "events",
        Column("id", String(36), primary_key=True),
        Column("time", String(32), nullable=False, index=True),
        Column("kind", String(16), nullable=False),
        Column("person_id", String(36), ForeignKey("people.id"), index=True),
        Column("sealed", LargeBinary, nullable=False),
    )
