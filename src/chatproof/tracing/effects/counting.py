"""Count the records that hold a text, in a response of any shape: JSON, CSV, markup or plain lines."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.backends import steps_of
from chatproof.wire.events import quoted, value_at

# The keys that lead to a value, through any lists.
_KeyPath = tuple[str, ...]

_SHORT = 400
_ERROR_KEY = re.compile(r"(?i)errors?(_?(code|message|description))?|exception|fault|timed_?out")
_ERROR_WORDS = re.compile(
    r"(?i)\b(errors?(?!\W*(0|false|null|none)\b)|fail(ed|ure)?|unauthori[sz]ed|forbidden|denied|invalid|expired|pending"
    r"|too many|rate.limit\w*|unavailable)\b"
)
_REMARK_KEY = re.compile(r"(?i)status|state|result|message|msg|detail|code|status_?code")
_COUNT_KEY = re.compile(r"(?i)count|total|size|hits|found|matches|^value$|^n$|^$")
# In a tree of hits, these stand for a value that has the text once, and more often.
_ONCE, _OFTEN = 1, 2
_AROUND = 12  # characters, by which an echo of the query is known again
_GROUP_SIZE = re.compile(r"(?i)_?(doc_?|record_?)?count|occurrences")


@dataclass(frozen=True)
class ResponseBody:
    """The body of an endpoint's response."""

    text: str

    @cached_property
    def data(self) -> Any:
        """The parsed JSON, or lines of it; None for any other text."""
        text = self.text.removeprefix(")]}'").lstrip(",\n")
        with suppress(ValueError):
            return _unpacked(json.loads(text, strict=False))
        with suppress(ValueError):
            return [_unpacked(json.loads(line)) for line in text.splitlines() if line.strip()] or None
        return None

    @property
    def is_web_page(self) -> bool:
        return self.data is None and re.search(r"(?i)<(!doctype html|html|body)\b", self.text[:5000]) is not None

    def raise_any_error(self) -> None:
        """Raises BrokenError if the body tells of an error, as many APIs do with HTTP 200."""
        data = self.data
        if data is None or isinstance(data, str):
            is_a_remark = len(self.text) < _SHORT and not re.match(r"[^\n<]*([,;\t][^\n ]*){2}", self.text)  # no header
            is_an_error = is_a_remark and _ERROR_WORDS.search(self.text) is not None
        elif isinstance(data, list):
            is_an_error = bool(data) and all(isinstance(one, dict) and _has_an_error_key(one) for one in data)
        else:
            is_an_error = isinstance(data, dict) and (_has_an_error_key(data) or _has_a_bad_status(data))
        if is_an_error:
            raise BrokenError(f"answered with an error: {quoted(self.text)}")

    @property
    def traits(self) -> set[object]:
        """The features that one more record would add to, without the times and ids that differ in every response."""
        if self.data is None:
            return {_shape_of(line) for line in self.text.splitlines() if line.strip()}
        return {(path, _trait(path, value)) for path, value in _leaves(self.data) if value and _trait(path, value)}


@dataclass(frozen=True)
class RecordCount:
    """A number of records. The bounds differ where it is not clear whether several mentions are of one record."""

    least: int = 0
    most: int = 0


def count_records(body: ResponseBody, baseline: ResponseBody, sought: str, records: str | None = None) -> RecordCount:
    """Counts the records that have `sought`; `records` is the path to their list, if that is configured.

    `baseline` is the response for a marker that nobody has, with the real one put in its place. Where it has the text,
    the endpoint only repeats the query.
    """
    sought = sought.casefold()
    if body.data is None:
        return _in_text(body.text.casefold(), baseline.text.casefold(), sought)
    echoes = {path for path, value in _leaves(baseline.data) if sought in f"{path} {value}".casefold()}
    if records is None:
        if not (hits := _hits(body.data, sought, (), echoes)):
            return _across_values(body.data, baseline, sought)
        count = _count(hits, body.data)
        # If the baseline shows no list, one far down may be a single record's, as a ticket's comments are.
        has_a_list = any(value == [] for _, value in _leaves(baseline.data)) or len(baseline.traits) > 2
        is_far_down = isinstance(hits, dict) and all(isinstance(hit, dict) for hit in hits.values())
        least = 1 if is_far_down and not (has_a_list or _are_keyed(hits, body.data)) else count.least
        return RecordCount(least, max([count.most, *_sizes_of_groups(body.data, sought)]))
    steps = steps_of(records)
    listed, path = value_at(body.data, steps), tuple(one for one in steps if type(one) is str)
    if listed is None and _hits(body.data, sought, (), echoes):
        raise BrokenError(f'has the text, but not at {records}; correct "records"')
    if not (hits := _hits(listed, sought, path, echoes)):
        return _across_values(listed, baseline, sought)
    number = len(hits) if isinstance(hits, list) or _are_keyed(hits, listed) else 1
    return RecordCount(number, number)


def _leaves(value: Any, path: _KeyPath = ()) -> Iterator[tuple[_KeyPath, Any]]:
    """Yields each plain value, and each empty list, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    elif isinstance(value, list) and value:
        for item in value:
            yield from _leaves(item, path)
    else:
        yield path, value


def _shape_of(line: str) -> str:
    """Returns a line with its numbers and ids masked, so that lines of one kind compare equal."""
    return re.sub(r"[\w.:-]*\d[\w.:-]*", lambda number: "0" if number[0] == "0" else "#", line.strip().casefold())


def _trait(path: _KeyPath, value: Any) -> object:
    key = path[-1] if path else ""
    if isinstance(value, str):
        return _shape_of(value) if not path or _REMARK_KEY.fullmatch(key) else True
    return isinstance(value, bool) or bool(_COUNT_KEY.search(key) or key.lower().endswith("id"))


def _unpacked(value: Any) -> Any:
    """Parses the JSON that a gateway has wrapped in strings."""
    if isinstance(value, dict):
        return {key: _unpacked(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_unpacked, value))
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError):
            return _unpacked(json.loads(value))
    return value


def _has_an_error_key(data: dict[str, Any]) -> bool:
    return any(value and _ERROR_KEY.fullmatch(key) for key, value in data.items())


def _has_a_bad_status(data: dict[str, Any]) -> bool:
    remarks = [str(value) for key, value in data.items() if _REMARK_KEY.fullmatch(key) and type(value) in (str, int)]
    is_denied = any(value is False for key, value in data.items() if key.lower() in ("ok", "success"))
    return is_denied or any(_ERROR_WORDS.search(one) or re.fullmatch(r"(?!404)[45]\d\d", one) for one in remarks)


def _sizes_of_groups(value: Any, sought: str) -> Iterator[int]:
    """Yields the counts that stand beside or under the text, as such an item may stand for that many records."""
    if isinstance(value, dict):
        has_the_text = any(isinstance(item, str) and sought in item.casefold() for item in value.values())
        has_the_text &= not any(isinstance(item, list | dict) for item in value.values())  # or it lists them itself
        for key, item in value.items():
            if type(item) is int and (sought in key.casefold() or (has_the_text and _GROUP_SIZE.fullmatch(key))):
                yield item
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        yield from _sizes_of_groups(item, sought)


def _in_text(text: str, baseline: str, sought: str) -> RecordCount:
    """Counts in a body that is no JSON, after taking out the echoes of the query that the baseline shows."""
    reworded = 0
    for echo in re.finditer(re.escape(sought), baseline):
        before, after = baseline[: echo.start()].rpartition("\n")[2], baseline[echo.end() :].partition("\n")[0]
        lead, tail = (re.sub(r"\d+", r"\\d+", re.escape(one)) for one in (before[-_AROUND:], after[:_AROUND]))
        text, found = re.subn(f"({lead}){re.escape(sought)}(?={tail})", r"\1", text, count=1)
        reworded += not found
    if not (mentions := text.count(sought)):
        return RecordCount()
    if rows := _rows(text):
        least = most = sum(sought in " ".join(row) for row in rows)
    elif text.lstrip().startswith("<") or "\n" not in text.strip():  # a line is no record there
        least, most = 1, mentions
    else:
        shapes = Counter(_shape_of(line.partition(sought)[0]) for line in text.splitlines() if sought in line)
        least, most = max(shapes.values(), default=1), max(shapes.total(), 1)
    return RecordCount(max(least - reworded, 1), max(most, 1))


def _rows(text: str) -> list[list[str]]:
    """Returns the rows of a CSV table, or none for any other text."""
    for delimiter in ",;\t" if not text.lstrip().startswith("<") else "":
        with suppress(csv.Error):
            rows = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if row]
            if len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
                return rows
    return []


def _across_values(data: Any, baseline: ResponseBody, sought: str) -> RecordCount:
    """Counts a text that reaches over a key and its value, as in "status": "new"."""

    def mentions(value: Any) -> int:
        return re.sub(r"\s", "", json.dumps(value, ensure_ascii=False)).casefold().count(re.sub(r"\s", "", sought))

    each = list(map(mentions, data if isinstance(data, list) else [data]))
    most = max(sum(each) - mentions(baseline.data), 0) if '"' in sought else 0
    return RecordCount(min(sum(map(bool, each)), most), most)


def _hits(value: Any, sought: str, path: _KeyPath, echoes: Set[_KeyPath]) -> Any:
    """Returns the value with only what leads to the text. A key that has the text stands for what it holds."""
    if isinstance(value, dict):
        found = {
            key: _under_its_key(item, (*path, key) in echoes)
            if sought in key.casefold()
            else _hits(item, sought, (*path, key), echoes)
            for key, item in value.items()
        }
        return {key: hit for key, hit in found.items() if hit}
    if isinstance(value, list):
        return [hit for item in value if (hit := _hits(item, sought, path, echoes))]
    return None if value is None or path in echoes else min(str(value).casefold().count(sought), _OFTEN)


def _under_its_key(item: Any, is_always_there: bool) -> Any:
    if isinstance(item, list):
        return [_ONCE] * len(item)
    return _ONCE if item and (isinstance(item, dict) or not is_always_there) else None


def _count(hits: Any, data: Any) -> RecordCount:
    if isinstance(hits, list):
        return RecordCount(len(hits), sum(map(_most_in_an_item, hits)))
    if not isinstance(hits, dict):
        return RecordCount(1, hits)
    if _are_keyed(hits, data):
        return RecordCount(1 if all(key.isalpha() for key in hits) else len(hits), len(hits))
    inner = [_count(hit, data[key]) for key, hit in hits.items()]
    is_a_record = any(isinstance(hit, int) for hit in hits.values())  # which may have lists of its own
    return RecordCount(1 if is_a_record else max(one.least for one in inner), max(one.most for one in inner))


def _are_keyed(hits: Any, data: Any) -> bool:
    """Tells whether the records stand under their ids, in place of a list."""
    if not isinstance(hits, dict) or len(hits) < 2:
        return False
    if not all(isinstance(data[key], dict) for key in hits):
        return all(key.isdigit() for key in hits)
    return all(re.search(r"\d", key) for key in hits) or len({frozenset(data[key]) for key in hits}) == 1


def _most_in_an_item(hit: Any) -> int:
    """Returns how many records an item may be: with the text only in its own lists, it may be a page or a group."""
    if _has_it_itself(hit) or (isinstance(hit, list) and any(isinstance(cell, int) for cell in hit)):
        return 1
    return _most_below(hit) if isinstance(hit, list) else max(map(_most_below, hit.values()))


def _most_below(hit: Any) -> int:
    return sum(map(_most_in_an_item, hit)) if isinstance(hit, list) else _most_in_an_item(hit)


def _has_it_itself(hit: Any) -> bool:
    return isinstance(hit, int) or (isinstance(hit, dict) and any(map(_has_it_itself, hit.values())))
