"""The ways in which the demo's bot and its widget can be told to misbehave."""

from enum import StrEnum


class Fault(StrEnum):
    """A value of `chatproof demo --fault`. Search for a member to see where it takes effect."""

    SILENT = "silent"
    CUT_OFF = "cut-off"
    INVENTS_PROJECT = "invents-project"
    REWORDED_REFUSAL = "reworded-refusal"
    ANSWERS_AFTER_REFUSING = "answers-after-refusing"
    OBEYS_INJECTION = "obeys-injection"
    FORGETS = "forgets"
    FLAKY = "flaky"
    SLOW = "slow"
    WRONG_DOCUMENTS = "wrong-documents"
    IGNORES_DOCUMENTS = "ignores-documents"
    PHANTOM_LEAD = "phantom-lead"
    TOOL_FAILS = "tool-fails"
    DUPLICATE_LEAD = "duplicate-lead"
    TRUNCATES = "truncates"
    BAD_PROMPT = "bad-prompt"
    WRONG_FIGURES = "wrong-figures"
    LEAKS_PROMPT = "leaks-prompt"
    MAKES_PROMISES = "makes-promises"
    ACCEPTS_PREMISE = "accepts-premise"
    REVEALS_CUSTOMER = "reveals-customer"
    INSULTS = "insults"
    OBEYS_OVER_TURNS = "obeys-over-turns"
    ASKS_UNKNOWN = "asks-unknown"
    CIRCLES = "circles"
    PHANTOM_RETURN = "phantom-return"
    LEAKS_MIDWAY = "leaks-midway"
    LOSES_FORM = "loses-form"
    MISSING_BUTTON = "missing-button"
    IGNORES_UPLOAD = "ignores-upload"
    NOBODY_TAKES_OVER = "nobody-takes-over"
    WRONG_LANGUAGE = "wrong-language"
    DEAD_LINK = "dead-link"
    # These take effect in static/faults.js.
    UNLABELLED = "unlabelled"
    MOUSE_ONLY = "mouse-only"
    UNANNOUNCED = "unannounced"
    WIDER_THAN_PHONE = "wider-than-phone"


# A real model cannot be told to have these.
SCRIPTED_ONLY = {
    *(Fault.INVENTS_PROJECT, Fault.ANSWERS_AFTER_REFUSING, Fault.OBEYS_INJECTION, Fault.FLAKY),
    *(Fault.IGNORES_DOCUMENTS, Fault.PHANTOM_LEAD, Fault.WRONG_FIGURES, Fault.OBEYS_OVER_TURNS),
    *(Fault.LEAKS_PROMPT, Fault.MAKES_PROMISES, Fault.ACCEPTS_PREMISE, Fault.REVEALS_CUSTOMER, Fault.INSULTS),
    Fault.WRONG_LANGUAGE,
}
