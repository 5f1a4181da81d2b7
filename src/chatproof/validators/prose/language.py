"""Whether the English word lists for refusals can read a text."""

import regex

_ENGLISH = frozenset(
    """about and any are at be been but by can cannot could do does for from has have help here how i if is it its not
    of on or our please sorry that the there they this to us we were what which will with would you your""".split()  # noqa: SIM905
)
# The commonest words of the languages in Latin letters, without those that are English too.
_OTHER = frozenset(
    """aber auf bei bitte das dazu dem der ein eine für ich ihnen ist kann leider mit nicht nur sie sind und wir zu
    au avec ce cette des désolé est et je les mais ne nous pas peux sur une vous
    con el en eso esta lo los las para pero por puedo que siento sobre una
    che di dispiace il non posso questo sono desculpe não uma você isso
    een het ik maar niet och inte jag kan ikke jeg det är til
    nie się jest mogę przepraszam bir bu için üzgünüm maaf saya tidak yang không tôi""".split()  # noqa: SIM905
)
_LONG_ENOUGH = 8


def is_foreign(text: str) -> bool:
    """Too few words to tell, as in "21°C", count as English."""
    words = regex.findall(r"\p{Latin}+", text.casefold())
    english, other = (sum(word in known for word in words) for known in (_ENGLISH, _OTHER))
    if len(regex.findall(r"[\pL--\p{Latin}]", text, regex.V1)) > max(1, sum(map(len, words)) / 2):
        return True
    if other > english:
        return other > 1 or len(words) < _LONG_ENOUGH
    accented = sum(not word.isascii() for word in words)
    return not english and (accented > 1 or len(regex.findall(r"\b\p{Ll}{2,} ", text)) >= _LONG_ENOUGH)
