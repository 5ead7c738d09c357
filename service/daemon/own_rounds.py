"""The rounds of one table, however many of the demo's or a video's were stored after them."""

from itertools import islice

from service.store.database import Database
from service.store.records import Record, as_text, parse_round

_MARKS = {source: as_text({"source": source}).strip("{}").encode() for source in ("demo", "file")}


def table_of(source: str) -> str:
    """Every camera looks at the same table."""
    return source if source in _MARKS else "camera"


def newest_at(table: str, database: Database, limit: int) -> list[Record]:
    """Other tables' rounds are passed over unparsed, since there may be thousands."""
    own = ((round_id, text) for round_id, text in database.round_texts() if _table_in(text) == table)
    return [
        {"id": round_id, **record} for round_id, text in islice(own, limit) if (record := parse_round(text))
    ]


def _table_in(text: object) -> str:
    return next(
        (table for table, mark in _MARKS.items() if isinstance(text, bytes) and mark in text), "camera"
    )
