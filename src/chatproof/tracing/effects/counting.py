"""Count the records that hold a text, in an answer of any shape.

`blank` is the answer for a marker that nobody has, with this one put in its place. What it has of the text only
repeats the query.
"""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.json_path import steps_of, value_at
from chatproof.tracing.effects.answer import Answer, Place, leaves, shape_of

# Stand for a value that has the text once, and more often.
_ONCE, _OFTEN = 1, 2
_AROUND_AN_ECHO = 12
_GROUP_SIZE = re.compile(r"(?i)_?(doc_?|record_?)?count|occurrences")


@dataclass(frozen=True)
class Count:
    """The two differ where the answer does not show whether several mentions are of one record."""

    least: int = 0
    most: int = 0


def count_records(answer: Answer, blank: Answer, sought: str, records: str | None = None) -> Count:
    sought = sought.casefold()
    if answer.data is None:
        return _in_text(answer.text.casefold(), blank.text.casefold(), sought)
    echoes = {place for place, value in leaves(blank.data) if sought in f"{place} {value}".casefold()}
    if records is None:
        hits = _hits(answer.data, sought, (), echoes)
        if not hits:
            return _across_values(answer.data, blank, sought)
        count = _in_json(hits, answer.data, blank)
        return Count(count.least, max([count.most, *_sizes_of_groups(answer.data, sought)]))
    listed, place = (
        value_at(answer.data, steps_of(records)),
        tuple(one for one in steps_of(records) if type(one) is str),
    )
    if listed is None and _hits(answer.data, sought, (), echoes):
        raise BrokenError(f'has the text, but not at {records}; correct "records"')
    if not (hits := _hits(listed, sought, place, echoes)):
        return _across_values(listed, blank, sought)
    number = len(hits) if isinstance(hits, list) or _are_keyed(hits, listed) else 1
    return Count(number, number)


def _sizes_of_groups(value: Any, sought: str) -> Iterator[int]:
    """An item that has the text beside a count may stand for that many records, as may a number under the text."""
    if isinstance(value, dict):
        has_the_text = any(isinstance(item, str) and sought in item.casefold() for item in value.values())
        has_the_text &= not any(isinstance(item, list | dict) for item in value.values())  # or it lists them itself
        for key, item in value.items():
            if type(item) is int and (sought in key.casefold() or (has_the_text and _GROUP_SIZE.fullmatch(key))):
                yield item
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        yield from _sizes_of_groups(item, sought)


def _in_text(text: str, blank: str, sought: str) -> Count:
    reworded = 0
    for echo in re.finditer(re.escape(sought), blank):
        before, after = blank[: echo.start()].rpartition("\n")[2], blank[echo.end() :].partition("\n")[0]
        around = [
            re.sub(r"\d+", r"\\d+", re.escape(one)) for one in (before[-_AROUND_AN_ECHO:], after[:_AROUND_AN_ECHO])
        ]
        text, found = re.subn(f"({around[0]}){re.escape(sought)}(?={around[1]})", r"\1", text, count=1)
        reworded += not found
    if not (mentions := text.count(sought)):
        return Count()
    if rows := _rows(text):
        least = most = sum(sought in " ".join(row) for row in rows)
    elif text.lstrip().startswith("<") or "\n" not in text.strip():  # a line is no record there
        least, most = 1, mentions
    else:
        shapes = Counter(shape_of(line.partition(sought)[0]) for line in text.splitlines() if sought in line)
        least, most = max(shapes.values(), default=1), max(shapes.total(), 1)
    return Count(max(least - reworded, 1), max(most, 1))


def _rows(text: str) -> list[list[str]]:
    """None unless it is a table."""
    for delimiter in ",;\t" if not text.lstrip().startswith("<") else "":
        with suppress(csv.Error):
            rows = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if row]
            if len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
                return rows
    return []


def _across_values(data: Any, blank: Answer, sought: str) -> Count:
    """The text may reach over a key and its value, as in "status": "new"."""

    def mentions(value: Any) -> int:
        return re.sub(r"\s", "", json.dumps(value, ensure_ascii=False)).casefold().count(re.sub(r"\s", "", sought))

    each = list(map(mentions, data if isinstance(data, list) else [data]))
    most = max(sum(each) - mentions(blank.data), 0) if '"' in sought else 0
    return Count(min(sum(map(bool, each)), most), most)


def _hits(value: Any, sought: str, place: Place, echoes: Set[Place]) -> Any:
    """The value with only what leads to the text. A key that has the text stands for what it holds."""
    if isinstance(value, dict):
        found = {
            key: _under_its_key(item, (*place, key) in echoes)
            if sought in key.casefold()
            else _hits(item, sought, (*place, key), echoes)
            for key, item in value.items()
        }
        return {key: hit for key, hit in found.items() if hit}
    if isinstance(value, list):
        return [hit for item in value if (hit := _hits(item, sought, place, echoes))]
    return None if value is None or place in echoes else min(str(value).casefold().count(sought), _OFTEN)


def _under_its_key(item: Any, is_always_there: bool) -> Any:
    if isinstance(item, list):
        return [_ONCE] * len(item)
    return _ONCE if item and (isinstance(item, dict) or not is_always_there) else None


def _in_json(hits: Any, data: Any, blank: Answer) -> Count:
    """Where the blank answer shows no list, one far down may belong to a single record, as a ticket's comments do."""
    count = _count(hits, data)
    has_a_list = any(value == [] for _, value in leaves(blank.data)) or len(blank.traits) > 2
    is_far_down = isinstance(hits, dict) and all(isinstance(hit, dict) for hit in hits.values())
    return Count(1, count.most) if is_far_down and not (has_a_list or _are_keyed(hits, data)) else count


def _count(hits: Any, data: Any) -> Count:
    if isinstance(hits, list):
        return Count(len(hits), sum(map(_most_in_an_item, hits)))
    if not isinstance(hits, dict):
        return Count(1, hits)
    if _are_keyed(hits, data):
        return Count(1 if all(key.isalpha() for key in hits) else len(hits), len(hits))
    inner = [_count(hit, data[key]) for key, hit in hits.items()]
    is_a_record = any(isinstance(hit, int) for hit in hits.values())  # which may have lists of its own
    return Count(1 if is_a_record else max(one.least for one in inner), max(one.most for one in inner))


def _are_keyed(hits: Any, data: Any) -> bool:
    """Records under their ids, in place of a list."""
    if not isinstance(hits, dict) or len(hits) < 2:
        return False
    if not all(isinstance(data[key], dict) for key in hits):
        return all(key.isdigit() for key in hits)
    return all(re.search(r"\d", key) for key in hits) or len({frozenset(data[key]) for key in hits}) == 1


def _most_in_an_item(hit: Any) -> int:
    """One that has the text only in lists of its own may be a page or a group of records."""
    if _has_it_itself(hit) or (isinstance(hit, list) and any(isinstance(cell, int) for cell in hit)):
        return 1
    return _most_below(hit) if isinstance(hit, list) else max(map(_most_below, hit.values()))


def _most_below(hit: Any) -> int:
    return sum(map(_most_in_an_item, hit)) if isinstance(hit, list) else _most_in_an_item(hit)


def _has_it_itself(hit: Any) -> bool:
    return isinstance(hit, int) or (isinstance(hit, dict) and any(map(_has_it_itself, hit.values())))
