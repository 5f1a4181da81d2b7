"""Where records are looked for: behind an address, or by a team's function. These calls block."""

import asyncio
import inspect
from collections.abc import Awaitable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol
from urllib.parse import urlsplit

from chatproof.channels.backend.client import NO_BODY, Client, chunks_of
from chatproof.channels.backend.framing import decoded
from chatproof.channels.backend.network import Network
from chatproof.channels.backend.trouble import TroubleError, is_a_page, quoted
from chatproof.channels.browser.walls import wall_in_html
from chatproof.channels.records.counting import Count, Echo, count_records, echo_in, reported_error
from chatproof.errors import BrokenError, describe_crash
from chatproof.model import credentials
from chatproof.model.effect import Effect
from chatproof.model.placeholders import MARKER
from chatproof.model.secrets import Secrets
from chatproof.model.settings import Settings

LOOK_S = 30
_NOT_ITS_OWN = "a record for a marker that was never sent, so it cannot tell one conversation's from another's"


@dataclass(frozen=True)
class Look:
    """`doubt` says why finding nothing proves nothing. If it `is_slight`, a record that is due is still missing."""

    count: Count
    doubt: str = ""
    is_slight: bool = False
    warning: str = ""


class Place(Protocol):
    """Each raises BrokenError, with what the place did."""

    name: str

    def rehearse(self, decoy: str) -> None:
        """Looks for a marker that nobody has, to see what an answer without a record is like."""

    def look(self, marker: str) -> Look: ...


class Endpoint:
    def __init__(self, effect: Effect, settings: Settings, storage_state: Any, secrets: Secrets) -> None:
        self._effect, self._url, self._echo = effect, settings.address_of(effect) or "", Echo()
        self._headers = {"Accept": "application/json, */*;q=0.8", "Cache-Control": "no-cache"}
        self._headers |= settings.chat.effects.headers
        self._client = Client(Network(settings, lambda _: True), storage_state, secrets, LOOK_S)
        self.name = urlsplit(self._url).path or "/"
        secrets.add(*(value for value in credentials.in_address(self._url) if MARKER not in value))

    def rehearse(self, decoy: str) -> None:
        if (body := self._get(decoy)) is None:
            return
        self._echo = echo_in(body, self._effect.sought.replace(MARKER, decoy), self._effect.records)
        if self._echo != Echo() and MARKER not in self._effect.sought:
            raise BrokenError(f'shows {_NOT_ITS_OWN}; put {MARKER} into "contains"')

    def look(self, marker: str) -> Look:
        effect = self._effect
        if (body := self._get(marker)) is None:
            doubt = 'answered with HTTP 404; correct the address, or set "none_on_404" if that means no record'
            return Look(Count(), "" if effect.none_on_404 else doubt, is_slight=MARKER in self.name)
        look = Look(count_records(body, effect.sought.replace(MARKER, marker), effect.records, self._echo))
        if not look.count.most and (error := reported_error(body)):
            raise BrokenError(f"answered with an error: {quoted(error)}")
        if look.count.most or not is_a_page(body):
            return look
        if wall_in_html(body):
            raise BrokenError("answered with a page for signing in, or a challenge; give a key in chat.effects.headers")
        doubt = "answered with a web page, as a wrong address may; name one that answers with data"
        return replace(look, doubt=doubt, is_slight=True)

    def _get(self, marker: str) -> str | None:
        """None for a 404 that may mean no record."""
        try:
            with self._client.request("GET", self._url.replace(MARKER, marker), self._headers, NO_BODY) as response:
                return "".join(decoded(chunks_of(response), response.headers.get("content-type", "")))
        except TroubleError as trouble:
            if trouble.status == 404 and MARKER in self._url:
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
            number = sum(sought in _as_text(record).casefold() for record in found)
            return Look(Count(number, number))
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
