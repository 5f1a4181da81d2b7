"""Tell a model's reasoning from its answer where both are in one text."""

import re

_TAG = r"(?:seed:)?(?:think|thinking|thought|reasoning)"
_OPENS = rf"<{_TAG}(?:\s[^<>]*)?>|\[THINK]|◁think▷|<\|channel\|>analysis<\|message\|>"
_CLOSES = rf"</{_TAG}>|\[/THINK]|◁/think▷|(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final<\|message\|>"
_FLAGS = re.DOTALL | re.IGNORECASE
_ANY_MARK = re.compile(rf'{_OPENS}|{_CLOSES}|<details type="reasoning"', _FLAGS)
# A reply may speak of these tags: in code, or by an opening tag within a line that is never closed.
_PIECE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`"
    rf"|(?<![^\n])[ \t]*(?:{_OPENS})(?P<block>.*?)(?:{_CLOSES}|\Z)"
    rf"|(?:{_OPENS})(?P<inline>(?:(?!{_OPENS}).)*?)(?:{_CLOSES})"
    r'|<details type="reasoning"[^<>]*>(?P<panel>.*?)(?:</details>|\Z)'
    rf"|(?P<close>{_CLOSES})",
    _FLAGS,
)


def without_reasoning(text: str) -> str:
    """Returns the text without the reasoning that is marked in it, as by <think> tags."""
    return split_reasoning(text)[0]


def split_reasoning(text: str) -> tuple[str, str]:
    """Returns the answer and the reasoning. A text that has no reasoning comes back unchanged."""
    answer: list[str] = []
    reasoning: list[str] = []
    position = 0
    for piece in _PIECE.finditer(text) if _ANY_MARK.search(text) else []:
        if not piece.lastgroup:
            continue
        before, position = text[position : piece.start()], piece.end()
        if piece.lastgroup != "close":
            answer.append(before)
            reasoning.append(piece[piece.lastgroup])
        else:  # the prompt's template has opened the first block, so only its end is sent
            (answer if reasoning else reasoning).append(before)
    return ("".join([*answer, text[position:]]).strip(), "\n".join(reasoning)) if reasoning else (text, "")
