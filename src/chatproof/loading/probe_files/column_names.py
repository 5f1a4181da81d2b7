"""What testers call the columns of their own sheets. To accept another heading, add it to `_NAMES`."""

import re
from functools import lru_cache

from chatproof.loading.spelling import folded, is_note, sounds_like_a_check

BOOKKEEPING = "bookkeeping"
"""The meaning of a column in which people keep track of their testing. It is not read."""
EXPECTED_OR_ACTUAL = "expected or actual"
"""The meaning of a column that is bookkeeping only if another one says what is expected."""

_NAMES = {
    "id": "test id, test case id, case id, tc id, tc, test no, test case no, case no, tc no, test number, "
    "test case number, scenario id, question id",
    "question": "questions, prompt, input, query, utterance, user input, user question, user query, user prompt, "
    "user message, user utterance, user says, test input, test question, test prompt, customer question",
    "phrasings": "phrasing, other phrasings, alternative phrasings, paraphrases, rephrasings, other wordings, "
    "question variants, question variations, alternative questions",
    "expected_answer": "expected, expected result, expected results, expected response, expected reply, "
    "expected output, expected outcome, expected behaviour, expected behavior, expected bot response, "
    "expected chatbot response, correct answer, ideal answer, reference answer",
    "must_have": "must contain, must include, expected keywords, required keywords",
    "must_not": "must not contain, must not include, must not have, forbidden words, forbidden keywords",
    "severity": "priority, prio, test priority",
    "category": "categories, test category, module, feature, area, functional area, component, topic, section",
    "ticket": "tickets, ticket id, ticket no, ticket link, ticket url, jira, jira id, jira key, jira link, "
    "jira ticket, jira issue, bug, bugs, bug id, bug no, bug link, defect, defects, defect id, defect no, "
    "defect link, issue id, issue key, issue link",
    "known_failure": "known failures, known issue, known issues, known bug, known defect, expected failure",
    "known_failure.until": "known until, known issue until, known failure expires",
    "skip": "skipped, skip reason, skip test",
    BOOKKEEPING: "actual, actual result, actual results, actual response, actual reply, actual answer, actual output, "
    "actual outcome, actual behaviour, actual behavior, actual bot response, actual chatbot response, "
    "status, test status, execution status, pass fail, passed, verdict, test result, "
    "tester, tester name, tested by, executed by, created by, reviewed by, reviewer, assignee, assigned to, "
    "date, test date, date tested, tested on, execution date, date executed, executed on, created on, last run, "
    "last updated, s no, sl no, sr no, serial no, title, test title, test name, test case, test case name, "
    "test case title, test case description, scenario, test scenario, summary, objective, test objective, "
    "type, test type, precondition, preconditions, prerequisites, postconditions, steps, test steps, "
    "environment, browser, device, build, version, release, sprint, requirement id, user story, automated, "
    "screenshot, screenshots, evidence, attachments",
    EXPECTED_OR_ACTUAL: "result, results, outcome, output, response, reply, bot response, bot reply, bot answer, "
    "chatbot response, chatbot answer",
}
_MEANINGS = {folded(name): meaning for meaning, names in _NAMES.items() for name in names.split(",")}
_MEANINGS |= {folded(key): key for key in _NAMES if key not in (BOOKKEEPING, EXPECTED_OR_ACTUAL)}
_WITH_A_HINT = re.compile(r"([^()]+)\([^()]*\)\s*")
# A hint in brackets may turn these into another check, as in "Must contain (any)".
_WITHOUT_HINTS = ("expected_answer", "must_have", "must_not")


@lru_cache(maxsize=1024)
def meaning_of(heading: str) -> str | None:
    """Returns the key that a tester's heading stands for, or one of the two meanings above, or None."""
    if len(heading) > 80 or is_note(heading) or heading.lstrip().startswith("__"):  # these are another tool's
        return None
    if meaning := _MEANINGS.get(folded(heading.replace("#", "no"))) or _MEANINGS.get(folded(heading)):
        return meaning
    if hinted := _WITH_A_HINT.fullmatch(heading):  # "Priority (H/M/L)"
        meaning = meaning_of(hinted[1])
        return None if meaning in _WITHOUT_HINTS or sounds_like_a_check(heading) else meaning
    meanings = set(map(meaning_of, heading.split("/"))) if "/" in heading else set()  # "Question / Prompt"
    return meanings.pop() if len(meanings) == 1 else None
