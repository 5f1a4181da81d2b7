"""Draft synonyms: for a term that only some replies have, find the wordings that take its place and mean the same.

The "head" of a group is the wording that the others are compared with.
"""

from collections.abc import Sequence

import regex

from chatproof.features.calibrate.terms import Phrase, is_informative, replies_with
from chatproof.text.folding import Folded
from chatproof.text.statements import as_statements
from chatproof.text.term_search import find_term
from chatproof.text.words import content_words
from chatproof.validators.models.steps import Pair, Steps, cosines, infer, side_by_side
from chatproof.validators.terms import SynonymTable, wordings

_MOST_HEADS = 30
_MOST_CANDIDATES = 6
_MOST_WORDINGS = 3
_MOST_GROUPS = 4
# Embeddings only pick whom to ask about: "free" is nearer to "paid" than to "complimentary".
_RELATED = 0.2
_SAME = 0.85


def synonym_groups(
    texts: Sequence[Folded], phrases: Sequence[Phrase], question: str, taken: Sequence[str], known: SynonymTable
) -> Steps[list[list[str]]]:
    """Return groups of which every text has one wording. They share no word with the `taken` terms."""
    total = len(texts)
    used = {form for term in taken for word in content_words(term) for form in word.forms}
    occasional = [one for one in phrases if len(one.replies) < total and is_informative(one, question)]
    # The commonest wording of a group is in a third of the replies at least.
    heads = [one for one in occasional if len(one.replies) * _MOST_WORDINGS >= total and not one.forms & used]
    heads = sorted(heads, key=lambda one: (not one.is_listed, -len(one.replies)))[:_MOST_HEADS]
    groups: list[list[str]] = []
    found = yield from side_by_side([_synonyms_of(head, occasional, total, known) for head in heads])
    for head, others in zip(heads, found, strict=True):
        forms = {form for member in (head, *others) for form in member.forms}
        terms = [head.text, *(one.text for one in others if not find_term(Folded.of(one.text), head.text))]
        if others and not forms & used and len(set().union(*(replies_with(term, texts) for term in terms))) == total:
            groups.append(terms)
            used |= forms
    return groups[:_MOST_GROUPS]


def other_wordings(
    terms: Sequence[str], texts: Sequence[Folded], phrases: Sequence[Phrase], question: str, known: SynonymTable
) -> Steps[list[str]]:
    """Return what the texts without any of a probe's own terms say instead, if that covers all those texts."""
    having = set().union(*(replies_with(term, texts) for term in terms))
    words = content_words(terms[0])
    if len(having) == len(texts) or not words or regex.search(r"\d", terms[0]):
        return []
    statements = (one.text for index in sorted(having) for one in as_statements(texts[index].text))
    statement = next((one for one in statements if terms[0] in one), _framed(terms[0]))
    head = Phrase(terms[0], words, statement, having, is_name=not terms[0].islower())
    asked = Folded.of(question)
    candidates = [one for one in phrases if is_informative(one, question) and not find_term(asked, one.text)]
    others = yield from _synonyms_of(head, candidates, len(texts), known)
    return [other.text for other in others]


def _synonyms_of(head: Phrase, phrases: Sequence[Phrase], total: int, known: SynonymTable) -> Steps[list[Phrase]]:
    """Return the phrases that mean the same as the head and stand in all the replies that lack it, or none."""
    candidates = [one for one in phrases if _takes_the_place(one, head)]
    same = [one for one in candidates if _are_known_synonyms(one.text, head.text, known)]
    if cover := _cover(head, same, total):
        return cover
    # Two names are two things, whatever a model makes of them.
    candidates = [one for one in candidates if one not in same and not (one.is_name and head.is_name)]
    if not candidates:
        return []
    similarity = (yield from cosines([head.text], [one.text for one in candidates]))[0]
    nearest = [candidates[at] for at in similarity.argsort()[::-1][:_MOST_CANDIDATES] if similarity[at] >= _RELATED]
    if len(head.replies.union(*(one.replies for one in (*same, *nearest)))) < total:
        return []
    verdicts = yield from side_by_side([_mean_the_same(head, one) for one in nearest])
    return _cover(head, [*same, *(one for one, is_same in zip(nearest, verdicts, strict=True) if is_same)], total)


def _takes_the_place(one: Phrase, head: Phrase) -> bool:
    """Tell whether the phrase is mostly where the head is not.

    It must share no word with the head, as the rest of two such phrases is a pair too.
    """
    return len(one.replies - head.replies) > len(one.replies & head.replies) and not one.forms & head.forms


def _cover(head: Phrase, same: Sequence[Phrase], total: int) -> list[Phrase]:
    """Choose a few of the `same` phrases that cover all the replies without the head, or none."""
    chosen: list[Phrase] = []
    missing = set(range(total)) - head.replies
    while missing and same and len(chosen) + 1 < _MOST_WORDINGS:
        chosen.append(max(same, key=lambda one: (len(one.replies & missing), len(one.text))))
        missing -= chosen[-1].replies
    # Where several wordings were seen only once, the next reply is likely to bring another.
    return [] if missing or sum(len(one.replies) == 1 for one in chosen) > 1 else chosen


def _mean_the_same(one: Phrase, other: Phrase) -> Steps[bool]:
    """Tell whether each can stand for the other, alone and in both sentences. Opposites and siblings cannot."""
    alone = [(_framed(one.text), _framed(other.text))]
    in_place = [(first.statement, _swapped(first, second)) for first, second in ((one, other), (other, one))]
    for pairs in (alone, in_place):
        both_ways: list[Pair] = [way for pair in pairs for way in (pair, (pair[1], pair[0]))]
        if any(inference.entails < _SAME for inference in (yield from infer(both_ways))):
            return False
    return True


def _framed(term: str) -> str:
    return f"It is {term}."


def _swapped(phrase: Phrase, other: Phrase) -> str:
    return regex.sub(rf"(?<!\w){regex.escape(phrase.text)}(?!\w)", lambda _: other.text, phrase.statement, count=1)


def _are_known_synonyms(one: str, other: str, known: SynonymTable) -> bool:
    """Tell whether they differ only as "healthcare" and "health care" do, or the suite lists them as synonyms."""
    if regex.sub(r"[ -]", "", one.casefold()) == regex.sub(r"[ -]", "", other.casefold()):
        return True
    pairs = ((one, other), (other, one))
    return any(second.casefold() in map(str.casefold, wordings([first], known)) for first, second in pairs)
