"""Poll an address or a team's function for records, for the whole time in which one may come. These calls block."""

import asyncio
import inspect
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlsplit

from chatproof.backend.errors import BackendError
from chatproof.backend.http_client import HttpClient, chunks_of, with_query
from chatproof.errors import BrokenError, describe_crash
from chatproof.model.effect import Effect, Sighting
from chatproof.model.fields import MARKER
from chatproof.model.settings import Settings
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.system.background import in_background
from chatproof.tracing.effects.counting import RecordCount, ResponseBody, count_records
from chatproof.tracing.effects.paging import Pager, ResponsePage
from chatproof.wire.blocked import blocker_in_html
from chatproof.wire.framing import decoded

POLL_TIMEOUT_S = 30
# How an endpoint answers the request for a page that it does not have.
_NO_SUCH_PAGE = (400, 404, 416, 422)
_MARKER_NOT_SHOWN = (
    "has found something for the marker, but does not show the marker in it; have it list the records with that field"
)
_HIDES_A_DUPLICATE = "returns True or False, so a duplicate would pass; return the records or their number"
_IGNORES_THE_MARKER = "a record for a marker that was never sent, so it cannot tell one conversation's from another's"
T = TypeVar("T")
_SHORTEST_PAUSE_S, _LONGEST_PAUSE_S, _POLLS = 0.25, 5, 20
_RETRY_PAUSES_S = (0.25, 0.5, 1)


@dataclass(frozen=True)
class PollResult:
    """What one poll found. `doubt` says why finding nothing proves nothing."""

    count: RecordCount
    doubt: str = ""
    is_slight: bool = False
    """Whether a record that is due counts as missing in spite of the doubt."""
    warning: str = ""
    has_the_marker: bool = False
    """Whether a record has the marker, but lacks the text."""


class EndpointSource:
    """Looks for records with GET requests."""

    def __init__(self, effect: Effect, settings: Settings, storage_state: Any, secrets: Secrets) -> None:
        self._effect, self._url = effect, settings.address_of(effect) or ""
        self._headers = {"Accept": "application/json, */*;q=0.8", "Cache-Control": "no-cache"}
        self._headers |= settings.chat.effects.headers
        self._client = HttpClient(settings, storage_state, secrets, POLL_TIMEOUT_S)
        self._own_query = dict(parse_qsl(urlsplit(settings.chat.effects.url or "").query))
        self._unused_marker = ""
        self._baseline: list[ResponsePage] = []
        self.name = urlsplit(self._url).path or "/"
        known = [*credentials.in_address(self._url), *credentials.random_runs(self.name)]
        secrets.add(*(value for value in known if MARKER not in value))

    def take_baseline(self, unused_marker: str) -> None:
        """Looks for a marker that nobody has, to see what an answer without a record is like."""
        self._unused_marker, self._baseline = unused_marker, self._pages(unused_marker, is_unused=True)[0]
        sought = self._effect.sought
        for baseline in (page.body for page in self._baseline):
            baseline.raise_any_error()
            if MARKER not in sought and count_records(baseline, ResponseBody(""), sought, self._effect.records).most:
                raise BrokenError(f'shows {_IGNORES_THE_MARKER}; put {MARKER} into "contains"')

    def poll(self, marker: str) -> PollResult:
        effect = self._effect
        pages, doubt_about_more = self._pages(marker)
        if not pages:
            doubt = 'answered with HTTP 404; correct the address, or set "none_on_404" if that means no record'
            return PollResult(RecordCount(), "" if effect.none_on_404 else doubt, is_slight=MARKER in self.name)
        sought = effect.sought.replace(MARKER, marker)
        if (count := self._count(pages, sought, marker)).most:
            # A new record pushes the others on, so one of them may be read on two pages.
            if len(pages) > 1 and count.most > 1 and self._count(self._pages(marker)[0], sought, marker) != count:
                raise BrokenError("changed its records while its pages were being read; filter by the marker")
            return PollResult(count)
        if self._count(pages, marker, marker).most:
            return PollResult(count, doubt_about_more, is_slight=True, has_the_marker=True)
        doubts = (self._doubt_about_none(page.body, marker) for page in pages)
        return PollResult(count, *next((doubt for doubt in doubts if doubt[0]), (doubt_about_more, True)))

    def _count(self, pages: Sequence[ResponsePage], sought: str, marker: str) -> RecordCount:
        baseline = self._baselines_for(marker)[0]
        counts = [count_records(page.body, baseline, sought, self._effect.records) for page in pages]
        return RecordCount(sum(count.least for count in counts), sum(count.most for count in counts))

    def _doubt_about_none(self, body: ResponseBody, marker: str) -> tuple[str, bool]:
        """Returns why a body without the marker may not prove that there is no record, and whether that is slight."""

        def has_more_than_the_baseline() -> bool:
            return bool(body.traits.difference(*(baseline.traits for baseline in self._baselines_for(marker))))

        body.raise_any_error()
        if body.is_web_page and blocker_in_html(body.text):
            raise BrokenError("answered with a page for signing in, or a challenge; give a key in chat.effects.headers")
        if body.is_web_page:
            return "answered with a web page, as a wrong address may; name one that answers with data", True
        if MARKER in self._url and has_more_than_the_baseline():
            self.take_baseline(self._unused_marker)  # another's record may have come, where the filter is ignored
            if has_more_than_the_baseline():
                return _MARKER_NOT_SHOWN, False
        return "", False

    def _baselines_for(self, marker: str) -> list[ResponseBody]:
        """Returns the baseline as it would be for this marker.

        An endpoint that lists everything may have had the real record by then, which is no echo and is taken out.
        """
        without_the_record = [re.sub(f"(?i){marker}", "cp0", page.body.text) for page in self._baseline] or [""]
        return [ResponseBody(re.sub(f"(?i){self._unused_marker}", marker, text)) for text in without_the_record]

    def _pages(self, marker: str, *, is_unused: bool = False) -> tuple[list[ResponsePage], str]:
        """Returns all pages for a marker, and why there may be more. A 404 that may mean no record gives none."""
        if not (first := self._get(self._url.replace(MARKER, marker), (404,) if MARKER in self._url else ())):
            return [], ""
        baseline = self._baseline[0] if self._baseline else None
        echoes = baseline.fields_with(self._unused_marker) if baseline else set()
        if not is_unused and MARKER in self._url and first.fields_with(marker) - echoes and not first.link:
            return [first], ""  # it is the record itself, whose "total" may be a price
        counts_all_records = bool(baseline and baseline.value_of("total") and not baseline.records)
        is_filtered = MARKER in self._url and not is_unused and not (baseline and baseline.records)
        pager = Pager(first, self._get_next, is_total_true=not counts_all_records, is_filtered=is_filtered)
        return pager.read_all(), pager.doubt

    def _get_next(self, url: str) -> ResponsePage | None:
        """Fetches a further page, adding the query of chat.effects.url, as a link may lack the key in it."""
        page = self._get(with_query(url, self._own_query) if self._own_query else url, _NO_SUCH_PAGE)
        if page:
            page.body.raise_any_error()
        return page

    def _get(self, url: str, statuses_of_none: Sequence[int]) -> ResponsePage | None:
        try:
            with self._client.request("GET", url, self._headers) as response:
                if response.status == 202:
                    raise BrokenError("answered with HTTP 202, and so has not looked yet")
                body = "".join(decoded(chunks_of(response), response.headers.get("content-type", "")))
                return ResponsePage(url, response.headers, body)
        except BackendError as trouble:
            if trouble.status in statuses_of_none:
                return None
            if trouble.status in (401, 403):
                raise BrokenError("asks for a log-in or a key; give one in chat.effects.headers") from None
            if trouble.status:
                fix = "; check the address" * (trouble.status in (404, 405))
                raise BrokenError(f"answered with HTTP {trouble.status}{fix}") from None
            raise BrokenError(f"gave no answer: {trouble}") from None


class FunctionSource:
    """Looks for records with a team's function, which takes the marker and returns the records or their number."""

    def __init__(self, effect: Effect) -> None:
        self._effect = effect
        self.name = f"{getattr(effect.call, '__name__', type(effect.call).__name__)}()"

    def take_baseline(self, unused_marker: str) -> None:
        if self.poll(unused_marker).count.most:
            fix = "have it return only those with the marker that it is given"
            raise BrokenError(f"returns {_IGNORES_THE_MARKER}; {fix}")

    def poll(self, marker: str) -> PollResult:
        found, sought = self._call(marker), (self._effect.contains or "").replace(MARKER, marker).casefold()
        if isinstance(found, list):
            texts = [_as_text(record).casefold() for record in found]
            number, is_shown = sum(sought in text for text in texts), all(marker in text for text in texts)
            doubt = "" if number or is_shown else _MARKER_NOT_SHOWN
            return PollResult(RecordCount(number, number), doubt, has_the_marker=bool(found) and not number)
        if isinstance(found, int) and found >= 0 and not sought:
            warning = f"{self.name} {_HIDES_A_DUPLICATE}" if found is True else ""
            return PollResult(RecordCount(int(found), int(found)), warning=warning)
        wanted = 'a list of the records, for "contains" to look into' if sought else "the records, or their number"
        raise BrokenError(f"returned {type(found).__name__}; return {wanted}")

    def _call(self, marker: str) -> Any:
        try:
            found: Any = self._effect.call(marker) if self._effect.call else None
            if inspect.isawaitable(found):
                found = asyncio.run(asyncio.wait_for(found, None))  # which takes any awaitable
            # A tuple may be one row as well as several records, and (0,) is the count of none.
            is_a_list = isinstance(found, Iterable) and not isinstance(found, str | bytes | tuple | Mapping)
            return list(found) if is_a_list else found
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise BrokenError(f"raised {describe_crash(error)}") from None


# Somewhere that records can be looked for. Its methods raise BrokenError, whose message follows its `name`.
RecordSource = EndpointSource | FunctionSource


def _as_text(record: Any) -> str:
    """Returns a record's text with its fields, which str() of an object or a database's row may not show."""
    fields = record if isinstance(record, Iterable) and not isinstance(record, str) else []
    return " ".join(map(str, [record, *fields, *getattr(record, "__dict__", {}).values()]))


def why_unusable(source: RecordSource, unused_marker: str) -> str | None:
    """Tries a source before any question is sent. Returns why it is of no use, or None."""
    try:
        _try(partial(source.take_baseline, unused_marker))
    except BrokenError as error:
        return f"{source.name} {error}"
    return None


def watch(source: RecordSource, effect: Effect, marker: str, new_marker: Callable[[], str]) -> Sighting:
    """Polls for all of `within_s`, as a duplicate may come late. Only a record too many ends the wait early."""
    began, seen = time.monotonic(), Sighting(place=source.name, marker=marker)
    pause_s = min(max(effect.within_s / _POLLS, _SHORTEST_PAUSE_S), _LONGEST_PAUSE_S)
    try:
        _try(partial(source.take_baseline, new_marker()))
        while (left_s := began + effect.within_s - time.monotonic()) > 0 and seen.peak <= effect.count:
            with suppress(BrokenError):  # the last poll decides
                _note(seen, _try(partial(source.poll, marker), is_retried=False), time.monotonic() - began)
            time.sleep(0 if seen.peak > effect.count else min(pause_s, left_s))
        if seen.peak <= effect.count:
            _note(seen, _try(partial(source.poll, marker)), time.monotonic() - began)
        if seen.peak:  # a source that ignores the marker may have been empty at first
            _try(partial(source.take_baseline, new_marker()))
    except BrokenError as error:
        seen.trouble = str(error)
    return seen


def _note(seen: Sighting, result: PollResult, after_s: float) -> None:
    seen.least, seen.most, seen.peak = result.count.least, result.count.most, max(seen.peak, result.count.least)
    seen.doubt, seen.is_doubt_slight, seen.warning = result.doubt, result.is_slight, result.warning
    seen.has_the_marker = result.has_the_marker
    if seen.least and seen.first_after_s is None:
        seen.first_after_s = after_s


def _try(call: Callable[[], T], *, is_retried: bool = True) -> T:
    """Makes the call in a thread that can be left behind, as a team's function may never return."""
    pauses_s = list(_RETRY_PAUSES_S) if is_retried else []
    while True:
        try:
            return in_background(call).result(POLL_TIMEOUT_S)
        except RecursionError:
            raise BrokenError("answered with JSON that is nested too deeply to be read") from None
        except TimeoutError:
            raise BrokenError(f"had not answered after {POLL_TIMEOUT_S} s") from None
        except BrokenError:
            if not pauses_s:
                raise
            time.sleep(pauses_s.pop(0))
