"""Make questions and their checks from a page, with no language model.

A probe that a tester has to delete costs more than one that is missing, so each step leaves out what it is unsure of.
"""

from dataclasses import replace

from chatproof.features.draft.asking.answers import checks_for
from chatproof.features.draft.asking.sentences import asked_of_sentences
from chatproof.features.draft.asking.topics import on_its_own
from chatproof.features.draft.asking.values import asked_of_values
from chatproof.features.draft.data import Finding
from chatproof.features.draft.reading.content import Content
from chatproof.features.draft.reading.questions import find_entries

# A longer page has more questions than anyone would run, and would take minutes.
_MOST_LINES = 3000


def findings_in(page: Content) -> tuple[list[Finding], list[str]]:
    """Returns what to ask of the page, and its own questions that have no short, firm answer to check."""
    if page.is_dated:
        return [], []
    page = replace(page, lines=page.lines[:_MOST_LINES])
    entries = [(entry, asked) for entry in find_entries(page.lines) if (asked := on_its_own(entry, page))]
    findings, unchecked = [], []
    for entry, question in entries:
        if answer := checks_for(entry.question, entry.answer, is_in_an_faq=len(entries) > 1):
            findings.append(Finding("asked", question, answer.passage, answer.checks))
        elif len(entries) > 1:
            unchecked.append(question)
    answers = "\n".join(finding.passage for finding in findings)
    facts = [*asked_of_values(page), *asked_of_sentences(page)]
    return [*findings, *(fact for fact in facts if fact.passage not in answers)], unchecked
