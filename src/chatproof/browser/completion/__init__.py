"""Decide when a reply has ended, and how. Begin with rules.py.

waiting.py polls the page. For each snapshot, turn.py has observer.py make an Observation, with the findings of
faults.py and misreads.py, and the rules then say whether to wait or with which outcome to end.
"""
