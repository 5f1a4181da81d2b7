"""Choose, from what every reply has, the terms that tell a right reply from a wrong one."""

from collections.abc import Sequence

from chatproof.features.calibrate.figures import Figure, as_terms
from chatproof.features.calibrate.phrases import Phrase, replies_with
from chatproof.features.calibrate.samples import TOKEN, can_be_proposed
from chatproof.text.folding import Folded
from chatproof.text.term_search import find_term
from chatproof.text.words import absent, content_words

# Each further term is one more that a right reply may leave out, and an ordinary word is the first to go.
_MOST_TERMS = 10
_ENOUGH_WORDS = 3
_MOST_UNSTEADY = 6


def steady_terms(
    texts: Sequence[Folded], figures: Sequence[Figure], phrases: Sequence[Phrase], question: str
) -> list[list[str]]:
    """Groups for `must_have`: the marker, exact facts, names, the items of lists, and then other words."""
    asked, total = Folded.of(question), len(texts)
    exact = [[TOKEN]] if len(replies_with(TOKEN, texts)) == total else []
    exact += [terms for figure in figures if len(figure.replies) == total and (terms := as_terms(figure, texts))]
    chosen = [terms for terms in exact if not any(find_term(asked, term) for term in terms)]
    ranges = [terms[0] for terms in chosen if " to " in terms[0]]
    chosen = [
        terms for terms in chosen if not any(find_term(Folded.of(one.partition(" to ")[2]), terms[0]) for one in ranges)
    ]
    enough, taken = len(chosen) + _ENOUGH_WORDS, set[str]()
    for phrase in sorted((one for one in phrases if len(one.replies) == total), key=_rank):
        is_wanted = phrase.is_name or phrase.is_listed or len(chosen) < enough
        # Names may share a word, as "Project Lantern" and "Project Basalt" do.
        is_taken = phrase.forms <= taken if phrase.is_name else bool(phrase.forms & taken)
        if not is_wanted or is_taken or not is_informative(phrase, question):
            continue
        if len(replies_with(phrase.text, texts)) == total:
            chosen.append([phrase.text])
            taken |= phrase.forms
    return [list(terms) for terms in dict.fromkeys(map(tuple, chosen)) if all(map(can_be_proposed, terms))][
        :_MOST_TERMS
    ]


def unsteady_terms(
    texts: Sequence[Folded], phrases: Sequence[Phrase], question: str, taken: Sequence[str]
) -> list[str]:
    """What half of the replies or more have, but not all. Their words are in none of the `taken` terms."""
    used = {form for term in taken for word in content_words(term) for form in word.forms}
    common = [one for one in phrases if max(2, len(texts) / 2) <= len(one.replies) and is_informative(one, question)]
    chosen = []
    for phrase in sorted(common, key=lambda one: (-len(one.replies), _rank(one))):
        if not phrase.forms & used and len(replies_with(phrase.text, texts)) < len(texts):
            chosen.append(phrase.text)
            used |= phrase.forms
    return chosen[:_MOST_UNSTEADY]


def is_informative(phrase: Phrase, question: str) -> bool:
    """An echo of the question would not have it."""
    return not phrase.is_filler and bool(absent(phrase.words, question))


def _rank(phrase: Phrase) -> tuple[bool, bool, int]:
    # A name is whole or nothing. Of other words, two say more than one, and three are seldom kept in that order.
    size = len(phrase.words)
    return not phrase.is_name, not phrase.is_listed, -size if phrase.is_name or phrase.is_listed else abs(size - 2)
