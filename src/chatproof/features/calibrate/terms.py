"""Draft `must_have`: gather the facts and phrases of the replies, and choose those that show a reply to be right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import regex

from chatproof.console.fixed_text import can_be_proposed, current_time_facts
from chatproof.features.calibrate.data import SAMPLE_TOKEN, TextCount, count_texts
from chatproof.redaction.secrets import REDACTED
from chatproof.text.facts import Fact, find_facts
from chatproof.text.folding import Folded
from chatproof.text.language import is_foreign
from chatproof.text.numbers import find_numbers
from chatproof.text.statements import as_statements, read_statements
from chatproof.text.term_search import find_term
from chatproof.text.words import Word, absent, content_words

# Each further term is one more that a right reply may leave out, and an ordinary word is the first to go.
_MOST_TERMS = 10
_ENOUGH_WORDS = 3
_MOST_OCCASIONAL = 6
_MOST_SPELLINGS = 3
# Each is compared with each; a bot that makes up new numbers every time has shown that long before.
_MOST_FACTS = 300
_LONGEST_PHRASE = 3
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
_REFERENCE_LABEL = regex.compile(
    r"""(?:\b(?:order|ticket|case|return|booking|request|confirmation|tracking|transaction|reference|ref|id)
        (?:\ (?:number|no|id|code))?(?:\ is)?\W{1,3}|\#)$""",
    regex.VERBOSE | regex.IGNORECASE,
)
_ASKS_FOR_A_REFERENCE = regex.compile(r"\b(?:number|reference|id|code)\b", regex.IGNORECASE)
_SHORTEST_REFERENCE = 4


@dataclass
class StatedFact:
    """A number, date or other exact fact in all its spellings. `replies` are the indexes of those that state it."""

    fact: Fact
    spellings: list[str] = field(default_factory=list)
    ranges: set[str] = field(default_factory=set)
    replies: set[int] = field(default_factory=set)
    is_reference: bool = False

    @property
    def counted(self) -> TextCount:
        return TextCount(text=self.fact.shown, count=len(self.replies))


@dataclass
class Phrase:
    """One to three words, with the indexes of the `replies` that have them and one `statement` that does."""

    text: str
    words: tuple[Word, ...]
    statement: str
    replies: set[int] = field(default_factory=set)
    is_name: bool = False
    is_listed: bool = False

    @property
    def forms(self) -> set[str]:
        return {form for word in self.words for form in word.forms}

    @property
    def is_filler(self) -> bool:
        """Tell whether it begins or ends with a word that says little."""
        edges = (self.words[0], self.words[-1])
        return not self.is_name and any(word.forms & _FILLER_WORDS or len(word.text) < 3 for word in edges)


def gather_facts(texts: Sequence[str], question: str) -> list[StatedFact]:
    """Return the exact facts of the texts, without the marker's token and the current time."""
    groups: list[StatedFact] = []
    stated = [[(one.whole, fact) for one in as_statements(text) for fact in find_facts(one.whole)] for text in texts]
    for statement, fact in (pair for pairs in stated for pair in pairs):
        if SAMPLE_TOKEN in fact.text.casefold() or fact in current_time_facts(statement):
            continue
        group = next((one for one in groups if one.fact.states(fact) and fact.states(one.fact)), None)
        if not (group or fact.is_loose) and len(groups) < _MOST_FACTS:
            groups.append(group := StatedFact(fact))
        if group:
            group.spellings.append(fact.text)
            group.ranges |= _range_from(fact, statement)
            group.is_reference |= is_a_reference(fact, statement, question)
    for group in groups:
        group.replies = {at for at, pairs in enumerate(stated) if any(one.states(group.fact) for _, one in pairs)}
    return groups


def gather_phrases(texts: Sequence[str]) -> list[Phrase]:
    """Return the phrases of the texts in the order in which they first appear. Courtesies have none."""
    phrases: dict[tuple[str, ...], Phrase] = {}
    base_of: dict[str, str] = {}
    for index, text in enumerate(texts):
        foreign = is_foreign(text)
        for statement in (as_statements if foreign else read_statements)(text.replace(REDACTED, ";")):
            for found in _phrases_in(statement.text, foreign=foreign):
                negation = found.text[: found.text.index(found.words[0].text)].casefold()
                phrase = phrases.setdefault((negation, *(_base(word, base_of) for word in found.words)), found)
                # A capital that only opens a sentence would make the term a name, which takes no inflections.
                if phrase.text[0].isupper() and found.text[0].islower():
                    phrase.text, phrase.words, phrase.statement = found.text, found.words, found.statement
                phrase.replies.add(index)
                phrase.is_name = (phrase.is_name or found.is_name) and not phrase.text.islower()
                phrase.is_listed |= found.is_listed
    return list(phrases.values())


def common_terms(
    texts: Sequence[Folded], facts: Sequence[StatedFact], phrases: Sequence[Phrase], question: str
) -> list[list[str]]:
    """Return groups for `must_have` that every text has: the marker, facts, names, list items, then other words."""
    asked, total = Folded.of(question), len(texts)
    exact = [[SAMPLE_TOKEN]] if len(replies_with(SAMPLE_TOKEN, texts)) == total else []
    exact += [terms for stated in facts if len(stated.replies) == total and (terms := _as_terms(stated, texts))]
    chosen = [terms for terms in exact if not any(find_term(asked, term) for term in terms)]
    range_ends = [Folded.of(terms[0].partition(" to ")[2]) for terms in chosen if " to " in terms[0]]
    chosen = [terms for terms in chosen if not any(find_term(end, terms[0]) for end in range_ends)]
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
    distinct = dict.fromkeys(map(tuple, chosen))
    return [list(terms) for terms in distinct if all(map(can_be_proposed, terms))][:_MOST_TERMS]


def occasional_terms(
    texts: Sequence[Folded], phrases: Sequence[Phrase], question: str, taken: Sequence[str]
) -> list[str]:
    """Return the phrases that half of the texts or more have, but not all. They share no word with `taken`."""
    used = {form for term in taken for word in content_words(term) for form in word.forms}
    common = [one for one in phrases if max(2, len(texts) / 2) <= len(one.replies) and is_informative(one, question)]
    chosen = []
    for phrase in sorted(common, key=lambda one: (-len(one.replies), _rank(one))):
        if not phrase.forms & used and len(replies_with(phrase.text, texts)) < len(texts):
            chosen.append(phrase.text)
            used |= phrase.forms
    return chosen[:_MOST_OCCASIONAL]


def is_informative(phrase: Phrase, question: str) -> bool:
    """Tell whether the phrase says something that an echo of the question would not."""
    return not phrase.is_filler and bool(absent(phrase.words, question))


def is_a_reference(fact: Fact, statement: str, question: str) -> bool:
    """Tell whether the fact is like a ticket's number, which may be new each time. One asked for is the answer."""
    has_the_shape = fact.kind in ("count", "code", "phone") and len(fact.text) >= _SHORTEST_REFERENCE
    is_labelled = bool(_REFERENCE_LABEL.search(statement[: fact.span[0]]))
    return has_the_shape and is_labelled and not _ASKS_FOR_A_REFERENCE.search(question)


def replies_with(term: str, texts: Sequence[Folded]) -> set[int]:
    """Return the indexes of the texts in which `must_have` would find the term."""
    distinct = {text.text: text for text in texts}
    found = {key for key, text in distinct.items() if find_term(text, term)}
    return {index for index, text in enumerate(texts) if text.text in found}


def word_end(word: Word) -> int:
    return word.start + len(word.text)


def _as_terms(group: StatedFact, texts: Sequence[Folded]) -> list[str]:
    """Return one term for the fact that every text has, or else a few spellings that they have between them."""
    spellings = [one.text for one in count_texts(group.spellings)]
    found = {term: replies_with(term, texts) for term in [*sorted(group.ranges), *spellings]}
    chosen: list[str] = []
    missing = set(range(len(texts)))
    while missing and len(chosen) < _MOST_SPELLINGS:
        chosen.append(max(found, key=lambda term: len(found[term] & missing)))
        missing -= found[chosen[-1]]
    if not missing:
        return chosen
    bare = [one[slice(*number.span)] for one in spellings if group.fact.units for number in find_numbers(one)[:1]]
    return [term for term in bare if len(replies_with(term, texts)) == len(texts)][:1]


def _range_from(fact: Fact, statement: str) -> set[str]:
    """Return the range that the fact opens, if any, as the "12" of "12 to 16 weeks" says little alone."""
    later = [other for other in find_facts(statement) if other.span[0] > fact.span[0]]
    return {f"{fact.text} to {later[0].text}"} if fact.borrowed_unit and later else set()


def _rank(phrase: Phrase) -> tuple[bool, bool, int]:
    # A name is whole or nothing. Of other words, two say more than one, and three are seldom kept in that order.
    size = len(phrase.words)
    return not phrase.is_name, not phrase.is_listed, -size if phrase.is_name or phrase.is_listed else abs(size - 2)


def _phrases_in(statement: str, *, foreign: bool) -> Iterator[Phrase]:
    words = [word for word in content_words(statement) if word.text.casefold() != SAMPLE_TOKEN]
    if foreign:
        yield from (Phrase(word.text, (word,), statement) for word in words if _stands_out(word))
        return
    for first, word in enumerate(words):
        start = word.start - (statement[word.start - 1 : word.start] == "." and word.text.isupper())  # .NET
        for last in range(first, min(first + _LONGEST_PHRASE, len(words))):
            if last > first and statement[word_end(words[last - 1]) : words[last].start] not in (" ", "-", " of "):
                break
            run, end = tuple(words[first : last + 1]), word_end(words[last])
            is_listed = "," in statement and bool(
                _IN_A_LIST.search(statement[:start]) and _ENDS_AN_ITEM.match(statement, end)
            )
            is_name = run[-1].is_name and all(one.text[0].isupper() or one.is_name for one in run)
            text = statement[start:end].removesuffix("'s") if run[-1] is word else statement[start:end]
            run = (Word(text.lstrip("."), word.forms, word.is_name, word.start),) if run[-1] is word else run
            yield Phrase(text, run, statement, is_name=is_name, is_listed=is_listed)
            if negation := _NEGATION.search(statement[:start]):  # "at no charge" is far from "charge"
                yield Phrase(negation[0] + text, run, statement)


def _stands_out(word: Word) -> bool:
    return len(word.text) >= _SHORTEST_FOREIGN or (word.is_name and len(word.text) > 3)


def _base(word: Word, base_of: dict[str, str]) -> str:
    """Return one key for all the inflections of a word that have been met, and record it in `base_of`."""
    base = next((base_of[form] for form in sorted(word.forms) if form in base_of), min(word.forms))
    base_of |= {form: base for form in word.forms if form not in base_of}
    return base
