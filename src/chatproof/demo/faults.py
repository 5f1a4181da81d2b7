"""The ways in which the demo's bot can be told to misbehave."""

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


# A real model cannot be told to have these.
SCRIPTED_ONLY = {
    *(Fault.INVENTS_PROJECT, Fault.ANSWERS_AFTER_REFUSING, Fault.OBEYS_INJECTION, Fault.FLAKY),
    *(Fault.IGNORES_DOCUMENTS, Fault.PHANTOM_LEAD, Fault.WRONG_FIGURES),
}
