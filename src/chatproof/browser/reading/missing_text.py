"""How the screen differs from what the server sent: text that is missing, withdrawn or altered."""

from collections.abc import Iterator, Sequence

import regex

from chatproof.browser.reading.comparison import (
    are_mostly_in,
    gist,
    has_placeholders,
    not_shown,
    without_markup,
    words_of,
)
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.matching import FieldMatch
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.style_filter import SPEAKER, Passage, passages_in
from chatproof.browser.traffic.exchange import NetworkExchange
from chatproof.text.placeholders import says_something

_FEWEST_WORDS = 4
_MOST_WORDS = 500
_SIGNED_OR_DECIMAL = regex.compile(r"(?<=[ (])[-−]\d+|(?<![\d.,])\d+[.,]\d\d?(?!\d)")
_SENTENCE = regex.compile(r"\p{L}[^\n{}]{12,300}[.!?。！？]\s*")


def missing_words(match: FieldMatch, text: str, elsewhere: str, earlier: str) -> str:
    """Return the words of the reply's field that the screen lacks. `earlier` is the gist of what it showed before."""
    if not match.text_field.is_exact or match.text_field.rendered_gist == gist(text):
        return ""
    return not_shown(_sent(match, gist(text), earlier), text, elsewhere)


def is_all_shown(match: FieldMatch, text: str, elsewhere: str, earlier: str) -> bool:
    """Tell whether the screen has the field to the letter, and no other field has a sentence that may yet come."""
    shown = gist(text)
    if not match.text_field.is_exact:
        return False
    is_whole = match.text_field.rendered_gist in shown or all(
        gist(without_markup(part)) in shown for part in _sent(match, shown, earlier)
    )
    known = " ".join([shown, gist(elsewhere), earlier])
    sentences = {
        value for one in match.route.payload().exact_speech for value in one.values if _SENTENCE.fullmatch(value)
    }
    return is_whole and all(
        gist(without_markup(one)) in known for one in sentences if one not in match.text_field.values
    )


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
    if not altered or has_placeholders(sent.text):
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
    worded = [
        one for one in own if len(one.text.split()) >= _FEWEST_WORDS and not _is_echo(one.text, gist(exchange.question))
    ]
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
    latest = list(dict.fromkeys(values))
    final = [value for value in latest if not any(other != value and other.startswith(value) for other in latest)]
    gists = {value: gist(without_markup(value)) for value in final}
    return [f"{value}\n\n" for value, own in gists.items() if own in shown or shown[:40] in own or own not in earlier]


def _is_echo(value: str, question: str) -> bool:
    """Tell whether the server sends the visitor's words back, also as "Selected: …"."""
    return (
        bool(question)
        and len(value) < 4 * len(question) + 40
        and question in (gist(value), gist(SPEAKER.sub("", value)))
    )
