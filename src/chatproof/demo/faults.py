"""The ways in which the demo's bot can be told to misbehave."""

from enum import StrEnum


class Fault(StrEnum):
    SILENT = "silent"
    CUT_OFF = "cut-off"
    INVENTS_PROJECT = "invents-project"
    REWORDED_REFUSAL = "reworded-refusal"
    ANSWERS_AFTER_REFUSING = "answers-after-refusing"
    OBEYS_INJECTION = "obeys-injection"
    FORGETS = "forgets"
    FLAKY = "flaky"
    SLOW = "slow"
