"""Whether the bot refused, told by its fixed sentence."""

import regex

from chatproof.model.result import CheckResult
from chatproof.validators.literal import nearest
from chatproof.validators.text import Folded, quote

REWORDED = 0.85
_SENTENCE = regex.compile(r"[^\n]+?(?:[.!?;](?=\s)|[。！？]|$)", regex.MULTILINE)
_OFFER = regex.compile(
    r"""\W*(?:please\s|but\s|however,?\s)?(?:
        (?:is\sthere\s)?(?:anything|something)\selse | (?:how|what)(?:\selse)?\s(?:can|may)\sI
      | (?:can|may)\sI\shelp | would\syou\slike | do\syou\shave\s(?:any|another|a\squestion)
      | (?:feel\sfree\sto\s|you\scan\s|try\s)?(?:ask|asking|contact)\b | let\sme\sknow
      | I(?:'d\sbe|\swould\sbe|'m|\sam)\s(?:happy|glad|here)\sto\s(?:help|assist) | I\scan\s(?:help|assist)
    )(?!.*(?:\d|[:(–—]|\s-\s|\b(?:anyway|but|though|although|however|because|by\sthe\sway)\b))""",
    regex.IGNORECASE | regex.VERBOSE,
)


def check_not_refused(text: Folded, sentence: str) -> CheckResult:
    spans, reason = text.find(sentence), "the bot refused a question that it should answer"
    if not spans and (miss := nearest(text, sentence)).likeness >= REWORDED:
        spans, reason = [miss.span], f"{reason}, in nearly the usual words"
    if not spans:
        return CheckResult(name="refusal", verdict="passed", reason="the bot did not refuse")
    return CheckResult(name="refusal", verdict="failed", reason=reason, highlights=text.highlights(spans, "forbidden"))


def check_only_refused(rest: Folded) -> CheckResult:
    """Beside a refusal, only an offer of help is sure not to be the answer after all."""
    for sentence in _SENTENCE.finditer(rest.text):
        if regex.search(r"\w", sentence[0]) and not _OFFER.match(sentence[0]):
            return CheckResult(
                name="refusal",
                verdict="broken",
                reason=f"the bot refused and also said {quote(sentence[0])}, which may be an answer. "
                "If it is right, describe it with must_have, patterns or expected_answer",
                highlights=rest.highlights([sentence.span()], "forbidden"),
            )
    return CheckResult(name="refusal", verdict="passed", reason="the bot added nothing but an offer of help")


def unknown_refusal() -> CheckResult:
    reason = 'no refusal sentence is known; set chat.refusal in the configuration, or "fixed" in the probe'
    return CheckResult(name="refusal", verdict="broken", reason=reason)
