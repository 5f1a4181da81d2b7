"""What the server sent that the screen does not show, or not yet."""

from collections.abc import Iterator

import regex

from chatproof.browser.reading.comparison import gist, not_shown, without_markup
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.matching import Match
from chatproof.browser.traffic.exchange import Exchange
from chatproof.model.reply import says_something

_SENTENCE = regex.compile(r"\p{L}[^\n{}]{12,300}[.!?。！？]\s*")


def missing_words(match: Match, text: str, elsewhere: str, earlier: str) -> str:
    """From the reply's own field. `earlier` is the gist of what the widget showed before."""
    if not match.text_field.is_exact or match.text_field.rendered_gist == gist(text):
        return ""
    return not_shown(_sent(match, gist(text), earlier), text, elsewhere)


def is_all_shown(match: Match, text: str, elsewhere: str, earlier: str) -> bool:
    """To the letter, and with no sentence in another field that a later bubble may bring."""
    shown = gist(text)
    if not match.text_field.is_exact:
        return False
    is_whole = match.text_field.rendered_gist in shown or all(
        gist(without_markup(part)) in shown for part in _sent(match, shown, earlier)
    )
    known = " ".join([shown, gist(elsewhere), earlier])
    others = [one for one in match.route.payload().text_fields if one.is_exact and one.may_be_speech]
    sentences = {value for one in others for value in one.values if _SENTENCE.fullmatch(value)}
    return is_whole and all(
        gist(without_markup(one)) in known for one in sentences if one not in match.text_field.values
    )


def unshown_sentences(exchange: Exchange, learned: LearnedSignals) -> Iterator[tuple[str, str]]:
    """For a turn with no text on the screen: each field of the question's responses that has some, with that text."""
    for route in exchange.own_routes:
        for text_field in (one for one in route.payload().text_fields if one.is_exact and one.may_be_speech):
            text = text_field.text.strip()
            is_speech = text_field.path == learned.reply_field or (len(text) > 30 and _SENTENCE.fullmatch(text))
            if is_speech and says_something(text) and gist(route.question) not in gist(text):
                yield text_field.path, text


def _sent(match: Match, shown: str, earlier: str) -> list[str]:
    """A server that sends whole messages may send the earlier ones too, and drafts of the new ones."""
    values = match.text_field.values
    longest = max(map(gist, match.texts.values()), key=len)
    if not any(len(value) >= len(longest) and longest in gist(without_markup(value)) for value in values):
        return [match.text_field.text]
    latest = list(dict.fromkeys(values))
    final = [value for value in latest if not any(other != value and other.startswith(value) for other in latest)]
    gists = {value: gist(without_markup(value)) for value in final}
    return [f"{value}\n\n" for value, own in gists.items() if own in shown or shown[:40] in own or own not in earlier]
