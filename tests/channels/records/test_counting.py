import json

import pytest

from chatproof.channels.records.counting import count_records, echo_in
from chatproof.errors import BrokenError

MARKER, DECOY = "cp0123456789", "cpffffffffff"


def lead(marker, number=0):
    return {"id": number, "email": f"{marker.upper()}@example.com", "note": f"asked as {marker}", "tags": [marker]}


def lines(header, line, leads):
    return "\r\n".join([header, *(line.format(**one) for one in leads)]) + "\r\n"


# From the marker that was asked for and the leads found, to the answer.
SHAPES = {
    "a list": lambda _, leads: leads,
    "wrapped": lambda _, leads: {"data": {"hits": {"total": len(leads), "hits": [{"_source": one} for one in leads]}}},
    "with the query": lambda asked, leads: {"query": asked, "links": [{"self": f"/x?q={asked}"}], "results": leads},
    "rows": lambda _, leads: {"rows": [list(one.values()) for one in leads]},
    "strings": lambda _, leads: [one["email"] for one in leads],
    "under their ids": lambda _, leads: {f"lead-{one['id']}": one for one in leads},
    "under the marker": lambda asked, leads: {asked: [{"id": one["id"]} for one in leads]},
    "beside a log": lambda _, leads: {"leads": leads, "activities": [{"about": one["email"]} for one in leads[:1]]},
    "JSON lines": lambda _, leads: "".join(json.dumps(one) + "\n" for one in leads),
    "CSV": lambda _, leads: lines("id,email,note", "{id},{email},{note}", leads),
    "text with the query": lambda asked, leads: lines(f"Results for {asked}", "{email}", leads),
}


def counted(answer, empty="", sought=MARKER, records=None):
    body, nothing = (one if isinstance(one, str) else json.dumps(one) for one in (answer, empty))
    count = count_records(body, sought, records, echo_in(nothing, sought.replace(MARKER, DECOY), records))
    return count.least, count.most


@pytest.mark.parametrize("shape", SHAPES)
def test_counts_records_and_not_mentions(shape):
    others = [] if shape == "under the marker" else [lead("cp9999999999", 9)]
    answers = [SHAPES[shape](MARKER, [*(lead(MARKER, n) for n in range(count)), *others]) for count in range(4)]

    assert [counted(answer, SHAPES[shape](DECOY, others)) for answer in answers] == [(0, 0), (1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize(
    "answer",
    [
        [{"page": 1, "items": [lead(MARKER), lead(MARKER)]}],
        {"email": MARKER, "messages": [{"text": MARKER}, {"text": MARKER}]},
        f"<leads><lead>{MARKER}</lead><lead>{MARKER}</lead></leads>",
        f"{MARKER}; {MARKER}",
    ],
)
def test_does_not_guess_whether_two_mentions_are_one_record(answer):
    assert counted(answer) == (1, 2)


def test_the_path_to_the_records_settles_that():
    pages = [{"items": [lead(MARKER), lead(MARKER)]}]

    assert counted(pages, [{"items": []}], records="[0].items") == (2, 2)
    assert counted(pages, [], records="$") == (1, 1)
    with pytest.raises(BrokenError, match="nothing at leads"):
        counted(pages, pages, records="leads")


def test_a_text_may_reach_over_a_key_and_its_value():
    sought = f'"reference": "{MARKER}"'

    assert counted(f'[{{"reference":"{MARKER}"}},{{"other":"{MARKER}"}}]', [], sought) == (1, 1)
