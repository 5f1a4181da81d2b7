"""Find which field of which response holds the text on the screen, and how the two differ."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex
from rapidfuzz.distance import Indel
from rapidfuzz.fuzz import partial_ratio_alignment

from chatproof.browser.reading.comparison import are_mostly_in, gist, without_markup, words_of
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.page_snapshot import PageSnapshot, TextRun
from chatproof.browser.reading.style_filter import SPEAKER, Passage, joined, passages_in, without_edge_labels
from chatproof.browser.traffic.exchange import NetworkExchange, Route
from chatproof.browser.traffic.text_fields import TextField
from chatproof.text.placeholders import says_something

_LONGEST_LABEL = 32
# Fewer are found by chance.
FEWEST_LETTERS = 12
_NEARBY = 120
_ALIKE_PERCENT = 80
_FEWEST_WORDS = 4
_MOST_WORDS = 500
_SIGNED_OR_DECIMAL = regex.compile(r"(?<=[ (])[-−]\d+|(?<![\d.,])\d+[.,]\d\d?(?!\d)")
_SENTENCE = regex.compile(r"\p{L}[^\n{}]{12,300}[.!?。！？]\s*")
# What a widget may draw as something else, or not at all: citations, directives, formulae, emoji and data.
_NOT_SHOWN_AS_TEXT = regex.compile(
    r"<<.*?>>|\[\[.*?\]\]|\[[^\]\n]*\]|【.*?】|\{(?:[^{}]++|(?R))*+\}|\$\$.*?\$\$|\$[^$\n]*\\[^$\n]*\$|\\\w+"
    r"|https?://\S+|:[\w+-]+:|^\s*\d+[.)]\s|(\|\||@@|%%|###|__)[A-Z_]{3,}.*|\b[A-Z]+_[A-Z_]+\b.*",
    regex.S | regex.M,
)


@dataclass(frozen=True)
class FieldMatch:
    """A field of a response, with the passages on the screen that were found in it."""

    route: Route
    text_field: TextField
    texts: dict[int, str]
    """The passages that it holds, each cut to what it holds of them."""

    @property
    def length(self) -> int:
        return sum(len(gist(text)) or 1 for text in self.texts.values())


def best_match(routes: Sequence[Route], passages: Sequence[Passage]) -> FieldMatch | None:
    """Find the field that holds most of the passages. A response to the question goes before other traffic."""
    if not passages:
        return None
    fields = [(route, one) for route in routes for one in route.payload().text_fields if one.may_be_speech]
    placings = [FieldMatch(route, one, placed(one, passages)) for route, one in fields if _may_hold(one, passages)]
    matches = [match for match in placings if match.texts and not _is_chance(match)]

    def rank(match: FieldMatch) -> tuple[bool, float, bool, int]:
        is_asked = match.route.carries_question and match.text_field.is_exact
        # The whole body holds the names and labels as well, and a list of sources may quote the reply.
        length = match.length * (1 if match.text_field.is_exact else 0.5)
        # A reply that is the start of an earlier one is a value of its own only where drafts are not merged.
        is_a_value = match.text_field.is_exact and "\n".join(match.texts.values()) in match.text_field.values
        return is_asked, length, is_a_value, -len(match.text_field.gist)

    return max(matches, key=rank, default=None)


def placed(text_field: TextField, passages: Sequence[Passage], asides: Sequence[Passage] = ()) -> dict[int, str]:
    """Give each passage its own stretch of the field, in order, so that a name is not found in "Hello, I am Ava"."""
    attempts = []
    for whole in dict.fromkeys([text_field.rendered_gist, text_field.gist]):
        spans: list[tuple[int, int, int]] = []  # in the order of the passages: each one's index, start and end
        texts: dict[int, str] = {}
        longest_first = sorted(passages, key=lambda one: (len(one.gist), one.index), reverse=True)
        for one in [*longest_first, *asides]:
            place = bisect(spans, (one.index,))
            low, high = spans[place - 1][2] if place else 0, spans[place][1] if place < len(spans) else len(whole)
            low, high = (low, high) if text_field.is_exact else (0, len(whole))
            if not one.gist and one.text in text_field.text:
                texts[one.index] = one.text
            elif found := _find(one, whole[low:high], is_loose=text_field.is_exact and one not in asides):
                texts[one.index] = found[0]
                spans.insert(place, (one.index, low + found[1], low + found[2]))
        attempts.append(texts)
    return max(attempts, key=lambda texts: sum(len(texts.get(one.index, "")) for one in passages))


def missing_words(match: FieldMatch, text: str, elsewhere: str, earlier: str) -> str:
    """Return the words of the reply's field that the screen lacks. `earlier` is the gist of what it showed before."""
    is_in_doubt = match.text_field.is_exact and match.text_field.rendered_gist != gist(text)
    return not_shown(_sent(match, gist(text), earlier), text, elsewhere) if is_in_doubt else ""


def not_shown(sent: Sequence[str], shown: str, elsewhere: str) -> str:
    """Return the words that were sent and the reply lacks. `elsewhere` is the text of its buttons, cards and labels."""
    text = regex.sub(r"```\s*(mermaid|chart|json|html|svg).*?```|<<.*?>>", " ", "".join(sent), flags=regex.S)
    wanted = words_of(_NOT_SHOWN_AS_TEXT.sub(" ", without_markup(text)))
    found, around = words_of(shown), gist(elsewhere)
    whole, missing = gist(shown), []
    for step in Indel.opcodes(wanted, found):
        words = wanted[step.src_start : step.src_end]
        lost = "".join(words)
        if step.tag != "delete" or lost in around:
            continue
        # Words that are split or joined differently are still there.
        before, after = wanted[max(step.src_start - 1, 0) : step.src_start], wanted[step.src_end : step.src_end + 1]
        is_there = "".join([*before, lost, *after]) in whole if after else whole.endswith(lost)
        if not is_there:
            missing += [word for word in words if len(words) < 2 or word not in around]
    return " ".join(missing)


def is_all_shown(match: FieldMatch, text: str, elsewhere: str, earlier: str) -> bool:
    """Tell whether the screen has the field to the letter, and no other field has a sentence that may yet come."""
    shown = gist(text)
    if not match.text_field.is_exact:
        return False
    is_whole = match.text_field.rendered_gist in shown or all(
        gist(without_markup(part)) in shown for part in _sent(match, shown, earlier)
    )
    known = " ".join([shown, gist(elsewhere), earlier])
    values = {value for one in match.route.payload().exact_speech for value in one.values}
    sentences = filter(_SENTENCE.fullmatch, values.difference(match.text_field.values))
    return is_whole and all(gist(without_markup(one)) in known for one in sentences)


def difference(match: FieldMatch, passages: Sequence[Passage], exchange: NetworkExchange) -> str:
    """Describe words that run together or came in no response. A link or a placeholder is drawn as something else."""
    sent, shown = match.text_field, " ".join(match.texts.values())
    if not sent.is_exact:
        return ""
    if sent.rendered_gist == gist(shown):
        words = [word for word in without_markup(sent.text).split() if len(gist(word)) > 1]
        is_glued = len(words) >= _FEWEST_WORDS and len(shown.split()) <= len(words) / 2 and shown[:200].isascii()
        if is_glued:
            return f'its words run together ("{shown[:60]}")'
        return _altered_figure(without_markup(sent.text), shown)
    altered = [one for one in passages if gist(match.texts[one.index]) not in sent.rendered_gist + sent.gist]
    if not altered or _has_placeholders(sent.text):
        return ""
    heard = [one.gist for one in exchange.text_fields()]
    plain = [run.text for one in altered if not one.line.is_code for run in one.runs if not (run.mark or run.is_link)]
    added = [word for word in words_of(" ".join(plain)) if not any(word in whole for whole in heard)]
    return f'it adds "{" ".join(added)[:80]}"' * bool(added)


def withdrawn_text(snapshot: PageSnapshot, exchange: NetworkExchange) -> str:
    """Return the first line of the reply that has gone from the screen. A status or reasoning goes by design."""
    if not snapshot.gone:
        return ""
    shown = " ".join(one.text for one in passages_in(snapshot))
    spoken, working = exchange.speech_gists(), exchange.working_gists()
    for text in snapshot.gone:
        words, own = words_of(text), gist(text)
        is_speech = any(own in one for one in spoken) and not any(own in one for one in working)
        is_status = text.endswith(("…", "..."))
        if len(words) >= _FEWEST_WORDS and is_speech and not is_status and not are_mostly_in(words, [gist(shown)]):
            return text
    return ""


def words_to_look_for(match: FieldMatch | None, exchange: NetworkExchange, learned: LearnedSignals) -> list[str]:
    """Return the words of the field that seems to hold the reply, to look for outside the list of messages."""
    own = [one for route in exchange.own_routes for one in route.payload().exact_speech]
    known = [match.text_field] if match else [one for one in own if one.path == learned.reply_field]
    asked = gist(exchange.question)
    worded = [one for one in own if len(one.text.split()) >= _FEWEST_WORDS and not _is_echo(one.text, asked)]
    likeliest = max(known or worded, key=lambda one: len(one.gist), default=None)
    return words_of(without_markup(likeliest.text))[:_MOST_WORDS] if likeliest else []


def unshown_sentences(exchange: NetworkExchange, learned: LearnedSignals) -> Iterator[tuple[str, str]]:
    """Yield the path and text of each field that may hold the reply, for a turn with no text on the screen."""
    for route in exchange.own_routes:
        for text_field in route.payload().exact_speech:
            text = text_field.text.strip()
            is_speech = text_field.path == learned.reply_field or (len(text) > 30 and _SENTENCE.fullmatch(text))
            if is_speech and says_something(text) and gist(route.question) not in gist(text):
                yield text_field.path, text


def _may_hold(text_field: TextField, passages: Sequence[Passage]) -> bool:
    """Rule a field out cheaply, as a response may have hundreds."""
    return any(_shares_words(one.text, text_field.gist, 0.3) or one.text in text_field.text for one in passages)


def _shares_words(text: str, whole: str, share: float) -> bool:
    words = words_of(text[:400])
    return sum(word in whole for word in words) > share * len(words)


def _is_chance(match: FieldMatch) -> bool:
    """Tell whether the match may be by chance: a few letters are in any long text, and a few digits in any id."""
    if match.length >= FEWEST_LETTERS or match.text_field.gist.startswith("".join(map(gist, match.texts.values()))):
        return False
    if match.text_field.is_exact:
        return not any(gist(value) == gist(text) for text in match.texts.values() for value in match.text_field.values)
    words = set(words_of(match.text_field.text))
    return not all(word in words for text in match.texts.values() for word in words_of(text))


def _find(passage: Passage, whole: str, *, is_loose: bool) -> tuple[str, int, int] | None:
    for text, before, after in _versions(passage):
        start = whole.rfind(key := gist(text))
        end = start + len(key)
        is_cut = _is_in(before, whole[max(start - _NEARBY, 0) : start]) or _is_in(after, whole[end : end + _NEARBY])
        if key and start >= 0 and not is_cut:
            return text, start, end
    # A citation or a link is drawn as something else.
    key = gist(text := without_edge_labels(passage))
    may_fit = FEWEST_LETTERS <= len(key) <= len(whole) * 1.3 and len(whole) < 50_000
    if is_loose and may_fit and _shares_words(text, whole, 0.7):
        found = partial_ratio_alignment(key, whole, score_cutoff=_ALIKE_PERCENT)
        return (text, found.dest_start, found.dest_end) if found else None
    return None


def _is_in(dropped: Sequence[TextRun], nearby: str) -> bool:
    """Tell whether the server sent the dropped text too. Then it is a part of the sentence, and no label."""
    return any(len(key := gist(run.text)) > 1 and key in nearby for run in dropped if not run.mark)


def _versions(passage: Passage) -> Iterator[tuple[str, Sequence[TextRun], Sequence[TextRun]]]:
    """Yield the whole passage, and then without more and more of what may be a name before it or a time after it."""
    runs = passage.runs
    cuts = sorted(((start, end) for start in range(4) for end in range(4) if start + end < len(runs)), key=sum)
    for start, end in cuts:
        before, kept, after = runs[:start], list(runs[start : len(runs) - end]), runs[len(runs) - end :]
        dropped = [*before, *after]
        is_no_label = any(len(run.text) > _LONGEST_LABEL for run in dropped) or any(run.is_markup for run in after)
        if is_no_label or (dropped and all(run.mark for run in kept)):
            continue
        while start and len(kept) > 1 and not gist(kept[0].text):
            kept.pop(0)
        while end and len(kept) > 1 and kept[-1].text in ("·", "•", "|", "-", "–", "—"):
            kept.pop()
        yield joined(kept).lstrip(":： ") if start else joined(kept), before, after
    if not passage.line.is_code and (rest := SPEAKER.sub("", passage.text)) != passage.text:
        yield rest, [runs[0].model_copy(update={"text": passage.text.removesuffix(rest)})], []


def _has_placeholders(text: str) -> bool:
    """Tell whether a widget may draw words that the text does not have. An address or a list's number makes none."""
    found = (match[0].strip() for match in _NOT_SHOWN_AS_TEXT.finditer(without_markup(text)))
    return any(not one.startswith("http") and not one[0].isdigit() for one in found)


def _altered_figure(sent: str, shown: str) -> str:
    """Describe a lost sign or decimal point, which is no letter and changes the sense all the same."""
    for figure in _SIGNED_OR_DECIMAL.findall(sent):
        if not regex.search(regex.sub(r"[.,]", r"\\D", regex.sub("[-−]", "[-−–]", figure)), shown):
            return f'it lacks the figure "{figure}"'
    return ""


def _sent(match: FieldMatch, shown: str, earlier: str) -> list[str]:
    """Return the new messages in the field. A server may send the earlier ones too, and drafts of the new ones."""
    question = gist(match.route.question)
    values = [value for value in match.text_field.values if not _is_echo(value, question)]
    longest = max(map(gist, match.texts.values()), key=len)
    if not any(len(value) >= len(longest) and longest in gist(without_markup(value)) for value in values):
        return ["".join(values)]
    # A draft is sent for the last time before its message is. An older message that begins alike is no such one.
    last_sent = {value: place for place, value in enumerate(values)}
    final = [
        value
        for value, place in last_sent.items()
        if not any(later > place and other.startswith(value) for other, later in last_sent.items())
    ]
    gists = {value: gist(without_markup(value)) for value in final}
    # An earlier message may come again, unless the screen shows another one whole.
    repeated = [] if shown in gists.values() else [own for own in gists.values() if shown[:40] in own]
    return [f"{value}\n\n" for value, own in gists.items() if own in shown or own in repeated or own not in earlier]


def _is_echo(value: str, question: str) -> bool:
    """Tell whether the server sends the visitor's words back, also as "Selected: …"."""
    may_be_it = bool(question) and len(value) < 4 * len(question) + 40
    return may_be_it and question in (gist(value), gist(SPEAKER.sub("", value)))
