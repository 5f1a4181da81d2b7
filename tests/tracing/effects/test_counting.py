import json

import pytest

from chatproof.errors import BrokenError
from chatproof.tracing.effects.counting import ResponseBody, count_records

MARKER = "cp0123456789"


def lead(marker, number=0):
    return {"id": number, "email": f"{marker.upper()}@example.com", "note": f"asked as {marker}", "tags": [marker]}


def lines(header, line, leads):
    return "\r\n".join([header, *(line.format(**one) for one in leads)]) + "\r\n"


# From the marker that was asked for and the leads found, to the answer.
SHAPES = {
    "a list": lambda _, leads: leads,
    "wrapped": lambda _, leads: {"data": {"hits": {"total": len(leads), "hits": [{"_source": one} for one in leads]}}},
    "with the query": lambda query_fields, leads: {
        "query": query_fields,
        "links": [{"self": f"/x?q={query_fields}"}],
        "results": leads,
    },
    "rows": lambda _, leads: {"rows": [list(one.values()) for one in leads]},
    "strings": lambda _, leads: [one["email"] for one in leads],
    "under their ids": lambda _, leads: {f"lead-{one['id']}": one for one in leads},
    "under the marker": lambda query_fields, leads: {query_fields: [{"id": one["id"]} for one in leads]},
    "beside a log": lambda _, leads: {"leads": leads, "activities": [{"about": one["email"]} for one in leads[:1]]},
    "JSON lines": lambda _, leads: "".join(json.dumps(one) + "\n" for one in leads),
    "JSON lines after the query": lambda query_fields, leads: "".join(
        json.dumps(one) + "\n" for one in [{"q": query_fields}, *leads]
    ),
    "JSON in a string": lambda _, leads: {"statusCode": 200, "body": json.dumps(leads)},
    "JSON behind a guard": lambda _, leads: ")]}'\n" + json.dumps(leads),
    "CSV with a transcript": lambda _, leads: lines("id;email;chat", '{id};{email};"Hi\n{note}"', leads),
    "CSV": lambda _, leads: lines("id,email,note", "{id},{email},{note}", leads),
    "text with the query": lambda query_fields, leads: lines(f"Results for {query_fields}", "{email}", leads),
}


def counted(answer, empty="", sought=MARKER, records=None):
    body, nothing = (one if isinstance(one, str) else json.dumps(one) for one in (answer, empty))
    count = count_records(ResponseBody(body), ResponseBody(nothing), sought, records)
    return count.least, count.most


@pytest.mark.parametrize("shape", SHAPES)
def test_counts_records_and_not_mentions(shape):
    others = [] if shape == "under the marker" else [lead("cp9999999999", 9)]
    answers = [SHAPES[shape](MARKER, [*(lead(MARKER, n) for n in range(count)), *others]) for count in range(4)]

    assert [counted(answer, SHAPES[shape](MARKER, others)) for answer in answers] == [(0, 0), (1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize(
    "answer",
    [
        [{"page": 1, "items": [lead(MARKER), lead(MARKER)]}],
        {"email": MARKER, "messages": [{"text": MARKER}, {"text": MARKER}]},
        f"<leads><lead>{MARKER}</lead><lead>{MARKER}</lead></leads>",
        f"{MARKER}; {MARKER}",
        f"- email: {MARKER}\n  name: {MARKER}\n",
        {"buckets": [{"key": MARKER, "doc_count": 2}]},
        {f"{MARKER}@example.com": 2},
        {"log": f"lead {MARKER}\nlead {MARKER}"},
        {"ticket": {"comments": [{"text": MARKER}, {"text": MARKER}]}},
    ],
)
def test_does_not_guess_whether_two_mentions_are_one_record(answer):
    assert counted(answer) == (1, 2)


def test_the_path_to_the_records_settles_that():
    pages = [{"items": [lead(MARKER), lead(MARKER)]}]

    assert counted(pages, [{"items": []}], records="[0].items") == (2, 2)
    assert counted(pages, [], records="$") == (1, 1)
    assert counted({"leads": None}, {"leads": None}, records="leads") == (0, 0)
    with pytest.raises(BrokenError, match="not at leads"):
        counted(pages, [], records="leads")


def test_an_echo_in_the_empty_answer_alone_hides_no_record():
    nothing = f"No leads match {MARKER}\n"

    assert [counted(f"{MARKER}@example.com\n" * count or nothing, nothing) for count in range(3)] == [
        (0, 0),
        (1, 1),
        (1, 2),
    ]


def test_numbered_fields_are_no_ids():
    assert counted({"email1": MARKER, "email2": MARKER}) == (1, 1)


def test_a_text_may_reach_over_a_key_and_its_value():
    sought = f'"reference": "{MARKER}"'

    assert counted(f'[{{"reference":"{MARKER}"}},{{"other":"{MARKER}"}}]', [], sought) == (1, 1)
