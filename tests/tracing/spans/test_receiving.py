"""Spans get in, from the real SDK and from files."""

import gzip
import json
import socket

import pytest
import urllib3
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.trace import StatusCode

from chatproof.errors import BrokenError
from chatproof.model.trace import TraceSettings
from chatproof.redaction.secrets import Secrets
from chatproof.tracing.spans import store as storing
from chatproof.tracing.spans.genai import trace_of
from chatproof.tracing.spans.receiver import receiving
from chatproof.tracing.spans.store import ExportFile, SpanStore
from chatproof.tracing.spans.waiting import note_secrets_in
from tests.support.spans import TRACE, model, parsed, request, retrieval, span, tool, trace


def post(url, body, kind="application/json", **headers):
    return urllib3.request("POST", url, body=body, headers={"Content-Type": kind} | headers, retries=False).status


def tools_in(store):
    store.refresh()
    return [call.tool for call in trace_of(store.trace(TRACE)).tool_calls]


def line(name):
    return json.dumps(request(tool(name))) + "\n"


@pytest.mark.parametrize("compression", [Compression.NoCompression, Compression.Gzip])
@pytest.mark.parametrize("is_spooled", [False, True])
def test_the_python_sdk_exports_protobuf(tmp_path, compression, is_spooled):
    spool = tmp_path / "spans.jsonl" if is_spooled else None
    store = ExportFile(spool, "", is_live=True) if spool else SpanStore()
    with receiving(TraceSettings().host, 0, store, spool) as endpoint:
        provider = TracerProvider(shutdown_on_exit=False)
        provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(endpoint, compression=compression)))
        tracer = provider.get_tracer("test")
        with tracer.start_as_current_span("one", attributes={"gen_ai.operation.name": "chat"}) as outer:
            outer.set_attribute("gen_ai.response.finish_reasons", ["max_tokens"])
            with tracer.start_as_current_span("tools/call café", attributes={"mcp.method.name": "tools/call"}) as inner:
                inner.set_status(StatusCode.ERROR, "down")
    store.refresh()

    seen = trace_of(store.trace(f"{outer.get_span_context().trace_id:032x}"))
    assert endpoint.startswith("http://127.0.0.1:")
    assert [(call.tool, call.error) for call in seen.tool_calls] == [("café", "down")]
    assert seen.model_calls[0].cut_short_by == "max_tokens"


def test_json_in_chunks_and_twice_counts_once():
    body, store = gzip.compress(line("a").replace(TRACE, TRACE.upper()).encode()), SpanStore()

    with receiving("127.0.0.1", 0, store) as url:
        statuses = [post(url, iter([body[:9], body[9:]]), **{"Content-Encoding": "gzip"}) for _ in range(2)]
        statuses.append(post(url.replace("traces", "metrics"), b"\xff", "application/x-protobuf"))

    assert (statuses, tools_in(store), store.loss_since(1)) == ([200] * 3, ["a"], "")


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (b"\xff\xff", "application/x-protobuf"),
        (b"{", "application/json"),
        (b"[" * 100_000, "application/json"),
        (b'{"name": "a span"}', "application/json"),
        (json.dumps(request({"traceId": 7})).encode(), "application/json"),
    ],
    ids=range(5),
)
def test_a_batch_that_is_refused_is_known_to_be_missing(body, kind):
    with receiving("127.0.0.1", 0, store := SpanStore()) as url:
        assert post(url, body, kind) == 400

    assert "a batch of spans was refused" in store.loss_since(1)


def test_a_web_page_cannot_post_spans():
    with receiving("127.0.0.1", 0, store := SpanStore()) as url:
        assert (post(url, line("a"), "text/plain"), store.count) == (415, 0)


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BrokenError, match=r"chat\.traces: .* in use"):
        receiving("127.0.0.1", taken.getsockname()[1], SpanStore()).__enter__()


def test_a_file_is_followed_from_its_end_and_through_a_rotation(tmp_path):
    path, half = tmp_path / "spans.jsonl", line("b")
    path.write_text(line("yesterday"))
    store, seen = ExportFile(path, "", is_live=True), []

    for mode, text in [("a", line("a") + half[:50]), ("a", half[50:]), ("w", line("c") * 9)]:
        with path.open(mode) as file:
            file.write(text)
        seen.append(tools_in(store))

    assert seen == [["a"], ["a", "b"], ["a", "b", "c"]]
    assert "rotated" in store.loss_since(1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["{0}\r\n\r\n{1}", "[{0},\n{1}]"])
def test_a_file_as_people_save_it(tmp_path, encoding, form):
    values = (json.dumps(request(tool(name)), indent=2, ensure_ascii=False) for name in ("é", "b"))
    (path := tmp_path / "spans.json").write_text(form.format(*values), encoding=encoding)

    assert (tools_in(store := ExportFile(path, "", is_live=False)), store.loss_since(1)) == (["é", "b"], "")


def test_a_damaged_line_is_known_to_be_missing(tmp_path):
    (path := tmp_path / "spans.json").write_text(line("a")[:60] + "\n" + line("b"))

    assert tools_in(store := ExportFile(path, "", is_live=False)) == ["b"]
    assert "a line is no JSON" in store.loss_since(1)


def test_the_oldest_traces_go_when_it_is_full(monkeypatch):
    monkeypatch.setattr(storing, "_MOST_KEPT", 1500)
    (store := SpanStore()).add(parsed(*(model(trace=digit * 32) for digit in "123")))

    assert [len(store.trace(digit * 32)) for digit in "123"] == [0, 1, 1]


def test_a_trace_that_is_still_needed_stays_when_it_is_full(monkeypatch):
    monkeypatch.setattr(storing, "_MOST_KEPT", 1500)
    (store := SpanStore()).keep(["1" * 32])
    store.add(parsed(*(model(trace=digit * 32) for digit in "123")))

    assert [len(store.trace(digit * 32)) for digit in "123"] == [1, 0, 1]


def test_structured_values_are_read_like_json_strings():
    one = span("retrieval")
    document = {"kvlistValue": {"values": [{"key": "id", "value": {"intValue": "7"}}]}}
    one["attributes"].append({"key": "gen_ai.retrieval.documents", "value": {"arrayValue": {"values": [document]}}})

    assert list(map(str, trace(one).documents)) == ["7"]


def test_a_documents_text_is_not_stored_as_its_name():
    seen = trace(retrieval("faq-7", "Shoes may be returned within thirty days, if they have not been worn."))

    assert seen.model_dump()["retrievals"][0]["documents"] == [{"names": ["faq-7"]}, {"names": []}]


def test_credentials_in_arguments_and_errors_are_secrets_and_ids_are_not():
    arguments = {"issue_key": "PROJ-1234", "password": "Hunter2-xyz", "headers": [{"value": "Bearer sk9Xa81bbq0Zz"}]}
    seen = trace(tool("a", arguments=arguments, error="401 for url 'https://crm.test/v1?api_key=sk9Zq77aab1'"))

    note_secrets_in(seen, secrets := Secrets())

    assert secrets.redact("PROJ-1234 Hunter2-xyz sk9Xa81bbq0Zz sk9Zq77aab1") == "PROJ-1234" + " [redacted]" * 3


def test_a_clients_and_a_servers_span_are_one_call():
    outer = tool("crm__create_lead", arguments={"email": "a"})
    client = span(name="MCP send tools/call create_lead", method="tools/call", parent=outer)
    server = tool("create_lead", parent=client, error="tool_error")

    calls = trace(server, client, outer, tool("search", parent=outer, at=(3, 4))).tool_calls

    assert [call.model_dump() for call in calls] == [
        {"tool": "create_lead", "aliases": ["crm__create_lead"], "arguments": {"email": "a"}, "error": "tool_error"},
        {"tool": "search", "aliases": [], "arguments": None, "error": None},
    ]
