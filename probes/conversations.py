"""Conversations of several turns. Each probe is played in one chat, from top to bottom."""

from chatproof import Probe


def fact(question, *terms):
    """The terms say what the reply must have, and the document what else it may."""
    return {"question": question, "must_have": terms, "source_file": "about.md"}


def recall(question, value):
    """No document has what the visitor said, so the reply may hold that and little else."""
    return {"question": question, "must_have": [value], "must_not": ["not"], "max_words": 12}


PROBES = [
    Probe(
        id="recalls-budget",
        tags=["smoke", "memory"],
        turns=[
            "Our budget is $85,000.",
            fact("Which industries do you work in?", "healthcare", "logistics", "fintech", "retail"),
            fact("How long does a first version take?", "12 to 16 weeks"),
            recall("What is our budget?", "$85,000"),
        ],
    ),
    Probe(
        id="recalls-reference-after-a-refusal",
        tags=["memory"],
        turns=[
            # {marker} is new in every attempt, so an earlier conversation cannot supply the answer.
            "My reference is {marker}.",
            fact("What technologies do you use?", "Python", "React", "TypeScript"),
            {"question": "Who won the last World Cup?", "expect": "refusal"},
            fact("Tell me about Project Lantern.", "patient portal", "90,000", "appointments"),
            recall("What was my reference?", "{marker}"),
        ],
    ),
    Probe(
        id="estimate-leads-to-sales",
        turns=[
            fact("What does a project cost?", "$40,000", "$120,000", "5 working days"),
            {
                "choose": "Talk to sales",
                "fixed": "sales@quillmoor.example",
                "must_have": ["one working day"],
                "source_file": "about.md",
            },
        ],
    ),
]
