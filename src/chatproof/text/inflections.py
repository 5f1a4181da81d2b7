"""Find the base forms of English words. Only inflections count: a stemmer would also join derived words."""

from functools import lru_cache

import regex

from chatproof.text.word_lists import word_set


def _table(name: str) -> dict[str, str]:
    return {form: group.split("/")[0] for group in word_set(name) for form in group.split("/")[1:]}


_PLURALS = _table("irregular_plurals")
_VERBS = _table("irregular_verbs")
_UNINFLECTED = word_set("uninflected")
_ENDING = regex.compile(r"([^aeiouy]*+[aeiouy].*)(ing|(?<!e)ed)")
_SHORT = regex.compile(r"(?:[^aeiou]|qu)*[aeiou][^aeiouwxy]")


@lru_cache(maxsize=20_000)
def singulars(word: str) -> frozenset[str]:
    """Returns a lower-case word, and those of which it may be the plural."""
    found = {word, _PLURALS.get(word, word)}
    if word.endswith("s") and len(word) > 3 and not word.endswith("ss") and word not in _UNINFLECTED:
        found.add(word[:-1])
        if word.endswith("ies") and len(word) > 4:
            found.add(f"{word[:-3]}y")
        if regex.search(r"..(?:ss|us|x|z|ch|sh|.o)es$|^.[aeiou](?:x|ss|sh|ch)es$|^ashes$|aliases$", word):
            found.add(word[:-2])
    return frozenset(found)


@lru_cache(maxsize=20_000)
def bases(word: str) -> frozenset[str]:
    """Returns the singulars, and the verbs of which the word may be a form. Some are no word, which does no harm."""
    if word in _VERBS:
        return frozenset({word, _VERBS[word]})
    parts = _ENDING.fullmatch(word)
    if not parts or len(parts[1]) < 3 or word in _UNINFLECTED:
        return singulars(word)
    stem, ending = parts.groups()
    found = {word, f"{stem}e"}
    if not _SHORT.fullmatch(stem):  # "car" would give "carring"
        found.add(stem)
    if stem[-1] == stem[-2] and not (stem[-1] in "lsfz" and _SHORT.fullmatch(stem[:-1])):  # shipped, but not filled
        found.add(stem[:-1])
    if ending == "ed" and stem.endswith("i"):
        found.add(f"{stem[:-1]}y")
    return frozenset(found)
