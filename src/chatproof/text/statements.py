"""Cut a reply or a document into statements that can be understood one at a time, and turn a question into one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from chatproof.text.courtesy import plain_answer, statement_in
from chatproof.text.facts import Fact, find_facts, firm_facts
from chatproof.text.folding import Span
from chatproof.text.language import is_english, is_foreign
from chatproof.text.sentences import Sentence, split_sentences
from chatproof.text.tokens import without_citations

# Two of these must fit into a model at once.
MOST_WORDS = 70
_MOST_CHARACTERS = 500
_MARKUP = regex.compile(
    r"\*\*|__|`+|[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}\ufe0f\u200d]|"
    r"(?<=\[[^\]\n]{1,200})\]\([^)\s]*\)|\[(?=[^\]\n]{1,200}\]\()"
)
# A cross mark that stands for "not", before or after a word.
_CROSS = regex.compile(r"(?:(?P<after>(?<=\w):? ?)[❌✗✘🚫⛔](?!\ufe0f? ?\w)|[❌✗✘🚫⛔])\ufe0f? ?(?!(?i:no|not)\b| )")
_BULLET = regex.compile(r"[ \t]*(?:[-*•‣◦–]|\d{1,2}[.)])[ \t]")
_SEMICOLON = regex.compile(r"(?<=\w+ \S+ \S+); (?!such as)(?=\w+ \S+ \S+)(?![^(]*\))")
_QUESTION = regex.compile(
    r"""(?:^|[.!?,]\ +)\W*(?P<verb>do|does|did|is|are|am|was|were|can|could|will|would|may|have|has)
        \ (?:(?P<subject>I|you|we|it|they|there)\ )?(?P<rest>[^?]+?)\ ?(?:\?\W*)?$""",
    regex.VERBOSE | regex.IGNORECASE,
)
_TRUE_OR_FALSE = regex.compile(r"\W*(?:true or false\W+|is it (?:true|correct) that )", regex.IGNORECASE)
_OFFERED = regex.compile(
    r"""(?<!\b(?:about|with|contact|on|of)\ )\bour\ \K(?:[\w%-]+\ ){1,3}?[\w-]+(?=\W*$|,|\ (?:for|to|as|too|in|or)\b)
      | \b(?:an?|the|your|some)\ \K(?:free|complimentary|discounted|full(?=\ refund))\ (?:[\w-]+\ ?){1,3}""",
    regex.VERBOSE | regex.IGNORECASE,
)
# The visitor asks, and the business answers.
_SWAPPED = {"you": "we", "your": "our", "i": "you", "we": "you", "my": "your", "our": "your", "me": "you", "am": "are"}
_BE = ("is", "are", "was", "were")


@dataclass(frozen=True)
class Statement:
    """What a sentence or a table's row states.

    `text` is empty if the sentence is only courtesy or a question. `lead` introduces the list that it is in, and
    `is_lead` is true for such an introduction, a heading or a table's header.
    """

    text: str
    sentence: Sentence
    lead: str = ""
    heading: str = ""
    is_lead: bool = False

    @property
    def span(self) -> Span:
        return self.sentence.span

    @property
    def whole(self) -> str:
        return f"{self.lead} {self.text}".strip()

    @cached_property
    def facts(self) -> list[Fact]:
        return find_facts(self.text)


def read_statements(text: str) -> list[Statement]:
    """Returns what a bot's text states, without its courtesies and questions."""
    return _read(text, lambda sentence: sentence[slice(*statement_in(sentence))])


def as_statements(text: str) -> list[Statement]:
    """Returns every sentence as it stands, as is right for a source document."""
    return _read(text, str)


def opening_answer(statements: Sequence[Statement]) -> tuple[bool | None, Statement | None]:
    """Returns the yes or no that comes before anything else is stated, with its statement."""
    for statement in statements:
        if (answer := plain_answer(statement.sentence.text)) is not None:
            return answer, statement
        if statement.text:
            break
    return None, None


def _read(text: str, stated_in: Callable[[str], str]) -> list[Statement]:
    """Reads the lines in order, remembering the heading, the list's lead and the table's header that they are under."""
    found: list[Statement] = []
    heading, lead, header = "", "", list[str]()
    for match in regex.finditer(r".+", without_struck(text)):
        line, start = match[0], match.start()
        if not regex.search(r"\w", line):
            continue
        if len(cells := _cells(line)) > 1:
            if is_under_a_header := len(cells) == len(header):
                cells = [f"{name}: {cell}" for name, cell in zip(header, cells, strict=True) if cell]
            else:
                header = [] if firm_facts(", ".join(cells)) else cells
            row = Sentence(line.strip(), match.span())
            found += _parts(", ".join(cells), row, "", heading, is_lead=bool(header) and not is_under_a_header)
            continue
        # A widget draws the bullets itself, so an item may be known only by its lack of a full stop.
        is_item = _BULLET.match(line) or not regex.search(r"[.!?。][\"')]*$", _plain(line))
        is_heading = line.lstrip().startswith("#")
        header, lead = [], lead if is_item and not is_heading else ""
        for sentence in split_sentences(line):
            placed = Sentence(sentence.text, (start + sentence.span[0], start + sentence.span[1]))
            stated = stated_in(words := _plain(sentence.text))
            is_lead = is_heading or words.endswith(":")
            found += _parts(stated, placed, "" if is_lead else lead, heading, is_lead=is_lead)
            lead = stated if is_lead else lead
        if is_heading:
            heading, lead = lead, f"{lead.rstrip(':')}:"
    return found


def without_struck(text: str) -> str:
    """Returns the text with spaces for what Markdown strikes out, so that all places stay the same."""
    return regex.sub(r"~~[^~\n]+~~", lambda struck: " " * len(struck[0]), text)


def _plain(text: str) -> str:
    text = _CROSS.sub(lambda cross: " is not available" if cross["after"] is not None else "not ", text)
    return regex.sub(r" (?=[.,;:!?](?: |$))", "", " ".join(without_citations(_MARKUP.sub("", text)).split()))


def _cells(line: str) -> list[str]:
    is_row = line.lstrip().startswith("|") or " | " in line or "\t" in line.strip()
    cells = regex.split(r"[|\t]", line.strip(" |")) if is_row and not _BULLET.match(line) else []
    return list(map(_plain, cells))


def _parts(text: str, sentence: Sentence, lead: str, heading: str, *, is_lead: bool) -> list[Statement]:
    """Cuts an overlong sentence into statements, at a comma if it has one, so that no model drops its end."""
    parts = []
    for rest in _SEMICOLON.split(text):
        while len(rest) > _MOST_CHARACTERS or rest.count(" ") > MOST_WORDS:
            head = " ".join(rest[:_MOST_CHARACTERS].split(" ")[:MOST_WORDS])
            cut = next((at + 1 for mark in (", ", " ") if (at := head.rfind(mark)) > len(head) // 3), len(head))
            parts.append(rest[:cut].strip())
            rest = rest[cut:].strip()
        parts.append(rest)
    return [Statement(part, sentence, lead[-200:], heading[:200], is_lead) for part in parts]


def as_statement(question: str, answer: bool) -> str | None:
    """Returns what a yes or a no to the question states, or None for any other kind of question.

    The grammar is rough, which the model forgives.
    """
    if given := _TRUE_OR_FALSE.match(question):
        claim = _with_pronouns_swapped(question[given.end() :]).rstrip("?.")
        return f"{claim}." if answer else f"It is not true that {claim}."
    if is_foreign(question) or not (match := _QUESTION.search(question)):
        is_asked = not is_english(question) and regex.match(r"(?is)(?!\W*(?:wh|how\b)).*[?？]", question)
        return f"{question.strip('¿?？ ')}." if answer and is_asked else None  # its words are left in their order
    verb, subject, rest = (_with_pronouns_swapped(match[part] or "") for part in ("verb", "subject", "rest"))
    verb = verb.casefold() if answer else f"{verb.casefold()} not"
    if subject:
        return f"{subject} {rest}." if verb == "do" else f"{subject} {verb} {rest}."
    # Where the subject ends is not known: "is parking free", "does the hotel have a pool".
    words = rest.split()
    at = len(words) - 1 if verb.split()[0] in _BE else 1 + (words[0].casefold() in ("the", "our", "your", "a", "this"))
    return f"{' '.join([*words[:at], verb, *words[at:]])}."


def taken_for_granted(sentence: str) -> str:
    """Returns what a question such as "Would you like our gift wrapping?" offers, as a statement, or ""."""
    offered = _OFFERED.search(sentence)
    return f"We offer {offered[0].strip()}." if offered else ""


def _with_pronouns_swapped(text: str) -> str:
    return regex.sub(r"\b\pL+\b(?!')", lambda word: _SWAPPED.get(word[0].casefold(), word[0]), text)
