"""Tell a message's text from the names, times and hints around it, by the screen alone."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import regex

from chatproof.browser.reading.comparison import gist, words_of
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.page_snapshot import PageSnapshot, ScreenLine, TextRun
from chatproof.text.placeholders import says_something

# The page gets these two patterns too, so they must be valid JavaScript. A speaker is "Robin: " or "[10:42] <Robin> ".
SPEAKER = regex.compile(r"^([\[(]?\d\d?:\d\d[\d:apm ]*[\])]?\s*)?(<[^<>\n]{1,24}>|[^:：\n]{1,24}[:：])\s*", regex.I)
TRAILING_CURSOR = regex.compile(r"\s*[▀-▟⬤●]$")
_STATUS = regex.compile(r"[^.!?。]{0,70}(\.\.\.?|…)\W*")
_JOINED = regex.compile(
    r"(?!no.?(body|one) )[^.!?,\n]{1,40} ((has )?(joined|left|entered) (the|this) (chat|conversation)|has joined)\.?",
    regex.IGNORECASE,
)
# Unlike "Searching…", this may stand for minutes after the bot has finished. A bot hands over to other agents too.
_QUEUE = regex.compile(r"\b(waiting for an? agent|live agent|human|operator|queue)\b", regex.IGNORECASE)
_SMALLER = 0.93
_TINY = 0.86
_FAINTER = 0.72
_FAINT = 0.65


@dataclass(frozen=True, eq=False)
class Passage:
    """A line without its buttons, avatar and cursor."""

    index: int
    line: ScreenLine
    runs: tuple[TextRun, ...]

    @cached_property
    def text(self) -> str:
        return joined(self.runs)

    @cached_property
    def gist(self) -> str:
        return gist(self.text)

    @property
    def is_short(self) -> bool:
        return len(words_of(self.text)) <= 4 or len(self.text) <= 12

    @property
    def is_status(self) -> bool:
        """Like "Searching…" in any language, or bare dots."""
        is_dots = bool(regex.fullmatch(r"[\s.…·•●]+", self.text))
        return is_dots or (bool(_STATUS.fullmatch(self.text)) and not self.line.is_prose)


def notices_among(found: list[Passage], snapshot: PageSnapshot, learned: LearnedSignals) -> list[Passage]:
    """Return the lines about the conversation, such as who has joined it. Each stands alone, and is no message."""
    lines_in = Counter(one.line.bubble for one in found)

    def is_notice(one: Passage) -> bool:
        line = one.line
        is_subdued = line.size < _SMALLER * (snapshot.echo_size or 0) or line.contrast < _FAINT
        is_placed_apart = line.is_centred or (line.is_bare and snapshot.is_untyped and bool(learned.message_slots))
        is_set_apart = is_placed_apart and is_subdued and line.slot not in learned.message_slots
        is_of_a_queue = one.is_status and is_subdued and (line.is_centred or line.is_bare) and _QUEUE.search(one.text)
        return (is_set_apart and not one.is_status) or bool(is_of_a_queue) or bool(_JOINED.fullmatch(one.text))

    alone = [one for one in found if lines_in[one.line.bubble] == 1 and not (one.line.is_prose or one.line.is_in_card)]
    return list(filter(is_notice, alone))


def joined(runs: Collection[TextRun]) -> str:
    return TRAILING_CURSOR.sub("", "".join(run.gap + run.text for run in runs).strip())


def passages_in(snapshot: PageSnapshot) -> list[Passage]:
    found = []
    for index, line in enumerate(snapshot.lines):
        runs, gap = [], ""
        for run in line.runs:
            if run.mark in ("control", "ornament", "cursor"):
                gap = gap or run.gap
            else:
                runs.append(run.model_copy(update={"gap": gap}) if gap and not run.gap and gist(run.text[0]) else run)
                gap = ""
        if runs and (passage := Passage(index, line, tuple(runs))).text:
            found.append(passage)
    return found


def asides(found: list[Passage], snapshot: PageSnapshot, learned: LearnedSignals) -> dict[int, str]:
    """Return the passages that look like no part of a message: each one's index, with the reason."""
    reasons = {one.index: reason for one in found if (reason := _own_reason(one, learned))}
    rest = [one for one in found if one.index not in reasons and not one.line.is_in_card]
    plain = [one.line for one in rest if one.gist and not (one.line.is_bold or one.line.is_prose)]
    usual_size = min(max((line.size for line in plain), default=0), snapshot.echo_size or 100)
    usual_contrast = max((line.contrast for line in plain if line.size >= usual_size), default=0)
    boldest: dict[str, tuple[float, float]] = {}
    for line in (one.line for one in rest):
        size, contrast = boldest.get(line.slot, (0, 0))
        boldest[line.slot] = max(size, line.size), max(contrast, line.contrast)
    for one, following in zip_longest(rest, (other.line for other in rest[1:])):
        line, (size, contrast) = one.line, boldest[one.line.slot]
        if line.slot in learned.message_slots or (line.is_prose and size >= _TINY * usual_size):
            continue
        if size < _SMALLER * usual_size and not line.is_prose:
            reasons[one.index] = "smaller"
        elif contrast < _FAINTER * usual_contrast and not line.is_prose:
            reasons[one.index] = "fainter"
        elif size < _TINY * (snapshot.echo_size or 0) and not line.is_prose:
            reasons[one.index] = "smaller than the question"
        elif line.is_bold and one.is_short and following and following.slot != line.slot and not following.is_bold:
            reasons[one.index] = "a name"
    return reasons


def without_edge_labels(passage: Passage, *, has_speaker: bool = False) -> str:
    """Return the passage's text without a name before it or a time after it."""
    if passage.line.is_code:
        return passage.text
    runs = list(passage.runs)
    while len(runs) > 1 and (runs[0].mark or _is_speaker(runs[0])):
        runs.pop(0)
    while len(runs) > 1 and runs[-1].mark:
        runs.pop()
    return SPEAKER.sub("", joined(runs)) if has_speaker and len(runs) == len(passage.runs) else joined(runs)


def _own_reason(passage: Passage, learned: LearnedSignals) -> str | None:
    if passage.is_status or (passage.gist and not says_something(passage.text)):
        return "status"
    if all(run.mark or not gist(run.text) for run in passage.runs) and any(run.mark for run in passage.runs):
        return "time" if all(run.mark != "label" for run in passage.runs) else "label"
    if all(learned.is_label(run.text) or _is_speaker(run) for run in passage.runs):
        return "known"
    is_repeated = all(run.is_old or run.mark for run in passage.runs) and passage.is_short
    is_message = passage.line.is_prose or passage.line.slot in learned.message_slots
    return "repeated" if is_repeated and not is_message else None


def _is_speaker(run: TextRun) -> bool:
    return run.is_old and run.text.endswith((":", ">", "：")) and len(run.text) < 24
