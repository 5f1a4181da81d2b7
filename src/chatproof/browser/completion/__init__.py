"""Decide when a reply has ended, and how. Begin with rules.py.

turn.py polls the page. For each snapshot, observer.py makes an Observation, with the findings of faults.py, and the
rules then say whether to wait or with which outcome to end.
"""
