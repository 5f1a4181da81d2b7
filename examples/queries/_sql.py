"""A throw-away SQLite database, which a query may only read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

DATA = """
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE orders (customer_id INTEGER, total INTEGER, status TEXT);
    INSERT INTO customers VALUES (1, 'Ada'), (2, 'Grace'), (3, 'Linus');
    INSERT INTO orders VALUES (1, 100, 'paid'), (1, 50, 'paid'), (2, 80, 'paid'), (2, 5, 'open'), (3, 70, 'open');
"""
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE, sqlite3.SQLITE_FUNCTION}


def rows_of(query: str) -> Iterator[tuple[object, ...]]:
    with closing(sqlite3.connect(":memory:")) as database:
        # Without temp_store, a large sort spills into files.
        database.executescript(f"PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = {64 * 2**20}; {DATA}")
        database.set_authorizer(_only_reading)
        try:
            yield from database.execute(query)
        except sqlite3.Error as error:
            raise ValueError(error) from None


def _only_reading(action: int, _: str | None, name: str | None, *__: str | None) -> int:
    is_allowed = action in _READING and name not in ("load_extension", "fts3_tokenizer")
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY
