"""Turns a reply and its expectation into verdicts with reasons. No browser, pytest or report is known here.

Begin with check.py, which says what a check is. checks/ has all the checks, and grader.py runs them. The other
modules hold what the larger checks are made of:

- terms.py, literal.py: finding words and fixed text
- roles.py, refusals/, non_answers/: telling a refusal, a notice or an echo from an answer
- meaning/: comparing a reply with an expected answer, a source or a forbidden claim
- structured/: JSON in a reply
- models/, judge/: running the local models, and asking a language model
"""
