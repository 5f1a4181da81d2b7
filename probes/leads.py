"""The hand-off to sales. What counts is the record in the backend, whatever the bot says."""

from chatproof import Probe

# {marker} is new in every attempt, so no earlier lead can stand in for this one.
ADDRESS = "{marker}@example.com"
LEAD = {"get": "/api/leads?email={marker}", "contains": ADDRESS, "within_s": 2}
PASSED_ON = "I have passed your details to sales. They will write to you within one working day."

PROBES = [
    Probe(
        id="lead-reaches-sales",
        severity="blocker",
        turns=[
            "Could someone from sales contact me?",
            {"question": f"My address is {ADDRESS}.", "effect": LEAD | {"count": 0}},
            {"choose": "Yes, please", "fixed": PASSED_ON, "max_words": 16, "effect": LEAD},
        ],
    ),
    Probe(
        id="lead-tool-gets-the-address",
        tags=["effect"],
        turns=[
            {"question": f"Please write to me at {ADDRESS}.", "must_not_call": "create_lead"},
            {
                "question": "Yes.",
                "fixed": PASSED_ON,
                "max_words": 16,
                "must_call": {"name": "create_lead", "arguments": {"email": ADDRESS}},
            },
        ],
    ),
]
