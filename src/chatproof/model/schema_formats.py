"""The values of "format" that are enforced. jsonschema skips most of them unless further packages are installed."""

import re
from collections.abc import Callable
from datetime import date
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import urlsplit

_LABEL = r"(?!-)[a-z\d-]{1,63}(?<!-)"
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_URI_CHARACTERS = r"(?:[\w.~:/?#\[\]@!$&'()*+,;=-]|%[\da-f]{2})*"
_HOUR_AND_MINUTE = r"(?:[01]\d|2[0-3]):[0-5]\d"
_TIME = rf"{_HOUR_AND_MINUTE}:(?:[0-5]\d|60)(?:\.\d+)?(?:Z|[+-]{_HOUR_AND_MINUTE})"
_DATE = r"\d{4}-\d\d-\d\d"
_DURATION = r"P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)"


def _format(pattern: str, parse: Callable[[str], object] = str) -> Callable[[object], bool]:
    def fits(value: object) -> bool:
        if not isinstance(value, str):  # that is for "type" to judge
            return True
        try:
            parse(value)
        except (ValueError, re.error):
            return False
        return re.fullmatch(pattern, value, re.ASCII | re.IGNORECASE | re.DOTALL) is not None

    return fits


FORMATS = {
    "date": _format(_DATE, date.fromisoformat),
    "date-time": _format(f"{_DATE}T{_TIME}", lambda text: date.fromisoformat(text[:10])),
    "time": _format(_TIME),
    "duration": _format(_DURATION),
    "email": _format(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})+"),
    "hostname": _format(rf"(?!.{{254}}){_LABEL}(?:\.{_LABEL})*"),
    "ipv4": _format(".+", IPv4Address),
    "ipv6": _format("[^%]+", IPv6Address),
    "uri": _format(rf"[a-z][a-z\d+.-]*:{_URI_CHARACTERS}", urlsplit),
    "uri-reference": _format(_URI_CHARACTERS, urlsplit),
    "uuid": _format(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"),
    "json-pointer": _format("(?:/(?:[^~/]|~[01])*)*"),
    "regex": _format(".*", re.compile),
}
