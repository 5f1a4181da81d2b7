"""Where records are looked for: behind an address, or by a team's function. These calls block."""

import asyncio
import inspect
import re
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import parse_qsl, urlsplit

from chatproof.backend.client import NO_BODY, Client, chunks_of
from chatproof.backend.errors import TroubleError
from chatproof.backend.network import Network
from chatproof.errors import BrokenError, describe_crash
from chatproof.model.effect import Effect
from chatproof.model.placeholders import MARKER
from chatproof.model.settings import Settings
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.tracing.effects.answer import Answer
from chatproof.tracing.effects.counting import Count, count_records
from chatproof.tracing.effects.page import Page
from chatproof.tracing.effects.paging import Listing, pages_from, with_query
from chatproof.wire.blocked import wall_in_html
from chatproof.wire.events import quoted
from chatproof.wire.framing import decoded

LOOK_S = 30
# How an endpoint answers the request for a page that it does not have.
_REFUSALS = (400, 404, 416, 422)
_UNSHOWN = (
    "has found something for the marker, but does not show the marker in it; have it list the records with that field"
)
_NOT_ITS_OWN = "a record for a marker that was never sent, so it cannot tell one conversation's from another's"


@dataclass(frozen=True)
class Look:
    """`doubt` says why finding nothing proves nothing. If it `is_slight`, a record that is due is still missing."""

    count: Count
    doubt: str = ""
    is_slight: bool = False
    warning: str = ""
    has_the_marker: bool = False
    """In a record that lacks the text."""


class Place(Protocol):
    """Each raises BrokenError, with what the place did."""

    name: str

    def rehearse(self, decoy: str) -> None:
        """Looks for a marker that nobody has, to see what an answer without a record is like."""

    def look(self, marker: str) -> Look: ...


class Endpoint:
    def __init__(self, effect: Effect, settings: Settings, storage_state: Any, secrets: Secrets) -> None:
        self._effect, self._url = effect, settings.address_of(effect) or ""
        self._headers = {"Accept": "application/json, */*;q=0.8", "Cache-Control": "no-cache"}
        self._headers |= settings.chat.effects.headers
        self._client = Client(Network(settings, lambda _: True), storage_state, secrets, LOOK_S)
        self._own_query = dict(parse_qsl(urlsplit(settings.chat.effects.url or "").query))
        self._decoy = ""
        self._blank: list[Page] = []
        self.name = urlsplit(self._url).path or "/"
        known = [*credentials.in_address(self._url), *credentials.random_runs(self.name)]
        secrets.add(*(value for value in known if MARKER not in value))

    def rehearse(self, decoy: str) -> None:
        self._decoy, self._blank = decoy, self._pages(decoy, is_a_decoy=True).pages
        sought = self._effect.sought
        for blank in (page.answer for page in self._blank):
            if blank.reports_an_error:
                raise BrokenError(f"answered with an error: {quoted(blank.text)}")
            if MARKER not in sought and count_records(blank, Answer(""), sought, self._effect.records).most:
                raise BrokenError(f'shows {_NOT_ITS_OWN}; put {MARKER} into "contains"')

    def look(self, marker: str) -> Look:
        effect = self._effect
        pages, doubt_about_more = self._pages(marker)
        if not pages:
            doubt = 'answered with HTTP 404; correct the address, or set "none_on_404" if that means no record'
            return Look(Count(), "" if effect.none_on_404 else doubt, is_slight=MARKER in self.name)
        sought = effect.sought.replace(MARKER, marker)
        if (count := self._count(pages, sought, marker)).most:
            # A new record pushes the others on, so one of them may be read on two pages.
            if len(pages) > 1 and count.most > 1 and self._count(self._pages(marker).pages, sought, marker) != count:
                raise BrokenError("changed its records while its pages were being read; filter by the marker")
            return Look(count)
        if self._count(pages, marker, marker).most:
            return Look(count, doubt_about_more, is_slight=True, has_the_marker=True)
        doubts = (self._doubt_about_none(page.answer, marker) for page in pages)
        return Look(count, *next((doubt for doubt in doubts if doubt[0]), (doubt_about_more, True)))

    def _count(self, pages: Sequence[Page], sought: str, marker: str) -> Count:
        blank = self._blanks_for(marker)[0]
        counts = [count_records(page.answer, blank, sought, self._effect.records) for page in pages]
        return Count(sum(count.least for count in counts), sum(count.most for count in counts))

    def _doubt_about_none(self, answer: Answer, marker: str) -> tuple[str, bool]:
        def has_more_than_a_blank() -> bool:
            return bool(answer.traits.difference(*(blank.traits for blank in self._blanks_for(marker))))

        if answer.reports_an_error:
            raise BrokenError(f"answered with an error: {quoted(answer.text)}")
        if answer.is_a_page and wall_in_html(answer.text):
            raise BrokenError("answered with a page for signing in, or a challenge; give a key in chat.effects.headers")
        if answer.is_a_page:
            return "answered with a web page, as a wrong address may; name one that answers with data", True
        if MARKER in self._url and has_more_than_a_blank():
            self.rehearse(self._decoy)  # another's record may have come, where the filter is ignored
            if has_more_than_a_blank():
                return _UNSHOWN, False
        return "", False

    def _blanks_for(self, marker: str) -> list[Answer]:
        """An endpoint that lists everything may have had the real record by then, which is no echo."""
        without_the_record = [re.sub(f"(?i){marker}", "cp0", page.answer.text) for page in self._blank]
        return [Answer(re.sub(f"(?i){self._decoy}", marker, text)) for text in without_the_record] or [Answer("")]

    def _pages(self, marker: str, *, is_a_decoy: bool = False) -> Listing:
        """There are none after a 404 that may mean no record."""
        if not (first := self._get(self._url.replace(MARKER, marker), (404,) if MARKER in self._url else ())):
            return Listing([])
        blank = self._blank[0] if self._blank else None
        echoes = blank.places_of(self._decoy) if blank else set()
        if not is_a_decoy and MARKER in self._url and first.places_of(marker) - echoes and not first.link:
            return Listing([first])  # it is the record itself, whose "total" may be a price
        counts_all_records = bool(blank and blank.said("total") and not blank.records)  # whatever the filter
        is_filtered = MARKER in self._url and not is_a_decoy and not (blank and blank.records)
        return pages_from(
            first, self._get_next, self._url, has_a_true_total=not counts_all_records, is_filtered=is_filtered
        )

    def _get_next(self, url: str) -> Page | None:
        """A link may lack the key that stands in chat.effects.url."""
        page = self._get(with_query(url, self._own_query) if self._own_query else url, _REFUSALS)
        if page and page.answer.reports_an_error:
            raise BrokenError(f"answered with an error: {quoted(page.answer.text)}")
        return page

    def _get(self, url: str, statuses_of_none: Sequence[int]) -> Page | None:
        try:
            with self._client.request("GET", url, self._headers, NO_BODY) as response:
                if response.status == 202:
                    raise BrokenError("answered with HTTP 202, and so has not looked yet")
                body = "".join(decoded(chunks_of(response), response.headers.get("content-type", "")))
                return Page(url, response.headers, body)
        except TroubleError as trouble:
            if trouble.status in statuses_of_none:
                return None
            if trouble.status in (401, 403):
                raise BrokenError("asks for a log-in or a key; give one in chat.effects.headers") from None
            if trouble.status:
                fix = "; check the address" * (trouble.status in (404, 405))
                raise BrokenError(f"answered with HTTP {trouble.status}{fix}") from None
            raise BrokenError(f"gave no answer: {trouble}") from None


class Function:
    """It takes the marker, and returns the records or their number."""

    def __init__(self, effect: Effect) -> None:
        self._effect = effect
        self.name = f"{getattr(effect.call, '__name__', type(effect.call).__name__)}()"

    def rehearse(self, decoy: str) -> None:
        if self.look(decoy).count.most:
            raise BrokenError(f"returns {_NOT_ITS_OWN}; have it return only those with the marker that it is given")

    def look(self, marker: str) -> Look:
        found, sought = self._call(marker), (self._effect.contains or "").replace(MARKER, marker).casefold()
        if isinstance(found, list):
            texts = [_as_text(record).casefold() for record in found]
            number, is_shown = sum(sought in text for text in texts), all(marker in text for text in texts)
            doubt = "" if number or is_shown else _UNSHOWN
            return Look(Count(number, number), doubt, has_the_marker=bool(found) and not number)
        if isinstance(found, int) and found >= 0 and not sought:
            warning = (
                f"{self.name} returns True or False, so a duplicate would pass; return the records or their number"
            )
            return Look(Count(int(found), int(found)), warning=warning * (found is True))
        wanted = 'a list of the records, for "contains" to look into' if sought else "the records, or their number"
        raise BrokenError(f"returned {type(found).__name__}; return {wanted}")

    def _call(self, marker: str) -> Any:
        try:
            found: Any = self._effect.call(marker) if self._effect.call else None
            if inspect.isawaitable(found):
                found = asyncio.run(_awaited(found))
            # A tuple may be one row as well as several records, and (0,) is the count of none.
            is_a_list = isinstance(found, Iterable) and not isinstance(found, str | bytes | tuple | Mapping)
            return list(found) if is_a_list else found
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise BrokenError(f"raised {describe_crash(error)}") from None


async def _awaited(result: Awaitable[Any]) -> Any:
    return await result


def _as_text(record: Any) -> str:
    """The text of an object or of a database's row may not show its fields."""
    fields = record if isinstance(record, Iterable) and not isinstance(record, str) else []
    return " ".join(map(str, [record, *fields, *getattr(record, "__dict__", {}).values()]))
