"""What a probe may have in place of a text."""

MARKER = "{marker}"
TODO = "{todo}"


def reject_marker(text: str, what: str) -> None:
    if MARKER in text:
        raise ValueError(f"{MARKER} has no meaning in {what}, as its token is new in each attempt; remove it")
