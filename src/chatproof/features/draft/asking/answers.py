"""Choose, from a page's answer to its own question, the one fact that a right reply must have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import regex

from chatproof.console.probe_file.data import ProbeData
from chatproof.features.draft.asking.figures import Figure, figures_in
from chatproof.features.draft.reading.lines import Line
from chatproof.text.courtesy import plain_answer, statement_in
from chatproof.text.folding import Folded
from chatproof.text.language import is_foreign
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term
from chatproof.text.words import absent, content_words, denies

_SENTENCES_SEARCHED = 5
_MOST_WORDS = 22
_MEASURES = ("count", "percent", "data", "length", "weight", "volume")
# What a question asks for. The first that fits decides.
_ASKS_FOR = {
    r"how (?:long|soon|quickly|fast|often|far (?:in advance|ahead)|much (?:notice|time))|(?:delivery|processing) times?"
    r"|wie (?:lange|schnell|oft)|combien de temps|cuánto (?:tiempo|tarda)|hoe lang": ("time", "clock"),
    r"what time|(?:cut-?off|check-?(?:in|out)) time|hours|open|close"
    r"|öffnungszeiten|geöffnet|horaires?|horarios?": ("clock",),
    r"when|deadline|period|wann|quand|cuándo|wanneer": ("time", "clock", "date"),
    r"how (?:many|big|large|heavy|old)|wie viele|cuántos": (*_MEASURES, "time"),
    r"how much|costs?|prices?|fees?|charged?s?|kostet|kosten|wie (?:viel|hoch|teuer)|combien|cuánto|hoeveel": (
        *("amount", "percent", "data"),
    ),
    r"limits?|maximum|minimum|what \w+ (?:score|age|size)": ("amount", "time", *_MEASURES),
    r"contact|reach|get in touch|phone number|e-?mail address|erreiche\w*|kontakt\w*": ("phone", "address"),
}
_NEEDS_A_FIGURE = regex.compile(r"\b(?:how (?:long|much|many|soon)|what time|wie (?:lange|viel))\b", regex.IGNORECASE)
_LABEL = regex.compile(r"^(?:A|Answer|Short answer|Antwort) ?\d*[.:] ")
# Such a sentence leads up to the answer, points to it, or holds only in some case.
_NO_ANSWER = regex.compile(
    r"""^(?:see|read|check|note|if|when|unless|although|while|there|this|that|these|for|in|as|many|most|you|our)\b | :
      | \b(?:depends?|var(?:y|ies)|following|below|above|several|here|page|section|guide|document\w*|link|FAQ)\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
_ASKS_YES_OR_NO = regex.compile(r"(?i)(?:^|[.,] )(?:am|is|are|do|does|can|will)\b")
_IS_OPEN = regex.compile(r"(?i)(?:^|[.,!] )(?:wh(?:at|ere|ich|o|y)|how|wie|wo|warum)\b[^,.]*$|^wh(?!en)|^how")
# The answer to these is a rule, whose price or period is its point.
_ASKS_FOR_A_RULE = regex.compile(r"(?i)\b(?:(?:can|may|could) (?:I|we)|can you|what should I do|policy|kann ich)\b")
_ASKS_FOR_A_WAY = regex.compile(r"(?i)\b(?:where|how (?:do|can) I|do I need|will my)\b")
_ASKS_FOR_NAMES = regex.compile(r"(?i)\b(?:what|which|where|how (?:can|do) I pay)\b")
_NAME = r"\p{Lu}[\w+#.'-]*(?<!\.)(?: \p{Lu}[\w+#'-]*)*"
_NAMES = regex.compile(
    rf"(?<=^|\w:? )(?P<name>{_NAME})(?:, (?:the )?(?P<name>{_NAME}))+,? (?:and|or|&) (?:the )?(?P<name>{_NAME})"
)
_NAMES_CHECKED = 3
_IDENTIFIER = regex.compile(r"(?P<name>-{0,2}[\pL_][\w./-]*\w)(?:\(.*\))?")
_FIRM = ("amount", "time", "percent")
_SENTENCES_OF_A_SHORT_ANSWER = 3
_WORDS_OF_AN_ESSAY = 80


@dataclass(frozen=True)
class Answer:
    """The checks, and the sentences from which they come."""

    checks: ProbeData
    passage: str


@dataclass(frozen=True)
class _Sentence:
    text: str
    line: Line


def checks_for(question: str, lines: Sequence[Line], *, is_in_an_faq: bool) -> Answer | None:
    """Returns None if the answer has no short, firm fact, as a list of steps or an essay has none.

    A question that stands alone may be a slogan, so it needs a yes, a no or the figure that it asks for.
    """
    sentences = list(islice(_sentences(lines), _SENTENCES_SEARCHED))
    if not sentences or question.count("?") > 1 or regex.search(r"<.*>|\[.*\]", question):
        return None
    stating = [one for one in sentences if len(set(statement_in(one.text))) > 1]
    if (is_yes := plain_answer(sentences[0].text)) is not None and not _IS_OPEN.search(question):
        return _yes_or_no(question, is_yes, sentences[0], stating)
    if answer := _figure(question, sentences):
        return answer
    is_a_visitors = is_in_an_faq or regex.search(r"\b(?:I|[Mm]y)\b", question)
    if not (stating and is_a_visitors) or _NEEDS_A_FIGURE.search(question) or regex.search(r"(?i)\bwhy\b", question):
        return None
    if terms := _code(question, stating[0]) or _names(question, stating[0]):
        return Answer({"must_have": terms}, stating[0].text)
    is_an_essay = sum(len(line.text.split()) for line in lines) > _WORDS_OF_AN_ESSAY
    if not is_an_essay and (answer := _any_figure(question, stating)):
        return answer
    return _sentence(question, stating[0], is_short=len(lines) == 1 and len(sentences) <= _SENTENCES_OF_A_SHORT_ANSWER)


def _sentences(lines: Sequence[Line]) -> Iterator[_Sentence]:
    for line in lines:
        if line.level or line.within("pre"):
            return
        texts = [line.text] if line.cells else [one.text for one in split_sentences(_LABEL.sub("", line.text))]
        yield from (_Sentence(text, line) for text in texts)


def _yes_or_no(question: str, is_yes: bool, opening: _Sentence, stating: Sequence[_Sentence]) -> Answer | None:
    """A price or period in the same sentence comes with a yes, as it is the condition of it. So does a discount."""
    if regex.search(r"(?i)\b(?:yes and no|or)\b", f"{opening.text[:10]} {question}"):
        return None
    said = regex.split(r"[\s,.!]", opening.text)[0] if is_foreign(question) else "Yes" if is_yes else "No"
    checks: ProbeData = {"expected_answer": f"{said}."}
    reason = stating[0] if stating else opening
    if is_yes and (figures := _new(figures_in(reason.text, _FIRM if reason is opening else ["percent"]), question)):
        checks["must_have"] = list(figures[0].terms)
    return Answer(checks, opening.text if reason is opening else f"{opening.text} {reason.text}")


def _figure(question: str, sentences: Sequence[_Sentence]) -> Answer | None:
    """Takes a figure of the kind that is asked for, from the part of the answer that shares most with the question."""
    kinds = next((kinds for asks, kinds in _ASKS_FOR.items() if regex.search(rf"(?i)\b(?:{asks})\b", question)), ())
    words = content_words(question)
    best: tuple[int, Figure, _Sentence] | None = None
    is_direct = len(content_words(sentences[0].text)) < 2 and figures_in(sentences[0].text, kinds)  # "At least 3 days."
    for place, sentence in enumerate(sentences[:1] if is_direct else sentences):
        start = 0
        for figure in _new(figures_in(sentence.text, kinds), question):
            shared = len(words) - len(absent(words, sentence.text[start : figure.span[1]]))
            start = figure.span[1]
            is_near = place < 2 or shared or _NEEDS_A_FIGURE.search(question)
            if is_near and (best is None or shared > best[0] + 1):
                best = shared, figure, sentence
    return best and Answer({"must_have": list(best[1].terms)}, best[2].text)


def _any_figure(question: str, sentences: Sequence[_Sentence]) -> Answer | None:
    """Takes the first price or period that bears on the question, or else whom to call."""
    words = content_words(question)
    for sentence in [] if _ASKS_FOR_A_WAY.search(question) else sentences:
        is_about_it = len(absent(words, sentence.text)) < len(words)
        # That there is parking does not ask what it costs.
        kinds = _FIRM if _ASKS_FOR_A_RULE.search(question) else ("time", "percent") if is_about_it else ()
        if denies(sentence.text) or regex.match(r"But\b|However\b", sentence.text):
            break  # the answer is a no, and any figure belongs to an exception
        if not sentence.line.code and (figures := _new(figures_in(sentence.text, kinds), question)):
            return Answer({"must_have": list(figures[0].terms)}, sentence.text)
    contacts = (one for one in figures_in(sentences[0].text) if one.kind == "phone" or "@" in one.terms[0])
    return next((Answer({"must_have": list(one.terms)}, sentences[0].text) for one in contacts), None)


def _new(figures: Sequence[Figure], question: str) -> list[Figure]:
    asked = [figure.terms for figure in figures_in(question)]
    return [figure for figure in figures if figure.terms not in asked]


def _code(question: str, sentence: _Sentence) -> list[str]:
    """Returns the command or the function that the sentence says to use."""
    text = sentence.text
    code = next((code for code in sentence.line.code if code in text), None)
    if not (code and (identifier := _IDENTIFIER.fullmatch(code))) or regex.match(r"(?i)if\b|when\b|what\b", text):
        return []
    before, _, after = text.partition(code)
    is_advised = regex.search(
        r"(?i)\b(?:(?:use|call|run)(?: [\w-]+){0,4}|(?:is|via)(?: the)?) $", before
    ) and not denies(before)
    is_the_subject = before == "The " and regex.match(r" (?:\w+ )?(?:module|function|command|package|option)\b", after)
    name = identifier["name"].rpartition(".")[2] if code.endswith(")") else identifier["name"]
    is_new = not find_term(Folded.of(question), name) and not regex.match(r"(?i)what is\b", question)
    return [name] if (is_advised or is_the_subject) and is_new else []


def _names(question: str, sentence: _Sentence) -> list[str]:
    """Returns the first names of a list, such as the cards that a shop takes."""
    listed = _NAMES.search(sentence.text) if _ASKS_FOR_NAMES.search(question) else None
    if regex.search(r"(?i)\b(?:includ\w+|such as|like|e\.g|example)\b", sentence.text):
        return []  # a right reply may give other examples
    names = [name for name in (listed.captures("name") if listed else []) if not find_term(Folded.of(question), name)]
    return names[:_NAMES_CHECKED] if len(names) >= _NAMES_CHECKED else []


def _sentence(question: str, sentence: _Sentence, *, is_short: bool) -> Answer | None:
    """Takes the opening sentence as the expected answer, where its form shows that it is the answer."""
    text = regex.sub(r" \([^()]*\)", "", sentence.text[slice(*statement_in(sentence.text))])
    text = regex.split(r"; | [–—-] |—|, (?:so|but|which|and (?:we|you|it|then))\b", text)[0].rstrip(".!, ")
    is_prose = sentence.line.is_sentence and sentence.text.endswith((".", "!")) and not sentence.line.code
    if not is_prose or _NO_ANSWER.search(text) or len(text.split()) > _MOST_WORDS:
        return None
    missing = absent(content_words(question), text)
    if _ASKS_YES_OR_NO.search(question):
        is_the_answer = len(missing) < min(2, len(content_words(question))) and denies(text)
    elif regex.match(r"(?i)(?:what|which|who|how (?:is|are))\b", question):
        is_the_answer = (is_short or not missing) and len(absent(content_words(text), question)) > 1
    else:
        is_the_answer = False
    checks = {"expected_answer": f"{text[:1].upper()}{text[1:]}.", "allow_additions": True}
    return Answer(checks, sentence.text) if is_the_answer else None
