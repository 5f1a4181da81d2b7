"""Draft `must_have`: gather the facts and phrases of the replies, and choose those that show a reply to be right."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import regex

from chatproof.console.fixed_text import can_be_proposed, current_time_facts
from chatproof.features.calibrate.data import SAMPLE_TOKEN, TextCount
from chatproof.redaction.secrets import REDACTED
from chatproof.text.facts import Fact, find_facts
from chatproof.text.folding import Folded
from chatproof.text.language import is_foreign
from chatproof.text.statements import as_statements, read_statements
from chatproof.text.term_search import find_term
from chatproof.text.words import Word, absent, content_words
from chatproof.validators.models.steps import Steps, cosines, infer, side_by_side

# Each further term is one more that a right reply may leave out, and an ordinary word is the first to go.
_MOST_TERMS = 10
_ENOUGH_WORDS = 3
_MOST_OCCASIONAL = 6
_MOST_WORDINGS = 3
_LONGEST_PHRASE = 3
# Each is compared with each; a bot that makes up new numbers every time has shown that long before.
_MOST_FACTS = 300
# These bound what the models are asked about synonyms.
_MOST_PHRASES_TRIED, _MOST_CANDIDATES = 30, 6
_SAME_MEANING = 0.85
# The share of replies with a wording of their own is about the chance that the next reply has yet another.
_MOST_SEEN_ONCE = 0.1
# The word lists are English. In another language, the short words are the likeliest to be its "the" and "with".
_SHORTEST_FOREIGN = 7
# Any reply about anything may have these, so they show nothing and may be gone the next time.
_FILLER_WORDS = frozenset(
    """able according after all allow always around ask available based before best between come cover current currently
    depend detail during expect few find first follow generally give go good great happy help include information keep
    know let like look main make many mean need new normally now offer often only option over provide question range
    right run say see send start sure take tell thing time try typically under use usually various want way within
    work""".split()  # noqa: SIM905
)
_NEGATION = regex.compile(r"\b(?:(?:at|for) no|without|no) $", regex.IGNORECASE)
_IN_A_LIST = regex.compile(r"(?:^|[,:;]|\band|\bor)\s*$")
_ENDS_AN_ITEM = regex.compile(r"\s*(?:$|[,.;:(]|and\b|or\b)")


@dataclass
class _Phrase:
    """One to three words, with the indexes of the `replies` that have them."""

    text: str
    words: Sequence[Word]
    replies: set[int] = field(default_factory=set)
    is_name: bool = False
    is_listed: bool = False

    @property
    def forms(self) -> set[str]:
        return {form for word in self.words for form in word.forms}

    @property
    def is_filler(self) -> bool:
        edges = (self.words[0], self.words[-1])
        return not self.is_name and any(word.forms & _FILLER_WORDS or len(word.text) < 3 for word in edges)

    @property
    def rank(self) -> tuple[bool, bool, int]:
        # A name is whole or nothing. Of other words, two say more than one, and three are seldom kept in that order.
        size = len(self.words)
        return not self.is_name, not self.is_listed, -size if self.is_name or self.is_listed else abs(size - 2)


class ReplyTerms:
    """The terms of the replies to one question. Filler words and the question's own words are none."""

    def __init__(self, texts: Sequence[str], question: str) -> None:
        self._texts, self._total, self._question = list(map(Folded.of, texts)), len(texts), Folded.of(question)
        self._phrases = [one for one in _gather_phrases(texts) if not one.is_filler and absent(one.words, question)]

    def common(self) -> list[list[str]]:
        """Return groups for `must_have` that every reply has: the marker, facts, names, list items, other words."""
        exact = [[SAMPLE_TOKEN]]
        for stated in gather_facts([text.text for text in self._texts]):
            spellings = list(dict.fromkeys(fact.text for fact in stated))
            exact.append(next(([one] for one in spellings if self._all_have([one])), spellings[:_MOST_WORDINGS]))
        chosen = [group for group in exact if self._all_have(group) and not find_term(self._question, group[0])]
        enough, taken = len(chosen) + _ENOUGH_WORDS, set[str]()
        for phrase in sorted(self._phrases, key=lambda one: one.rank):
            is_wanted = phrase.is_name or phrase.is_listed or len(chosen) < enough
            # Names may share a word, as "Project Lantern" and "Project Basalt" do.
            is_taken = phrase.forms <= taken if phrase.is_name else bool(phrase.forms & taken)
            if len(phrase.replies) == self._total and is_wanted and not is_taken and self._all_have([phrase.text]):
                chosen.append([phrase.text])
                taken |= phrase.forms
        return [group for group in chosen if all(map(can_be_proposed, group))][:_MOST_TERMS]

    def occasional(self, taken: Sequence[str]) -> list[str]:
        """Return the phrases that half of the replies or more have, but not all. They share no word with `taken`."""
        used, chosen = _forms_of(taken), []
        for phrase in self._in_some_replies(least=max(2, self._total / 2)):
            if not phrase.forms & used:
                chosen.append(phrase.text)
                used |= phrase.forms
        return chosen[:_MOST_OCCASIONAL]

    def synonym_groups(self, taken: Sequence[str]) -> Steps[list[list[str]]]:
        """Return groups of wordings that mean the same, and of which every reply has one."""
        used, groups = _forms_of(taken), []
        # The commonest wording of a group is in a third of the replies at least.
        firsts = [one.text for one in self._in_some_replies(self._total / _MOST_WORDINGS) if not one.forms & used]
        firsts = firsts[:_MOST_PHRASES_TRIED]
        found = yield from side_by_side([self.other_wordings([first]) for first in firsts])
        for first, others in zip(firsts, found, strict=True):
            if others and not (forms := _forms_of([first, *others])) & used:
                groups.append([first, *others])
                used |= forms
        return groups

    def other_wordings(self, terms: Sequence[str]) -> Steps[list[str]]:
        """Return what the replies without any of these terms say instead, if a few wordings cover all of them."""
        having, forms = self._replies_with(terms), _forms_of(terms[:1])
        # Two names or numbers are two things, whatever a model makes of them.
        candidates = [
            one
            for one in self._phrases
            if len(one.replies - having) > len(one.replies & having)
            and not (one.forms & forms or (one.is_name and not terms[0].islower()))
        ]
        if not candidates or regex.search(r"\d", terms[0]):
            return []
        # Embeddings only pick whom to ask about: "free" is nearer to "paid" than to "complimentary".
        similarity = (yield from cosines(terms[:1], [one.text for one in candidates]))[0]
        nearest = [candidates[at] for at in similarity.argsort()[::-1][:_MOST_CANDIDATES]]
        if len(having.union(*(one.replies for one in nearest))) < self._total:
            return []
        verdicts = yield from side_by_side([_mean_the_same(terms[0], one.text) for one in nearest])
        same = [one for one, is_same in zip(nearest, verdicts, strict=True) if is_same]
        chosen, seen_once = [], 0
        for phrase in sorted(same, key=lambda one: (-len(one.replies), -len(one.text))):
            if phrase.replies - having:
                chosen.append(phrase.text)
                having |= phrase.replies
                seen_once += len(phrase.replies) == 1
        is_settled = len(chosen) < _MOST_WORDINGS and seen_once <= _MOST_SEEN_ONCE * self._total
        return chosen if is_settled and self._all_have([*terms, *chosen]) else []

    def counted(self, terms: Sequence[str]) -> list[TextCount]:
        """Return each term with the number of replies that have it."""
        return [TextCount(text=term, count=len(self._replies_with([term]))) for term in terms]

    def _in_some_replies(self, least: float) -> list[_Phrase]:
        found = [one for one in self._phrases if least <= len(one.replies) < self._total]
        return sorted(found, key=lambda one: (-len(one.replies), one.rank))

    def _replies_with(self, terms: Sequence[str]) -> set[int]:
        return {index for index, text in enumerate(self._texts) if any(find_term(text, term) for term in terms)}

    def _all_have(self, terms: Sequence[str]) -> bool:
        return all(any(find_term(text, term) for term in terms) for text in self._texts)


def gather_facts(texts: Sequence[str]) -> list[list[Fact]]:
    """Return each number, date or other exact fact as a list, with its spelling in each text that states it."""
    stated = [[fact for one in as_statements(text) for fact in lasting_facts(one.whole)] for text in texts]
    distinct: list[Fact] = []
    for fact in (fact for facts in stated for fact in facts if not fact.is_loose):
        if len(distinct) < _MOST_FACTS and not any(one.states(fact) and fact.states(one) for one in distinct):
            distinct.append(fact)
    return [
        [spelt for facts in stated if (spelt := next((one for one in facts if one.states(fact)), None))]
        for fact in distinct
    ]


def lasting_facts(text: str) -> list[Fact]:
    """Return the facts that the next reply can have too, unlike the marker's token and the current time."""
    now = current_time_facts(text)
    return [fact for fact in find_facts(text) if SAMPLE_TOKEN not in fact.text.casefold() and fact not in now]


def word_end(word: Word) -> int:
    return word.start + len(word.text)


def _gather_phrases(texts: Sequence[str]) -> Iterable[_Phrase]:
    """Return the phrases of the texts, with inflections and "health care" or "healthcare" as one."""
    phrases: dict[str, _Phrase] = {}
    for index, text in enumerate(texts):
        read, phrases_in = (as_statements, _long_words_in) if is_foreign(text) else (read_statements, _phrases_in)
        for statement in read(text.replace(REDACTED, ";")):
            for found in phrases_in(statement.text):
                negation = found.text.partition(found.words[0].text)[0].casefold()
                phrase = phrases.setdefault(negation + "".join(min(word.forms) for word in found.words), found)
                # A capital that only opens a sentence would make the term a name, which takes no inflections.
                if phrase.text[0].isupper() and found.text[0].islower():
                    phrase.text = found.text
                phrase.replies.add(index)
                phrase.is_name = (phrase.is_name or found.is_name) and not phrase.text.islower()
                phrase.is_listed |= found.is_listed
    return phrases.values()


def _phrases_in(statement: str) -> Iterator[_Phrase]:
    words = [word for word in content_words(statement) if word.text.casefold() != SAMPLE_TOKEN]
    for first, word in enumerate(words):
        start = word.start - (statement[: word.start].endswith(".") and word.text.isupper())  # .NET
        before = statement[:start]
        for last in range(first, min(first + _LONGEST_PHRASE, len(words))):
            if last > first and statement[word_end(words[last - 1]) : words[last].start] not in (" ", "-", " of "):
                break
            run, end = words[first : last + 1], word_end(words[last])
            is_listed = bool("," in statement and _IN_A_LIST.search(before) and _ENDS_AN_ITEM.match(statement, end))
            is_name = run[-1].is_name and all(one.text[0].isupper() or one.is_name for one in run)
            yield _Phrase(statement[start:end], run, is_name=is_name, is_listed=is_listed)
            if negation := _NEGATION.search(before):  # "at no charge" is far from "charge"
                yield _Phrase(statement[negation.start() : end], run)


def _long_words_in(statement: str) -> Iterator[_Phrase]:
    for word in content_words(statement):
        if word.text.casefold() != SAMPLE_TOKEN and len(word.text) >= (4 if word.is_name else _SHORTEST_FOREIGN):
            yield _Phrase(word.text, [word])


def _mean_the_same(one: str, other: str) -> Steps[bool]:
    """Tell whether each follows from the other, as is not so of opposites or of two things of a kind."""
    first, second = f"It is {one}.", f"It is {other}."
    both_ways = yield from infer([(first, second), (second, first)])
    return all(inference.entails >= _SAME_MEANING for inference in both_ways)


def _forms_of(terms: Sequence[str]) -> set[str]:
    return {form for term in terms for word in content_words(term) for form in word.forms}
