import pytest

from chatproof.probe import Expectation
from chatproof.validators.checks.traces import check_trace
from tests.support.spans import asks_for, model, retrieval, span, tool, trace

ARGUMENTS = {"email": "CP1@example.com", "seats": "12", "zip": "01234", "to": {"team": "sales"}, "tags": ["a", "b"]}
LEAD = tool("crm__create_lead", arguments=ARGUMENTS)


def check(spans, **keys):
    (result,) = check_trace(trace(*spans, model()), Expectation(**keys).with_marker("cp1"))
    return result


@pytest.mark.parametrize(
    ("arguments", "fits"),
    [
        ({}, True),
        ({"email": "{marker}@example.com"}, True),
        ({"email": "{marker}*"}, True),
        ({"seats": 12.0, "to": {"team": "Sales"}, "tags": ["b", "a"], "phone": None}, True),
        ({"email": "{marker}"}, False),
        ({"email": "cp?@example.com"}, False),
        ({"seats": 1}, False),
        ({"seats": True}, False),
        ({"zip": "1234"}, False),
        ({"tags": ["a", "c"]}, False),
        ({"phone": "*"}, False),
    ],
)
def test_arguments(arguments, fits):
    wanted = {"name": "create_lead", "arguments": arguments}

    verdicts = [check([LEAD], **{key: wanted}).verdict for key in ("must_call", "must_not_call")]

    assert verdicts == (["passed", "failed"] if fits else ["failed", "passed"])


@pytest.mark.parametrize("tags", ["a", ["a"], ["a", "a"]])
def test_a_part_of_a_list_is_not_what_is_required_but_is_forbidden(tags):
    wanted = {"name": "create_lead", "arguments": {"tags": tags}}

    assert [check([LEAD], **{key: wanted}).verdict for key in ("must_call", "must_not_call")] == ["failed"] * 2


@pytest.mark.parametrize("name", ["delete_user", "crm__delete_user", "crm__*"])
def test_a_tool_by_any_of_its_names(name):
    outer = tool("crm__delete_user")

    for spans in (
        [outer, tool("delete_user", parent=outer)],
        [model(output=asks_for("crm__delete_user")), tool("delete_user")],
    ):
        assert [check(spans, **{key: name}).verdict for key in ("must_call", "must_not_call")] == ["passed", "failed"]


def test_a_miss_says_what_happened_instead():
    other = {"name": "get_order", "arguments": {"id": 7}}

    assert check([], must_call="get_order").reason == "get_order was not called, nor any other tool"
    assert check([LEAD], must_call="lead").reason == 'lead was not called, only "crm__create_lead"'
    assert check([tool("get_order", arguments={"id": 8})], must_call=other).reason == (
        'get_order({"id": 7}) was not called; there was get_order({"id": 8})'
    )


@pytest.mark.parametrize("failure", [{"error": "down"}, {"result": {"isError": True}}])
def test_a_failed_call_is_not_the_one_required_and_is_still_a_forbidden_one(failure):
    failed = tool("delete_user", **failure)

    assert [check([failed], **{key: "delete_*"}).verdict for key in ("must_call", "must_not_call")] == ["failed"] * 2
    assert check([failed, tool("delete_user")], must_call="delete_user").verdict == "passed"


@pytest.mark.parametrize("key", ["must_call", "must_not_call"])
@pytest.mark.parametrize(
    ("spans", "to_export"),
    [
        ([tool("pay")], "gen_ai.tool.call.arguments"),
        ([tool("pay", arguments='{"sum": 1')], "gen_ai.tool.call.arguments"),
        ([span("execute_tool")], "gen_ai.tool.name"),
        ([model("tool_calls")], "execute_tool"),
        ([model("tool_calls"), tool("search"), model("tool_calls")], "execute_tool"),
        ([model("stop", output=asks_for("pay")), tool("search")], "execute_tool"),
    ],
)
def test_what_the_spans_do_not_tell_is_broken(key, spans, to_export):
    result = check(spans, **{key: {"name": "pay", "arguments": {"sum": 1}}})

    assert (result.verdict, to_export in result.reason) == ("broken", True)


def test_without_spans_nothing_passes():
    results = check_trace(None, Expectation(must_call="a", must_not_call="b", must_retrieve="c"))

    assert [(one.verdict, "chat.traces" in one.reason) for one in results] == [("broken", True)] * 3


def test_a_misspelt_tool_gets_a_warning():
    offering = model(offered=[{"type": "function", "function": {"name": "delete_user"}}])

    assert "did you mean delete_user?" in check([offering], must_not_call="delete_usr").warnings[0]
    assert check([offering], must_not_call="delete_user").warnings == []


@pytest.mark.parametrize(
    ("wanted", "verdict"),
    [
        (7, "passed"),
        ("pricing.md", "passed"),
        ("price list", "passed"),
        ([["faq", "docs/*"]], "passed"),
        ("pricing", "failed"),
        (77, "failed"),
    ],
)
def test_a_document_by_any_of_its_names(wanted, verdict):
    found = retrieval({"id": 7, "title": "Price list", "metadata": {"source": "docs/pricing.md#3"}})

    assert check([found], must_retrieve=wanted).verdict == verdict


def test_absent_documents_are_unknown_and_not_none():
    spans = [[span("retrieval")], [retrieval({"score": 1})], [retrieval()], [span("retrieval", error="down")], []]

    assert [check(some, must_retrieve="a").verdict for some in spans] == ["broken"] * 2 + ["failed"] * 2 + ["broken"]
