"""Find where one sample says what another denies.

Each reply is split into claims. Two claims of different samples conflict by a rule (a yes and a no, or two figures for
one thing) or by the NLI model. Conflicts that share a sentence are one contradiction.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, permutations, product

import regex

from chatproof.console.fixed_text import current_time_facts
from chatproof.errors import BrokenError
from chatproof.features.calibrate.data import SAMPLE_TOKEN, TextCount
from chatproof.features.calibrate.terms import is_a_reference, word_end
from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.folding import Span
from chatproof.text.language import is_foreign
from chatproof.text.sentences import split_sentences
from chatproof.text.statements import read_statements
from chatproof.text.tokens import FUNCTION_WORDS
from chatproof.text.word_forms import bases
from chatproof.text.words import Word, absent, content_words, denies, names
from chatproof.validators.grader import Grader
from chatproof.validators.models.steps import Steps, cosines, infer, side_by_side, with_multilingual_models

# How probable the NLI model must find an entailment or a contradiction.
_LIKELY, _SURE = 0.5, 0.8
# The most similar come first. Thirty long samples have thousands of pairs, and one conflict is enough to show.
_MOST_PAIRS = 200
_YES_OR_NO_QUESTION = regex.compile(r"(?:do|does|did|is|are|was|were|can|could|may|will|has|have)\b(?!.* or )", regex.I)
_VERB = r"(?:is|are|was|were|can|will|may|must)\b"
_BEFORE_NOT = regex.compile(rf"\b{_VERB}|^(?P<subject>We|You|They|I)\b(?! {_VERB}|')")
_NAME_ALONE = regex.compile(r"(?:\p{Lu}[\pL'-]* ?)+\.?")
_CONDITION = regex.compile(r"\b(?:after|before|until|unless|if|without|once|outside|beyond|over|under)\b", regex.I)
_ASKS_FOR_A_FIGURE = regex.compile(r"\b(?:how (?:much|many|long|soon)|costs?|price|when|what time)\b", regex.I)
_ROUGHLY = regex.compile(r"(?<=\b(?:about|around|roughly|approximately|nearly|almost|over|under|than) |~)", regex.I)
_ROUGH_SHARE = Decimal("0.25")
_GIVES_EXAMPLES = regex.compile(r"\b(?:such as|like|includ\w+|for (?:example|instance)|e\.g|among|also)\b", regex.I)
_CASE = regex.compile(r"\b(?:for|on) (?:the |an? )?(\pL+)", regex.I)
_WITHIN_A_NAME = regex.compile(r"[ '-]|\. ")


@dataclass(frozen=True)
class _Claim:
    """A statement of the sample with the index `sample`.

    `sentence` is as the bot wrote it, and `sample_texts` are all the statements of that sample. It `is_the_answer` if
    it comes first, or has the first figure where one was asked for.
    """

    sample: int
    sentence: str
    text: str
    is_the_answer: bool = False
    sample_texts: tuple[str, ...] = ()


_Conflict = tuple[_Claim, _Claim]


def find_contradictions(replies: Sequence[str], question: str, grader: Grader) -> list[list[TextCount]]:
    """Return each contradiction as its sides: a sentence and the number of replies on it, the commonest first."""
    samples = [_read_claims(at, reply, question) for at, reply in enumerate(replies)]
    conflicts = _conflicts_by_rule(replies, samples, question)
    task = _conflicts_by_model(samples, question)
    with suppress(BrokenError):  # proposing an expected answer reports that the models are unavailable
        conflicts += grader.models.run(with_multilingual_models(task) if any(map(is_foreign, replies)) else task)
    return [_sides(group) for group in _connected(conflicts)]


def _read_claims(sample: int, reply: str, question: str) -> list[_Claim]:
    stated = [one for one in read_statements(reply) if one.text and not one.is_lead]
    with_figures = [one for one in stated if _ASKS_FOR_A_FIGURE.search(question) and firm_facts(one.text)]
    answer, texts = next(iter(with_figures or stated), None), tuple(one.whole for one in stated)
    return [_Claim(sample, one.sentence.text, one.whole, one is answer and not one.lead, texts) for one in stated]


def _connected(conflicts: Sequence[_Conflict]) -> list[list[_Conflict]]:
    """Group the conflicts that share a sentence, as they are about one thing."""
    groups: list[tuple[set[str], list[_Conflict]]] = []
    for conflict in conflicts:
        sentences, members = {claim.sentence for claim in conflict}, list[_Conflict]()
        for group in [group for group in groups if not sentences.isdisjoint(group[0])]:
            groups.remove(group)
            sentences, members = sentences | group[0], members + group[1]
        groups.append((sentences, [*members, conflict]))
    return [members for _, members in groups]


def _sides(conflicts: Sequence[_Conflict]) -> list[TextCount]:
    """Put each sample on the first side with which it has no conflict."""
    at_odds = {frozenset([one.sample, other.sample]) for one, other in conflicts}
    sentences = {claim.sample: claim.sentence for conflict in reversed(conflicts) for claim in conflict}
    sides = Counter({claim.sample: 0 for claim in conflicts[0]})
    for sample in sorted(sentences):
        side = sample if sample in sides else next((one for one in sides if {one, sample} not in at_odds), sample)
        sides[side] += 1
    return [TextCount(text=sentences[at], count=count) for at, count in sides.most_common()]


def _conflicts_by_rule(replies: Sequence[str], samples: Sequence[list[_Claim]], question: str) -> list[_Conflict]:
    """Find those that need no model: a yes and a no, two figures in like words, and two answers that differ."""
    # After "Don't you ...?" a yes and a no may mean the same.
    answers = [] if denies(question) else list(_yes_or_no_answers(replies, samples, question))
    found = [(one, other) for (one, is_yes), (other, its) in combinations(answers, 2) if is_yes != its]
    for one, other in (pair for both in combinations(samples, 2) for pair in product(*both)):
        is_same_thing = _has_the_words(one.text, other.text, question)
        if (is_same_thing and any(_differing_facts(one, other, question))) or _are_other_answers(one, other, question):
            found.append((one, other))
    return found


def _yes_or_no_answers(
    replies: Sequence[str], samples: Sequence[list[_Claim]], question: str
) -> Iterator[tuple[_Claim, bool]]:
    """Yield each opening yes or no, or what the opening statement comes to if it has only the question's words."""
    for at, (reply, claims) in enumerate(zip(replies, samples, strict=True)):
        if (answer := plain_answer(reply)) is not None:
            sentence = next((one.text for one in split_sentences(reply) if plain_answer(one.text) is not None), reply)
            yield _Claim(at, sentence, sentence), answer
        elif claims and _YES_OR_NO_QUESTION.match(question):
            text = claims[0].text
            if not (absent(content_words(text), question) or _adds_a_fact(text, question) or _CONDITION.search(text)):
                yield claims[0], not denies(text)


def _are_other_answers(one: _Claim, other: _Claim, question: str) -> bool:
    """Tell whether they give only a name each, or open with another figure. Bare counts may be of different things."""
    if not (one.is_the_answer and other.is_the_answer):
        return False
    if _NAME_ALONE.fullmatch(one.text) and _NAME_ALONE.fullmatch(other.text):
        return question.endswith("?") and any(_differing_names(one, other, question))
    firsts = [fact for claim in (one, other) for fact in firm_facts(claim.text)[:1] if fact.kind != "count"]
    return _both_answer(one, other, question) and firsts in map(list, _differing_facts(one, other, question))


def _conflicts_by_model(samples: Sequence[list[_Claim]], question: str) -> Steps[list[_Conflict]]:
    """Compare each claim with the most similar one of every other sample."""
    if len(texts := list(dict.fromkeys(claim.text for claims in samples for claim in claims))) < 2:
        return []
    matrix, index = (yield from cosines(texts, texts)), {text: at for at, text in enumerate(texts)}

    def similarity(pair: _Conflict) -> float:
        return float(matrix[index[pair[0].text], index[pair[1].text]])

    pairs = dict.fromkeys(
        max(unlike, key=similarity)
        for mine, theirs in permutations(samples, 2)
        for one in mine
        if (unlike := [_in_order(one, other) for other in theirs if not _is_repeated(one, other)])
    )
    # Samples repeat each other's statements, which costs the model nothing.
    ranked = sorted(pairs, key=similarity, reverse=True)
    kept = set(list(dict.fromkeys(frozenset([one.text, other.text]) for one, other in ranked))[:_MOST_PAIRS])
    nearest = [(one, other) for one, other in ranked if {one.text, other.text} in kept]
    verdicts = yield from side_by_side([_contradict(*pair, question) for pair in nearest])
    return [pair for pair, does in zip(nearest, verdicts, strict=True) if does]


def _contradict(one: _Claim, other: _Claim, question: str) -> Steps[bool]:
    """Ask the NLI model whether the claims contradict each other.

    It finds a contradiction in any two statements about different things, so that alone shows too little. One must also
    follow from the other, once it has the other's figure or name, or once it is denied.
    """
    one = _respelt(one, other)
    values = [(fact.span, its.span) for fact, its in _differing_facts(one, other, question)]
    values += _differing_names(one, other, question)
    swapped = [one.text[:start] + other.text[slice(*its)] + one.text[end:] for (start, end), its in values]
    tests = {pair: _SURE for text in swapped for pair in [(text, other.text), (other.text, text)]}
    is_yes_and_no = False
    if _may_be_opposites(one.text, other.text, question):
        pairs = permutations([one.text, other.text])
        tests |= {(text, denial): _LIKELY for text, its in pairs if (denial := _denied(its))}
        is_asked = _YES_OR_NO_QUESTION.match(question) and _both_answer(one, other, question)
        is_yes_and_no = bool(is_asked) and denies(one.text) != denies(other.text)
    results = zip((yield from infer(list(tests))), tests.values(), strict=True)
    if not (is_yes_and_no or any(result.entails >= least for result, least in results)):
        return False
    both = yield from infer([(one.text, other.text), (other.text, one.text)])
    return all(result.contradicts >= _SURE for result in both)


def _respelt(claim: _Claim, like: _Claim) -> _Claim:
    """Give the claim the other's spelling of each shared figure, as the model does not know that 18:00 is 6 pm."""
    text = claim.text
    for fact in reversed(firm_facts(text)):
        if same := next((its for its in firm_facts(like.text) if its.states(fact) and fact.states(its)), None):
            text = text[: fact.span[0]] + same.text + text[fact.span[1] :]
    return replace(claim, text=text)


def _may_be_opposites(text: str, other: str, question: str) -> bool:
    """Tell whether they are about the same case, things and figures, so that one may deny the other."""
    conditions, its = (set(_CONDITION.findall(one.casefold())) for one in (text, other))
    have_other_facts = _adds_a_fact(text, other) and _adds_a_fact(other, text)
    if conditions != its or have_other_facts or _name_other_things(text, other, question):
        return False
    # "Unused items can be returned" agrees with "Used items cannot".
    words, theirs = (set(regex.findall(r"\w+", one.casefold())) for one in (text, other))
    has_an_opposite = any(f"un{word}" in words ^ theirs and not denies(f"un{word}") for word in words ^ theirs)
    return not (has_an_opposite and denies(text) != denies(other))


def _denied(text: str) -> str | None:
    """Insert a "not", or return None if the text is a denial already or has no plain place for one."""
    if denies(text) or not (verb := _BEFORE_NOT.search(text)):
        return None
    return text[: verb.end()] + (" do not" if verb["subject"] else " not") + text[verb.end() :]


def _differing_facts(one: _Claim, other: _Claim, question: str) -> Iterator[tuple[Fact, Fact]]:
    """Yield a figure of each that may have taken the other's place. They may still be of different things."""
    if _have_other_rates(one.text, other.text) or _are_for_other_cases(one.text, other.text):
        return
    for fact, its in product(_unshared_facts(one, other, question), _unshared_facts(other, one, question)):
        if are_rivals(fact, its) and not (_allows(one.text, fact, its) or _allows(other.text, its, fact)):
            yield fact, its


def _differing_names(one: _Claim, other: _Claim, question: str) -> Iterator[tuple[Span, Span]]:
    """Yield the place of a name in each that may have taken the other's place, unless they are only examples."""
    if not _GIVES_EXAMPLES.search(f"{one.text} {other.text}"):
        yield from product(_unshared_names(one, other, question), _unshared_names(other, one, question))


def _unshared_facts(claim: _Claim, other: _Claim, question: str) -> list[Fact]:
    """Return the lasting facts that the other sample lacks, or lacks where it has the same words."""
    if not (facts := firm_facts(claim.text)):
        return []
    alike = [text for text in other.sample_texts if _have_the_same_words(claim.text, text)]
    known = [fact for text in [*(alike or other.sample_texts), other.text] for fact in find_facts(text)]
    return [
        fact
        for fact in unstated(facts, known)
        if not (SAMPLE_TOKEN in fact.text.casefold() or fact in current_time_facts(claim.text))
        and not is_a_reference(fact, claim.text, question)
        and (fact.kind != "address" or "@" in fact.text)  # replies may well point to different pages
    ]


def _unshared_names(claim: _Claim, other: _Claim, question: str) -> list[Span]:
    """Return the places of the whole names of which the other sample lacks a word."""
    runs: list[list[Word]] = []
    for word in (word for word in content_words(claim.text) if word.text[0].isupper()):
        if runs and _WITHIN_A_NAME.fullmatch(claim.text, word_end(runs[-1][-1]), word.start):
            runs[-1].append(word)
        else:
            runs.append([word])
    # A capital that opens the sentence shows a name only if there is no more to it, or the name goes on.
    is_bare = len(content_words(claim.text)) == 1
    return [
        (run[0].start, word_end(run[-1]))
        for run in runs
        if (is_bare or run[-1].is_name) and absent(run, *other.sample_texts, question)
    ]


def _allows(text: str, fact: Fact, other: Fact) -> bool:
    """Tell whether the text allows the other figure, as "about 500" allows 512, and "3 to 5 days" allows 4."""
    if fact.number is None or other.number is None or fact.units != other.units or fact.kind in ("date", "clock"):
        return False
    if _ROUGHLY.match(text, fact.span[0]):
        return abs(fact.number - other.number) <= _ROUGH_SHARE * abs(fact.number)
    ends = [one for one in find_facts(text) if one.units == fact.units]
    numbers = [number for one in ends for number in one.numbers]
    is_a_range = any(one.borrowed_unit for one in ends) and not other.borrowed_unit
    return is_a_range and min(numbers) < other.number < max(numbers)


def _have_other_rates(*texts: str) -> bool:
    """Tell whether the figures are for different periods, as in "$20 a month" and "$240 a year"."""
    mine, theirs = ({fact.units[0] for fact in find_facts(text) if fact.is_loose and fact.units} for text in texts)
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _are_for_other_cases(*texts: str) -> bool:
    """Tell whether they differ as "for adults" and "for children" do, or "on weekdays" and "on Saturdays"."""
    mine, theirs = ({base for word in _CASE.findall(text) for base in bases(word.casefold())} for text in texts)
    return bool(mine - FUNCTION_WORDS and theirs - FUNCTION_WORDS) and mine.isdisjoint(theirs)


def _have_the_same_words(text: str, other: str) -> bool:
    return not (absent(content_words(text), other) or absent(content_words(other), text))


def _has_the_words(text: str, other: str, question: str) -> bool:
    """Tell whether one of them has no word that is not in the other, or in the question."""
    return any(
        content_words(short) and not absent(content_words(short), long, question)
        for short, long in permutations([text, other])
    )


def _adds_a_fact(text: str, other: str) -> bool:
    return bool(unstated(find_facts(text), find_facts(other)))


def _both_answer(one: _Claim, other: _Claim, question: str) -> bool:
    return one.is_the_answer and other.is_the_answer and not _name_other_things(one.text, other.text, question)


def _name_other_things(text: str, other: str, question: str) -> bool:
    return bool(absent(names(text), other, question) and absent(names(other), text, question))


def _is_repeated(one: _Claim, other: _Claim) -> bool:
    return one.text in other.sample_texts or other.text in one.sample_texts


def _in_order(one: _Claim, other: _Claim) -> _Conflict:
    return (one, other) if one.sample < other.sample else (other, one)
