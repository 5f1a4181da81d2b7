"""Tell whether a text is in English."""

from functools import lru_cache
from typing import Any

import regex

from chatproof.system.heavy_loading import once

# Without those that are common in another language too, such as "is" and "was".
_ENGLISH = frozenset(
    """about and any are been but by can cannot could does from has have help here how if it its not or our please
    sorry that the there they this to were what which with would you your""".split()  # noqa: SIM905
)
# These are in no language, and the identifier is sure of one: a UUID or a code such as a marker,
_CODE = regex.compile(r"(?ai)\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{8,})\b")
# and in JSON, a key or a value of one word.
_JSON_NAME = regex.compile(r'(?a)"[\w.-]*"(?=\s*[:,\]}])')
_WORDS_FOR_EACH_ENGLISH_ONE = 8
_LEAST_ENGLISH = 0.035
_LEAST_OTHER = 0.2


@lru_cache(maxsize=1024)
def is_foreign(text: str) -> bool:
    """Tells whether the text is in another language. Too few words to tell, as in "21°C", count as English."""
    text = _CODE.sub(" ", text[:2000])
    if regex.search(r'{\s*"', text):
        text = _JSON_NAME.sub(" ", text)
    words = regex.findall(r"\p{Latin}+", text)
    if len(regex.findall(r"[\pL--\p{Latin}]", text, regex.V1)) > max(1, sum(map(len, words)) / 2):
        return True
    english = sum(word.casefold() in _ENGLISH for word in words)
    if english * _WORDS_FOR_EACH_ENGLISH_ONE >= len(words) or sum(map(str.islower, words)) < 2:
        return False
    ranking = likelihoods(text)
    return bool(ranking["en"] < _LEAST_ENGLISH and max(ranking.values()) >= _LEAST_OTHER)


def is_english(text: str) -> bool:
    """Tells whether the text is known to be English. "Preis?" is neither that nor long enough to be foreign."""
    return not is_foreign(text) and not _ENGLISH.isdisjoint(regex.findall(r"\p{Latin}+", text.casefold()))


def likelihoods(text: str) -> dict[str, float]:
    """Returns how likely each language is, by its code. They add up to 1."""
    return dict(_identifier().rank(text))


@once
def _identifier() -> Any:
    """Loads the language model on first use. That takes a second, which plain English need not wait for."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
