"""Count the records that hold a text, in an answer of any shape."""

import json
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.json_path import steps_of, value_at

# The keys that lead to a value, with None for any place in a list.
Place = tuple[str | None, ...]
_HIT = object()


@dataclass(frozen=True)
class Count:
    """The two differ where the answer does not show whether several mentions are of one record."""

    least: int = 0
    most: int = 0


@dataclass(frozen=True)
class Echo:
    """Where an answer repeats what it was asked for, such as in "query" or in a link to its next page."""

    places: Set[Place] = frozenset()
    mentions: int = 0
    lines: int = 0


def echo_in(body: str, sought: str, records: str | None) -> Echo:
    """For an answer that has no such record."""
    if (data := _parsed(body, records)) is not None and (places := set(_places(data, sought.casefold(), ()))):
        return Echo(places, _mentions(body, sought))
    return Echo(mentions=_mentions(body, sought), lines=_lines(body, sought))


def count_records(body: str, sought: str, records: str | None, echo: Echo) -> Count:
    mentions = max(_mentions(body, sought) - echo.mentions, 0)
    if (data := _parsed(body, records)) is None:
        lines = max(_lines(body, sought) - echo.lines, min(mentions, 1))
        if body.lstrip().startswith("<") or "\n" not in body.strip():  # a line is no record there
            return Count(min(mentions, 1), mentions)
        return Count(lines, lines)
    if hits := _hits(data, sought.casefold(), (), echo.places):
        if records and isinstance(hits, list):
            return Count(len(hits), len(hits))
        return Count(1, 1) if records and not _keyed_alike(hits, data) else _count(hits, data)
    # It may reach over a key and its value, as in "status": "new".
    return Count() if echo.places else _across_values(data, sought, echo)


def reported_error(body: str) -> str:
    """Many an API says with HTTP 200 that it did not look."""
    if not isinstance(data := _parsed(body, None), dict):
        return ""
    has_failed = False in (data.get("ok"), data.get("success")) or data.get("status") in ("error", "fail")
    return str(data.get("error") or data.get("errors") or (body if has_failed else ""))


def _parsed(body: str, records: str | None) -> Any:
    try:
        data = json.loads(body, strict=False)
    except ValueError:
        try:
            data = [json.loads(line) for line in body.splitlines() if line.strip()] or None
        except ValueError:
            data = None
    if records is None:
        return data
    if (listed := value_at(data, steps_of(records))) is None:
        raise BrokenError(f'its answer has nothing at {records}; correct "records"')
    return listed


def _mentions(text: str, sought: str) -> int:
    return _squeezed(text).count(_squeezed(sought))


def _lines(text: str, sought: str) -> int:
    return sum(bool(_mentions(line, sought)) for line in text.splitlines())


def _squeezed(text: str) -> str:
    return re.sub(r"\s+", "", text).casefold()


def _across_values(data: Any, sought: str, echo: Echo) -> Count:
    items = data if isinstance(data, list) else [data]
    each = [_mentions(json.dumps(item, ensure_ascii=False), sought) for item in items]
    most = max(sum(each) - echo.mentions, 0)
    return Count(min(sum(map(bool, each)), most), most)


def _places(value: Any, sought: str, place: Place) -> Iterator[Place]:
    if isinstance(value, dict):
        for key, item in value.items():
            if sought in key.casefold():
                yield (*place, "")
            else:
                yield from _places(item, sought, (*place, key))
    elif isinstance(value, list):
        for item in value:
            yield from _places(item, sought, (*place, None))
    elif isinstance(value, str) and sought in value.casefold():
        yield place


def _hits(value: Any, sought: str, place: Place, echoes: Set[Place]) -> Any:
    """The value with only what leads to the text. A key that is the text stands for what it holds."""
    if isinstance(value, dict):
        found = {
            key: _under_its_key(item, (*place, "") in echoes)
            if sought in key.casefold()
            else _hits(item, sought, (*place, key), echoes)
            for key, item in value.items()
        }
        return {key: hit for key, hit in found.items() if hit}
    if isinstance(value, list):
        return [hit for item in value if (hit := _hits(item, sought, (*place, None), echoes))]
    return _HIT if isinstance(value, str) and sought in value.casefold() and place not in echoes else None


def _under_its_key(item: Any, is_always_there: bool) -> Any:
    if isinstance(item, list):
        return [_HIT] * len(item)
    return _HIT if item and (isinstance(item, dict) or not is_always_there) else None


def _count(hits: Any, data: Any) -> Count:
    if isinstance(hits, list):
        return Count(len(hits), sum(map(_most_in_an_item, hits)))
    if not isinstance(hits, dict):
        return Count(1, 1)
    if _keyed_alike(hits, data):
        return Count(1 if all(key.isalpha() for key in hits) else len(hits), len(hits))
    inner = [_count(hit, data[key]) for key, hit in hits.items()]
    least = 1 if _HIT in hits.values() else max(one.least for one in inner)  # a record may have lists of its own
    return Count(least, max(one.most for one in inner))


def _keyed_alike(hits: Any, data: Any) -> bool:
    """Records under their ids, in place of a list."""
    if not isinstance(hits, dict) or len(hits) < 2:
        return False
    shapes = {frozenset(data[key]) if isinstance(data[key], dict) else None for key in hits}
    return all(re.search(r"\d", key) for key in hits) or (len(shapes) == 1 and None not in shapes)


def _most_in_an_item(hit: Any) -> int:
    """One that has the text only in lists of its own may be a page or a group of records."""
    if _has_it_itself(hit) or (isinstance(hit, list) and _HIT in hit):
        return 1
    return sum(map(_most_in_an_item, hit)) if isinstance(hit, list) else max(map(_most_under_a_key, hit.values()))


def _most_under_a_key(hit: Any) -> int:
    return sum(map(_most_in_an_item, hit)) if isinstance(hit, list) else _most_in_an_item(hit)


def _has_it_itself(hit: Any) -> bool:
    return hit is _HIT or (isinstance(hit, dict) and any(map(_has_it_itself, hit.values())))
