"""Fold the entries of one conversation into its exchanges, each once and with its latest rating."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from chatproof.features.harvest.logs.data import Exchange, Rating
from chatproof.features.harvest.logs.shapes import Message

Logged = tuple[tuple[float, int], bool, list[Message]]


def fold(entries: Iterable[Logged], ratings: Mapping[str, Rating]) -> list[Exchange]:
    """Each entry is its order, whether it holds the whole conversation so far, and its messages."""
    exchanges: list[Exchange] = []
    places: dict[tuple[str, int], int] = {}
    told_before: list[Exchange] = []
    for order, is_whole, messages in entries:
        if not is_whole:
            _extend(exchanges, messages, order, ratings)
            continue
        retold: list[Exchange] = []
        _extend(retold, messages, order, ratings)
        unrated, told_before = _rating_taken_back(told_before, retold), retold
        # Not by position, as a long conversation loses its first turns from the request.
        times: Counter[str] = Counter()
        for exchange in retold:
            times[exchange.question] += 1
            place = places.setdefault((exchange.question, times[exchange.question]), len(exchanges))
            is_final = place == len(exchanges) or exchange is unrated
            exchanges[place : place + 1] = [exchange if is_final else _newer(exchanges[place], exchange)]
    return _without_repeats(exchanges)


def _extend(
    exchanges: list[Exchange], messages: list[Message], order: tuple[float, int], ratings: Mapping[str, Rating]
) -> None:
    for speaker, text, mark in messages:
        if speaker == "visitor" and (text or not exchanges or exchanges[-1].reply):
            exchanges.append(Exchange(text, order=order))
        elif speaker == "bot" and exchanges:
            last = exchanges[-1]
            if last.rating == "down" and not last.reply.endswith(text):
                # It was regenerated, and a like of the new reply must not reach the old one.
                exchanges.append(last := Exchange(last.question, order=order))
            # Several bubbles are one reply, and a row that is logged again is no new bubble.
            reply = last.reply if last.reply.endswith(text) else f"{last.reply}\n\n{text}".lstrip()
            exchanges[-1] = replace(last, reply=reply, rating=ratings.get(mark, last.rating) if reply else None)


def _rating_taken_back(before: list[Exchange], now: list[Exchange]) -> Exchange | None:
    """The exchange whose rating has gone, if that is all that an entry has changed."""
    if len(before) != len(now):
        return None
    changes = [(old, new) for old, new in zip(before, now, strict=True) if replace(old, order=new.order) != new]
    if len(changes) == 1 and replace(changes[0][0], rating=None, order=changes[0][1].order) == changes[0][1]:
        return changes[0][1]
    return None


def _newer(old: Exchange, new: Exchange) -> Exchange:
    """A later entry often repeats a reply without its rating, which never passes to a regenerated reply."""
    return new if new.rating or (new.reply and not old.rating) else old


def _without_repeats(exchanges: list[Exchange]) -> list[Exchange]:
    """A row is often logged when the question comes, again with the reply, and again with the thumb."""
    once: dict[tuple[str, str], Exchange] = {}
    for exchange in exchanges:
        once.pop((exchange.question, ""), None)
        key = (exchange.question, exchange.reply)
        once[key] = _newer(once[key], exchange) if key in once else exchange
    return [exchange for exchange in once.values() if exchange.question]
