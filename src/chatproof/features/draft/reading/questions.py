"""Find the questions that a page asks, and the lines that answer each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

import regex

from chatproof.features.draft.reading.lines import Element, Line

_LONGEST_QUESTION = 200
_BEFORE_A_QUESTION = regex.compile(
    r"^(?:[^\pL\pN(\"'¿<]+|(?:Q|F|Question|Frage) ?\d*[.:)] ?|\(?\d+(?:\.\d+)*[.)]? (?=\p{Lu}))+"
)
_QUESTION = regex.compile(r"(.*[?？])[^\pL\pN\"')]*")
_TITLE_TAGS = ("summary", "dt", "button", "b", "strong", "label", "th")
# So many plain lines that ask something make a list of questions. Fewer may be a way of speaking.
_FEWEST_PLAIN = 3
_NO_LEVEL = 7


@dataclass(frozen=True)
class Entry:
    """A question of the page. `at` is its place among the page's lines."""

    question: str
    answer: Sequence[Line]
    at: int


def question_in(line: Line) -> str | None:
    """Returns what the line asks, without its number and its icons."""
    asked = _QUESTION.fullmatch(line.text) if len(line.text) <= _LONGEST_QUESTION and not line.within("pre") else None
    if not asked:
        return None
    question = _BEFORE_A_QUESTION.sub("", asked[1])
    return regex.sub(r"\bi\b", "I", question.capitalize()) if question.isupper() else question


def find_entries(lines: Sequence[Line]) -> list[Entry]:
    """Returns the questions that have an answer. Of one that is there twice, the first is in a table of contents."""
    asked = {at: question for at, line in enumerate(lines) if (question := question_in(line))}
    alike = Counter(_looks(lines[at]) for at in asked)
    titles = {at for at in asked if _is_a_title(lines[at]) or alike[_looks(lines[at])] >= _FEWEST_PLAIN}
    if any(_is_a_title(lines[at]) for at in titles):
        titles = {at for at in titles if _is_a_title(lines[at]) or lines[at].element.tag != "p"}
    entries = {}
    for at in sorted(titles):
        if not _leads_away(lines[at]) and (answer := _answer(lines, at, titles)):
            entries[asked[at]] = Entry(asked[at], answer, at)
    return sorted(entries.values(), key=lambda entry: entry.at)


def _looks(line: Line) -> tuple[str, str]:
    return line.element.tag, line.element.attributes.get("class", "").partition(" ")[0]


def _is_a_title(line: Line) -> bool:
    is_a_control = any("aria-expanded" in one.attributes or one.role == "button" for one in line.element)
    return bool(line.level or is_a_control or line.within(*_TITLE_TAGS) or regex.match(r"Q\d*[.:]", line.text))


def _leads_away(line: Line) -> bool:
    """Tells whether the line links to its answer. What follows it is then an excerpt at best."""
    if not (link := line.link) or link.startswith("javascript:"):
        return False
    item = line.within("li")
    return not link.startswith("#") or bool(item and item.end <= line.number + 1)


def _answer(lines: Sequence[Line], at: int, titles: set[int]) -> list[Line]:
    """Returns the lines up to the next question or heading, within the smallest element that has some prose of them."""
    question = lines[at]
    level = question.level or _NO_LEVEL
    places = takewhile(lambda to: to not in titles and not 0 < lines[to].level <= level, range(at + 1, len(lines)))
    following = [lines[to] for to in places if not (lines[to].link or "").startswith("#")]
    # A byline or a button may stand between an article's title and its text.
    following = [line for line in following if not (question.level == 1 and line.within("header"))]
    prose = list(dropwhile(lambda line: not (line.is_sentence or line.cells or line.within("li", "dd")), following))
    if not (answer := prose or following):
        return []
    around_first = set(answer[0].element)
    box: Element | None = next((one for one in question.element if one in around_first), None)
    if box is None or any(line.level for line in following[: following.index(answer[0])]):
        return []
    return list(takewhile(lambda line: box in line.element, answer))
