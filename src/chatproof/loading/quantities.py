"""Read a number or a yes, as a person or a spreadsheet writes it."""

import re
import unicodedata

_NUMBER = re.compile(r"(?P<digits>[0-9][0-9.,'’\s]{0,30}|[.,][0-9]{1,20})\s*(?P<unit>%|s|secs?|seconds?)?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?P<mark>\D)[0-9]{3}(?:(?P=mark)[0-9]{3})*")
_PLAIN = re.compile(r"[0-9]*[.,]?[0-9]+")
# A spreadsheet writes TRUE and FALSE in its user's language.
_YES = {"true", "yes", "y", "x", "✓", "✔", "on", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "ja"}
_NO = {"false", "no", "n", "off", "0", "falsch", "faux", "falso", "onwaar", "nein"}


def as_flag(text: str) -> bool | None:
    word = text.strip().casefold()
    return True if word in _YES else False if word in _NO else None


def as_number(text: str, *, is_whole: bool, is_share: bool, is_seconds: bool) -> float | None:
    """None if it is no number. Raises ValueError if it may be either of two."""
    if not (found := _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip())):
        return None
    digits, unit = found["digits"].strip(), found["unit"]
    if unit and not (is_share if unit == "%" else is_seconds):
        return None
    if is_share and not unit and digits.isdigit() and 1 < int(digits) <= 100:
        raise ValueError(f"is a share; write {int(digits) / 100:g} or {digits}%")
    if (grouped := _GROUPED.fullmatch(digits)) and not is_share:
        thousands = int(re.sub(r"\D", "", digits))
        if not _PLAIN.fullmatch(digits) or (is_whole and thousands % 1000):
            return thousands
        if is_whole or grouped["mark"] == ",":
            raise ValueError(f"{digits} may be {thousands} or {thousands / 1000:g}; write the one that you mean")
    if not _PLAIN.fullmatch(digits):
        return None
    return int(digits) if digits.isdigit() and not unit else float(digits.replace(",", ".") + "e-2" * (unit == "%"))
