"""Record spans, with their content, by OpenTelemetry's conventions for generative AI."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from opentelemetry import propagate, trace

_tracer = trace.get_tracer("chatproof.demo")
# An attribute's name has underscores too, so the dots are spelt out here.
_ATTRIBUTES = {
    name.replace(".", "_"): f"gen_ai.{name}"
    for name in [
        *("agent.name", "data_source.id", "retrieval.query.text", "retrieval.documents", "provider.name"),
        *("request.model", "request.max_tokens", "response.finish_reasons", "input.messages", "output.messages"),
        *("tool.definitions", "tool.name", "tool.call.id", "tool.call.arguments", "tool.call.result"),
    ]
} | {"error_type": "error.type"}


@contextmanager
def exporting() -> Iterator[None]:
    """Exports the block's spans, but only if the environment names an endpoint."""
    if not {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"} & os.environ.keys():
        yield
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=Resource.create({"service.name": "quillmoor-assistant"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
    try:
        yield
    finally:
        provider.shutdown()


@contextmanager
def operation(
    name: str, subject: str = "", headers: Mapping[str, Any] | None = None, **attributes: Any
) -> Iterator[Callable[..., None]]:
    """Opens a span, and yields a function that adds attributes. `headers` may have the caller's traceparent."""
    traceparent = (headers or {}).get("traceparent")
    caller = propagate.extract({"traceparent": traceparent}) if isinstance(traceparent, str) else None
    with _tracer.start_as_current_span(f"{name} {subject}".strip(), caller) as span:

        def note(**more: Any) -> None:
            for key, value in more.items() if span.is_recording() else []:
                span.set_attribute(_ATTRIBUTES[key], json.dumps(value) if isinstance(value, list | dict) else value)
            if "error_type" in more:
                span.set_status(trace.StatusCode.ERROR, more.get("tool_call_result"))

        span.set_attribute("gen_ai.operation.name", name)
        note(**attributes)
        yield note
