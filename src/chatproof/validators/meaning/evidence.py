"""Pick the sentences by which a claim is to be judged, and measure how much of its wording they have."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from chatproof.text.facts import Fact, find_facts, unstated
from chatproof.text.statements import MOST_WORDS, Statement
from chatproof.text.words import Word, absent, content_words
from chatproof.validators.meaning.steps import Steps, cosines

# The NLI model is best, and fastest, on short text.
_WORDS_FOR_CONTEXT = 40
_UNRELATED = 0.25
_REFERS_BACK = regex.compile(
    r"\W*(?:it|its|they|their|he|his|she|her|this|that|these|those|there|otherwise|if (?:so|not))\b", regex.I
)


@dataclass(frozen=True)
class Evidence:
    """`nearest` is the one of the statements that is most like the claim."""

    statements: Sequence[Statement]
    nearest: Statement
    cosine: float

    @property
    def text(self) -> str:
        leads = ["", *(one.lead for one in self.statements)]
        return " ".join(
            as_sentence(one.text if lead == one.lead else one.whole)
            for one, lead in zip(self.statements, leads, strict=False)
            if not (one.is_lead and one.text in leads)
        )

    @property
    def facts(self) -> list[Fact]:
        return find_facts(self.text)


def gather(
    words: Sequence[Word],
    facts: Sequence[Fact],
    statements: Sequence[Statement],
    likeness: Sequence[float],
    *,
    fill: bool = True,
) -> Evidence:
    """The nearest statement, those that have the words and facts that it lacks, and with `fill` others of its topic."""

    def lacking(chosen: Sequence[int]) -> int:
        stated = [fact for index in chosen for fact in statements[index].facts]
        return len(absent(words, *(statements[index].whole for index in chosen))) + 2 * len(unstated(facts, stated))

    def size(chosen: Sequence[int]) -> int:
        return sum(max(statements[index].whole.count(" ") + 1, len(statements[index].whole) // 7) for index in chosen)

    wanted = lacking([])
    merit = [like + (wanted - lacking([index])) / (2 * wanted or 1) for index, like in enumerate(likeness)]
    first, *others = sorted(range(len(statements)), key=merit.__getitem__, reverse=True)
    chosen, lacks = [first], lacking([first])
    for index in others:
        if lacks and size([*chosen, index]) <= MOST_WORDS and (fewer := lacking([*chosen, index])) < lacks:
            chosen, lacks = [*chosen, index], fewer
    antecedents = [index - 1 for index in chosen if index and refers_back(statements[index].text)]
    for index in [*antecedents, *(index for index in others if fill and likeness[index] > _UNRELATED)]:
        if index not in chosen and size([*chosen, index]) <= _WORDS_FOR_CONTEXT:
            chosen.append(index)
    return Evidence([statements[index] for index in sorted(chosen)], statements[first], float(likeness[first]))


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.match(text))


def as_sentence(text: str) -> str:
    return text if regex.search(r"[.!?:。！？]\W?$", text) else f"{text}."


def respelt(text: str, like: Sequence[Fact]) -> str:
    """With each fact spelt as its equal is, since the model does not know that 14 days are two weeks."""
    for fact in reversed(find_facts(text)):
        equals = (
            one for one in like if not one.is_loose and one.kind == fact.kind and fact.states(one) and one.states(fact)
        )
        if equal := next(equals, None):
            text = text[: fact.span[0]] + equal.text + text[fact.span[1] :]
    return text


def echoes(words: Sequence[Word], text: str) -> Steps[list[float]]:
    """For each word, 1 if the text has it, and otherwise its cosine with the nearest word there."""
    missing, there = absent(words, text), [word.text.casefold() for word in content_words(text)]
    nearest = dict.fromkeys(missing, 0.0)
    if missing and there:
        table = yield from cosines([word.text.casefold() for word in missing], there)
        nearest = dict(zip(missing, map(float, table.max(axis=1)), strict=True))
    return [nearest.get(word, 1.0) for word in words]
