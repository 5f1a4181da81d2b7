"""Record spans, with their content, by OpenTelemetry's conventions for generative AI."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from opentelemetry import propagate, trace

_tracer = trace.get_tracer("chatproof.demo")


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
def operation(name: str, subject: str = "", traceparent: object = None) -> Iterator[None]:
    """Runs the block in a span, which belongs to the caller's trace if a traceparent is given."""
    caller = propagate.extract({"traceparent": traceparent}) if isinstance(traceparent, str) else None
    with _tracer.start_as_current_span(f"{name} {subject}".strip(), caller):
        note({"operation.name": name})
        yield


def note(attributes: dict[str, Any]) -> None:
    """Adds attributes to the current span. They are named without their prefix, gen_ai."""
    if (span := trace.get_current_span()).is_recording():
        for name, value in attributes.items():
            span.set_attribute(f"gen_ai.{name}", json.dumps(value) if isinstance(value, list | dict) else value)


def note_tool_error(message: str) -> None:
    trace.get_current_span().set_attribute("error.type", "tool_error")
    trace.get_current_span().set_status(trace.StatusCode.ERROR, message)
