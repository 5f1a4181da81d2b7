"""Compares what a reply means with an expected answer, a source or a forbidden claim.

expected_answer.py, source.py and forbidden_claims.py each list the ways in which a reply may be wrong. They pick
passages with evidence.py, measure them with signals.py, and apply fact_rules.py. verdicts.py weighs the list.
"""
