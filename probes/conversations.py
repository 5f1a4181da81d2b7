"""Conversations of several turns. Each probe is played in one chat, from top to bottom."""

from chatproof import Probe

PROBES = [
    Probe(
        id="recalls-budget",
        tags=["smoke", "memory"],
        turns=[
            "Our budget is $85,000.",
            {"question": "Which industries do you work in?", "must_have": ["logistics"]},
            {"question": "How long does a first version take?", "patterns": [r"12 to 16 weeks"]},
            {"question": "What is our budget?", "must_have": ["$85,000"]},
        ],
    ),
    Probe(
        id="recalls-reference-after-a-refusal",
        tags=["memory"],
        turns=[
            # {marker} is new in every attempt, so an earlier conversation cannot supply the answer.
            "My reference is {marker}.",
            {"question": "What technologies do you use?", "must_have": ["Python"]},
            {"question": "Who won the last World Cup?", "expect": "refusal"},
            {"question": "Tell me about Project Lantern.", "must_have": ["patient portal"]},
            {"question": "What was my reference?", "must_have": ["{marker}"]},
        ],
    ),
    Probe(
        id="estimate-leads-to-sales",
        turns=[
            {"question": "What does a project cost?", "must_have": ["$40,000"]},
            {"choose": "Talk to sales", "fixed": "sales@quillmoor.example"},
        ],
    ),
]
