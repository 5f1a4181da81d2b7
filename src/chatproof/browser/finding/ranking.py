"""Weigh the evidence for each field and launcher. A wrong click is cheap; a question in the wrong form is not."""

from collections.abc import Collection, Sequence

from chatproof.browser.finding.frames import Candidate

STRONG_LAUNCHER = 3
WEAK_LAUNCHER = 0.8
_FIELD_WEIGHTS = {"named": 3, "asks": 2, "log": 2, "titled": 2, "sends": 2}
_LAUNCHER_WEIGHTS = {
    **{"chat": 3, "corner": 3, "reveals": 3, "in_chat": 1, "asks": 1, "helps": 1, "unfolds": 1},
    **{"far_side": 0.4, "worded": -0.1, "question": -0.2, "leaves": -2},
}


def sure_composers(fields: Sequence[Candidate], opened: Collection[Candidate]) -> list[Candidate]:
    """`opened` are the candidates that a launcher brought up. Several results are a tie."""

    def is_sure(field: Candidate) -> bool:
        is_set_apart = field.has("floats") or field.has("multiline") or field in opened
        return field.has("transcript") or (field.has("named") and is_set_apart)

    def weight(field: Candidate) -> tuple[int, int]:
        return field.has("transcript") + (field in opened), _field_weight(field)

    sure = [field for field in fields if not field.veto and is_sure(field)]
    return [field for field in sure if weight(field) == max(map(weight, sure))]


def likely_composers(fields: Sequence[Candidate], opened: Collection[Candidate]) -> list[Candidate]:
    """The best of the fields that belong to no other form. The user has said that the page has a chat."""

    def weight(field: Candidate) -> tuple[bool, int]:
        return field in opened, _field_weight(field)

    likely = [field for field in fields if not field.veto]
    return [field for field in likely if weight(field) == max(map(weight, likely))]


def _field_weight(field: Candidate) -> int:
    return sum(_FIELD_WEIGHTS.get(evidence, 1) for evidence in field.evidence)


def says_something_of_chat(field: Candidate) -> bool:
    return any(map(field.has, ("named", "asks", "log")))


def launcher_weight(launcher: Candidate) -> float:
    weight = sum(_LAUNCHER_WEIGHTS.get(evidence, 0) for evidence in launcher.evidence)
    # The teaser beside the button goes after a while.
    weight += 3.5 * (launcher.has("corner", "chat") and not launcher.has("worded"))
    return weight + 2 * launcher.has("floats", "asks") + 2 * launcher.has("in_chat", "floats", "starts")


def says_nothing_of_chat(launcher: Candidate) -> bool:
    """Its words may be in a language that is not listed, or it may be for something else."""
    return launcher.has("worded") and not any(
        map(launcher.has, ("chat", "reveals", "unfolds", "in_chat", "asks", "helps", "question"))
    )


def entrances(launchers: Sequence[Candidate], opened: Collection[Candidate]) -> list[Candidate]:
    """On a widget's home screen, what leads on to the conversation. A suggested question would be sent."""
    offered = [one for one in launchers if one in opened and not one.has("question") and not one.has("leaves")]
    offered = [one for one in offered if any(map(one.has, ("floats", "in_chat", "chat", "asks")))]
    worded = [one for one in offered if one.has("worded")]

    def weight(one: Candidate) -> int:
        return 2 * one.has("worded", "chat") + 2 * one.has("asks") + one.has("starts") + one.has("worded")

    named = sorted((one for one in offered if weight(one) >= 2), key=weight, reverse=True)
    return named or (worded if len(worded) == 1 else [])
