"""Gather the records of logs into conversations, with each turn once and with its latest rating.

The records of conversations may be interleaved and spread over files, so they are sorted in a temporary database.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from chatproof.errors import BrokenError, InputError
from chatproof.features.harvest.logs.columns import Columns
from chatproof.features.harvest.logs.messages import LogMessage, Rating, RecordReader, UnknownRecordError
from chatproof.features.harvest.logs.records import MAX_SKIPPED_SHOWN, LogFile
from chatproof.loading.files import shown

_SCHEMA = """
    CREATE TABLE entries (conversation INTEGER, time REAL, is_whole INTEGER, messages TEXT);
    CREATE INDEX by_conversation ON entries (conversation, time);
"""
_SELECT = "SELECT time, rowid, is_whole, messages FROM entries WHERE conversation = ? ORDER BY time, rowid"


@dataclass(frozen=True, slots=True)
class RatedTurn:
    """A visitor's question and the bot's reply, as they were logged: with any personal data."""

    question: str
    reply: str = ""
    rating: Rating | None = None
    order: tuple[float, int] = field(default=(0, 0), compare=False)  # the time, if any, and then the place in the log


class Conversations:
    """The conversations of some logs, numbered in the order of their first lines."""

    def __init__(self, database: sqlite3.Connection, columns: Columns) -> None:
        self.skipped_count = 0
        self._first_skipped: list[str] = []
        self._database, self._columns, self._reader = database, columns, RecordReader(columns)
        self._numbers: dict[str, int] = {}
        self._count = 0
        self._has_replies = False
        self._warnings: list[str] = []

    def read(self, path: Path, advance: Callable[[int], None]) -> None:
        log, time, has_entries = LogFile(path, self._columns), 0.0, False
        for line, record in log.records(advance):
            try:
                entry = self._reader.read(record, log.name, line)
            except UnknownRecordError as error:
                log.skip(line, str(error))
                continue
            number = self._numbers.setdefault(entry.conversation, self._count) if entry.conversation else self._count
            self._count += number == self._count
            # An entry without a time stays behind the one above it.
            time, has_entries = entry.time or time, True
            self._has_replies |= any(one.speaker == "bot" and one.text for one in entry.messages)
            row = (number, time, entry.is_whole, json.dumps(entry.messages))
            self._database.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", row)
        if log.skipped_count and not has_entries:
            raise InputError(log.first_skipped[0], f"{log.name}: no line of it is a conversation")
        if not has_entries:
            self._warnings.append(f"{log.name}: holds no conversation")
        if log.name in self._numbers:
            fix = "if they have an id, add --column conversation=NAME"
            self._warnings.append(f"{log.name}: messages without a conversation id are read as one conversation; {fix}")
        self.skipped_count += log.skipped_count
        self._first_skipped += log.first_skipped

    def warnings(self) -> Iterator[str]:
        yield from self._warnings
        no_replies = "no replies were found, so every probe is a draft; if there are some, add --column answer=NAME"
        yield from self._reader.thumbs.warnings() if self._has_replies else [no_replies]
        yield from (f"skipped {line}" for line in self._first_skipped[:MAX_SKIPPED_SHOWN])
        if self.skipped_count > MAX_SKIPPED_SHOWN:
            yield f"skipped {self.skipped_count:,} damaged lines in all"

    def __getitem__(self, number: int) -> list[RatedTurn]:
        ratings = self._reader.thumbs.ratings()
        turns: list[RatedTurn] = []
        places: dict[tuple[str, int], int] = {}
        last_whole: list[RatedTurn] = []
        for time, row, is_whole, messages in self._database.execute(_SELECT, (number,)):
            whole: list[RatedTurn] = []
            _extend(whole if is_whole else turns, json.loads(messages), (time, row), ratings)
            if not is_whole:
                continue
            unrated, last_whole = _rating_taken_back(last_whole, whole), whole
            # Turns are matched by their question, as a long conversation loses its first turns from the request.
            times_asked: Counter[str] = Counter()
            for turn in whole:
                times_asked[turn.question] += 1
                place = places.setdefault((turn.question, times_asked[turn.question]), len(turns))
                is_final = place == len(turns) or turn is unrated
                turns[place : place + 1] = [turn if is_final else _newer(turns[place], turn)]
        return _without_repeats(turns)

    def __len__(self) -> int:
        return self._count


@contextmanager
def open_logs(
    paths: Sequence[Path], chosen_columns: Sequence[str], advance: Callable[[int], None] = lambda _: None
) -> Iterator[Conversations]:
    """Read the logs, and yield their conversations. `advance` is told how many more bytes have been read."""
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


def _extend(
    turns: list[RatedTurn], messages: list[LogMessage], order: tuple[float, int], ratings: Mapping[str, Rating]
) -> None:
    for speaker, text, thumb in messages:
        if speaker == "visitor" and (text or not turns or turns[-1].reply):
            turns.append(RatedTurn(text, order=order))
        elif speaker == "bot" and turns:
            last = turns[-1]
            if last.rating == "down" and not last.reply.endswith(text):
                # It was regenerated, and a like of the new reply must not reach the old one.
                turns.append(last := RatedTurn(last.question, order=order))
            # Several bubbles are one reply, and a row that is logged again is no new bubble.
            reply = last.reply if last.reply.endswith(text) else f"{last.reply}\n\n{text}".lstrip()
            turns[-1] = replace(last, reply=reply, rating=ratings.get(thumb, last.rating) if reply else None)


def _rating_taken_back(before: list[RatedTurn], now: list[RatedTurn]) -> RatedTurn | None:
    """Return the turn whose rating has gone, if that is all that has changed."""
    changes = [(old, new) for old, new in zip(before, now, strict=False) if old != new]
    if len(before) == len(now) and len(changes) == 1 and replace(changes[0][0], rating=None) == changes[0][1]:
        return changes[0][1]
    return None


def _newer(old: RatedTurn, new: RatedTurn) -> RatedTurn:
    """Choose between two copies of a turn. The later often lacks the rating, and then the rated one stays."""
    return new if new.rating or (new.reply and not old.rating) else old


def _without_repeats(turns: list[RatedTurn]) -> list[RatedTurn]:
    """Keep each turn once. It is often logged with the question, again with the reply, and again with the thumb."""
    once: dict[tuple[str, str], RatedTurn] = {}
    for turn in turns:
        once.pop((turn.question, ""), None)
        key = (turn.question, turn.reply)
        once[key] = _newer(once[key], turn) if key in once else turn
    return [turn for turn in once.values() if turn.question]
