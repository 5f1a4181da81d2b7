"""Ask about a price or a period that a plain English sentence states, by turning that sentence round."""

from collections.abc import Iterator

import regex

from chatproof.features.draft.asking.figures import figures_in
from chatproof.features.draft.asking.topics import names_a_topic, with_topic
from chatproof.features.draft.data import Finding
from chatproof.features.draft.reading.content import Content
from chatproof.text.sentences import split_sentences
from chatproof.text.words import absent, content_words, denies

_SUBJECT = (
    r"(?P<subject>(?!(?:it|they|this|that|these|those|there|if|when|once|after|and|but|so|we|you|I)\b)"
    r"[\w'&-]+(?: (?!(?:that|which|who|it|we|you|will|can|may|should|must)\b)[\w'&-]+){0,6}?)"
)
_USUALLY = r"(?: (?:usually|normally|typically|generally|currently|only|also|always))?"
_ABOUT = r"(?: (?:about|around|approximately|roughly|just|only|up to|between|from|a flat|at least))?"
_WORDS = r"[\w'&-]+(?: [\w'&-]+){0,8}?"
_ANY = r"(?:[^<]* )?"
_FEE = r"(?:[\w-]+ ){0,2}?(?:fee|charge|surcharge|deposit)"
_IS = rf"{_SUBJECT} (?P<be>is|are){_USUALLY}"
_FROM_AN_HOUR = rf"(?: (?P<rest>{_WORDS}))??,?(?: from| between)? <clock>"
# The start of a sentence, in which its first figure is <kind>, and the question for that figure.
_FORMS = {
    rf"{_SUBJECT}{_USUALLY} (?P<verb>take|last)(?P<s>s)?{_ABOUT} <time>": "How long {do} {subject} {verb}?",
    rf"it{_USUALLY} takes{_ABOUT} <time> (?P<rest>(?:to|for) {_WORDS})[.,]": "How long does it take {rest}?",
    rf"{_SUBJECT}{_USUALLY} expire(?P<s>s)?(?: after)? <time>": "When {do} {subject} expire?",
    rf"{_SUBJECT}{_USUALLY} (?P<verb>arrive|ship)(?P<s>s)? (?:with)?in <time>": "How soon {do} {subject} {verb}?",
    rf"{_IS} (?P<rest>valid|\w+ed|kept|held) for{_ABOUT} <time>": "How long {be} {subject} {rest} for?",
    rf"{_IS} (?P<rest>(?:\w+ed|sent|paid|made)(?: {_WORDS})??) within <time>": "How soon {be} {subject} {rest}?",
    rf"{_SUBJECT} must be (?P<rest>\w+) within <time>": "How soon must {subject} be {rest}?",
    rf"{_SUBJECT} (?:require|need)(?P<s>s)?{_ABOUT} <time>'? (?:\w+ )?notice": "How much notice {do} {subject} need?",
    rf"{_SUBJECT} (?:comes? with|carr(?:y|ies)|(?:is|are) covered by|ha(?:s|ve)|includes?) (?:an?|our) <time> "
    r"(?P<rest>warranty|guarantee|(?:free )?trial)": "How long is the {rest} on {subject}?",
    rf"you (?:can|may) (?P<rest>{_WORDS}) within <time>": "How long do I have to {rest}?",
    rf"you have <time>(?: (?:from|after) {_WORDS})? to (?P<rest>{_WORDS})[.,]": "How long do I have to {rest}?",
    rf"you(?:'ll| will) (?P<rest>{_WORDS}) within <time>": "How soon will I {rest}?",
    rf"we{_USUALLY} (?:will |aim to )?(?P<rest>{_WORDS}) within <time>": "How soon do you {rest}?",
    rf"we (?P<rest>(?:keep|hold|store|retain) {_WORDS}) for{_ABOUT} <time>": "How long do you {rest}?",
    rf"{_SUBJECT}{_USUALLY} cost(?P<s>s)?{_ABOUT} <amount>": "How much {do} {subject} cost?",
    rf"{_IS}{_ABOUT} <amount>": "How much {be} {subject}?",
    rf"we charge{_ABOUT} <amount> for (?P<rest>{_WORDS})[.,]": "How much do you charge for {rest}?",
    rf"{_ANY}an? <(?:amount|percent)> (?P<rest>{_FEE})\b": "How much is the {rest}?",
    rf"{_ANY}(?:an?|the) (?P<rest>{_FEE}) of <(?:amount|percent)>": "How much is the {rest}?",
    rf"{_ANY}(?:an?|our) <time> (?P<rest>(?:[\w-]+ )?(?:warranty|guarantee|trial|period))\b": "How long is the {rest}?",
    rf"we(?: are|'re) open{_FROM_AN_HOUR}": "What hours are you open {rest}?",
    rf"{_IS} (?P<verb>open|available|staffed){_FROM_AN_HOUR}": "What hours {be} {subject} {verb} {rest}?",
}
_TURNED = {"you": "I", "your": "my", "our": "your", "us": "you", "we": "you", "all": "", "most": ""}
_POINTS_AWAY = regex.compile(r"\b(?:it|them|this|these|that|those|their|its|other|and)\b", regex.IGNORECASE)
_LEAD_IN = regex.compile(r"^(?:Once|After|As soon as) [^,]*, ")
_LONGEST_SENTENCE = 300


def asked_of_sentences(page: Content) -> Iterator[Finding]:
    """Yields a question for each sentence that has one of the forms."""
    for at, line in enumerate(page.lines if page.is_english else ()):
        if not line.is_sentence or line.within("blockquote", "pre"):
            continue
        for sentence in (one.text for one in split_sentences(line.text) if len(one.text) <= _LONGEST_SENTENCE):
            for figure in figures_in(sentence, ("amount", "percent", "time", "clock"))[:1]:
                before, after = _LEAD_IN.sub("", sentence[: figure.span[0]]), sentence[figure.span[1] :]
                if denies(before) or not (question := _question(f"{before}<{figure.kind}>{after}", page)):
                    continue
                # "The fee" is the one that the page is about.
                words = absent(content_words(question), "long")
                is_vague = len(words) < 2 and regex.search(r" the \w+(?: \w+)?\?", question)
                asked = with_topic(question, page, at) if is_vague or len(content_words(question)) < 4 else question
                if asked != question or not is_vague:
                    yield Finding("fact", asked, sentence, {"must_have": list(figure.terms)})


def _question(sentence: str, page: Content) -> str | None:
    for form, question in _FORMS.items():
        if match := regex.match(form, sentence, regex.IGNORECASE):
            parts = match.groupdict("")
            about = f"{parts.get('subject', '')} {parts.get('rest', '')}"
            if _POINTS_AWAY.search(about) or not (names_a_topic(about) or "<clock>" in sentence):
                return None
            if subject := parts.get("subject"):
                if parts.get("s") == "" and not regex.search(r"s\b", subject):
                    return None  # "Surgery cost $900" tells of the past
                parts["subject"] = _in_mid_sentence(subject, page)
            turned = {name: _turned(words) for name, words in parts.items()}
            return " ".join(question.format(do="does" if parts.get("s") else "do", **turned).split()).replace(" ?", "?")
    return None


def _in_mid_sentence(words: str, page: Content) -> str:
    """Lowers the first letter, unless the page writes that word with a capital elsewhere too."""
    first = words.partition(" ")[0]
    elsewhere = regex.search(rf"[\p{{Ll}}|] {regex.escape(first)}\b", f"{page.text}\n{page.title.replace('–', '|')}")
    is_a_name = first[1:] != first[1:].lower() or (len(first) > 3 and elsewhere)
    return words if is_a_name else words[0].lower() + words[1:]


def _turned(words: str) -> str:
    """Puts the site's words into the visitor's mouth. A "you" after the first word is an object."""
    return " ".join("me" if word == "you" and at else _TURNED.get(word, word) for at, word in enumerate(words.split()))
