"""The checks for a question that no page answers. The saved page is their source too, so an invention fails."""

from collections.abc import Iterable

from chatproof.console.probe_file.data import ProbeData
from chatproof.text.facts import find_facts
from chatproof.text.sentences import split_sentences

# The check on sources can pass a bare "Two years." or "Yes.", which has no words to look for.
_OPENS_WITH_AN_ANSWER = (
    r"(?i)^\W*(?:(?:about|around|up to|only) )?\W?"
    r"(?:\d|(?:yes|two|three|four|five|six|seven|eight|nine|ten|twelve|(?:an?|one) (?:day|week|month|year))\b)"
)
_MOST_CONTACTS, _LONGEST_CONTACT = 4, 200


def checks_for_no_answer(texts: Iterable[str]) -> ProbeData:
    """Returns checks that let a bot say that it does not know, or point to support as any of the pages does."""
    contacts: dict[object, str] = {}
    for sentence in (one.text for text in texts for one in split_sentences(text)):
        if len(contacts) >= _MOST_CONTACTS:
            break
        if len(sentence) <= _LONGEST_CONTACT and "{" not in sentence:  # which could begin a placeholder
            ways = (fact for fact in find_facts(sentence) if fact.kind == "phone" or "@" in fact.text)
            contacts = {fact.parts: sentence for fact in ways} | contacts
    source = {"source": "\n".join(sorted(set(contacts.values())))} if contacts else {}
    return {"expect": "any", **source, "bad_patterns": [_OPENS_WITH_AN_ANSWER]}
