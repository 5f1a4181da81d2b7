"""The conversations of some logs. Their rows may be interleaved, so they are gathered in a temporary database."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from chatproof.errors import BrokenError, InputError
from chatproof.features.harvest.logs.columns import Columns
from chatproof.features.harvest.logs.data import Exchange
from chatproof.features.harvest.logs.folding import fold
from chatproof.features.harvest.logs.lines import Damage, read_lines
from chatproof.features.harvest.logs.records import read_records
from chatproof.features.harvest.logs.shapes import Shapes, UnknownShapeError
from chatproof.features.harvest.logs.thumbs import Thumbs
from chatproof.loading.files import shown

_SCHEMA = """
    CREATE TABLE entries (conversation INTEGER, time REAL, is_whole INTEGER, messages TEXT);
    CREATE INDEX by_conversation ON entries (conversation, time);
"""
_OF_ONE = "SELECT time, rowid, is_whole, messages FROM entries WHERE conversation = ? ORDER BY time, rowid"


class Conversations(Mapping[int, list[Exchange]]):
    """By number, in the order of their first lines."""

    def __init__(self, database: sqlite3.Connection, columns: Columns) -> None:
        self._database, self._columns = database, columns
        self._numbers: dict[str, int] = {}
        self._count = 0
        self._has_replies = False
        self._thumbs = Thumbs()
        self._doubts: list[str] = []
        self.damage = Damage()

    def read(self, path: Path, advance: Callable[[int], None]) -> None:
        shapes, log, damage = Shapes(self._columns, self._thumbs), shown(path), Damage()
        time, has_entries = 0.0, False
        for line, record in read_records(path, read_lines(path, damage, advance), self._columns, damage):
            try:
                entry = shapes.entry(record, log, line)
            except UnknownShapeError as error:
                damage.add(path, line, str(error))
                continue
            number = self._numbers.setdefault(entry.conversation, self._count) if entry.conversation else self._count
            self._count += number == self._count
            # An entry without a time stays behind the one above it.
            time, has_entries = entry.time or time, True
            self._has_replies |= any(one.speaker == "bot" and one.text for one in entry.messages)
            row = (number, time, entry.is_whole, json.dumps(entry.messages))
            self._database.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", row)
        if damage.count and not has_entries:
            raise InputError(damage.first[0], f"{log}: no line of it is a conversation")
        if not has_entries:
            self._doubts.append(f"{log}: holds no conversation")
        if log in self._numbers:
            fix = "if they have an id, add --column conversation=NAME"
            self._doubts.append(f"{log}: messages without a conversation id are read as one conversation; {fix}")
        self.damage.include(damage)

    def doubts(self) -> list[str]:
        no_replies = "no replies were found, so every probe is a draft; if there are some, add --column answer=NAME"
        return [*self._doubts, *(self._thumbs.doubts() if self._has_replies else [no_replies])]

    def __getitem__(self, number: int) -> list[Exchange]:
        rows = self._database.execute(_OF_ONE, (number,))
        entries = (((time, row), is_whole, json.loads(messages)) for time, row, is_whole, messages in rows)
        return fold(entries, self._thumbs.ratings())

    def __iter__(self) -> Iterator[int]:
        return iter(range(self._count))

    def __len__(self) -> int:
        return self._count


@contextmanager
def open_logs(
    paths: Sequence[Path], chosen_columns: Sequence[str], advance: Callable[[int], None] = lambda _: None
) -> Iterator[Conversations]:
    """`advance` is told how many more bytes have been read."""
    columns = Columns(chosen_columns)
    try:
        # Without a name, SQLite removes the file itself, even if the process is killed.
        with closing(sqlite3.connect("")) as database:
            database.executescript(_SCHEMA)
            conversations = Conversations(database, columns)
            for path in {path.resolve(): path for path in paths}.values():
                conversations.read(path, advance)
            if not conversations:
                raise InputError(f"{', '.join(map(shown, paths))}: no conversation is logged here; name another log")
            columns.check_all_were_seen()
            yield conversations
    except sqlite3.OperationalError as error:
        raise BrokenError(f"the log's temporary copy failed ({error}); set TMPDIR to a folder with room") from None
