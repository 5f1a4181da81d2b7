"""Probes that take a whole visit pass on real widgets, given nothing but a URL."""

from pathlib import Path

import pytest

from tests.compat.common import visit
from tests.compat.server import serve
from tests.support.suite import PROBE_TEST

RECEIPT = "One lamp for 40 euros"
READ = visit.about_file("receipt.txt", RECEIPT.encode())
BOOKED = visit.booked("A-1042", "White")
FACTS = {"order number": "A-1042", "colour": "White"}
# Each probe's turns, and what its last reply must be word for word.
VISITS = {
    "file": ([{"upload": "receipt.txt"}], READ),
    "file-and-question": ([{"upload": "receipt.txt", "question": "What does it say?"}], READ),
    "asked-for-a-file": ([{"question": "I have a receipt"}, {"upload": "receipt.txt"}], READ),
    "person": ([{"question": "I want to talk to a person"}, {"wait_s": 30}], visit.TAKEN_OVER),
    "knows": ([{"question": "I want to return a lamp", "knows": FACTS}], BOOKED),
    "knows-in-a-form": ([{"question": "Give me the form", "knows": FACTS}], BOOKED),
    "form": ([{"question": "Give me the form"}, {"fill": FACTS | {"Bought on": "2026-12-01", "box": "yes"}}], BOOKED),
}
PLAYED = {
    "chainlit": ["file", "file-and-question", "asked-for-a-file", "person", "knows"],
    "botframework-webchat": ["file", "file-and-question", "person", "knows", "knows-in-a-form", "form"],
    "deep-chat": ["file", "file-and-question"],
}


@pytest.mark.parametrize("widget", PLAYED)
def test_every_visit_ends_in_the_right_reply(widget, folder):
    visits = {name: VISITS[name] for name in PLAYED[widget]}
    folder.write("e2e/test_probes.py", PROBE_TEST)
    folder.write("probes/receipt.txt", RECEIPT)
    folder.probes(
        *(
            {"id": name, "turns": [*first, last | {"must_have": text}]}
            for name, ([*first, last], text) in visits.items()
        )
    )

    with serve(Path(__file__).parent / "widgets" / widget) as (url, _):
        folder.configure(use={"baseURL": f"{url}/?visit", "trace": "off"}, workers=3)
        run = folder.chatproof("run")

    assert run.status == 0, run.output
    read = {name: result["attempts"][0]["turns"][-1]["reply"]["text"] for name, result in folder.results().items()}
    assert read == {name: text for name, (_, text) in visits.items()}
