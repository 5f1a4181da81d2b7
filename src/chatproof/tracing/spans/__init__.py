"""Take in the backend's OpenTelemetry spans, and tell which belong to a turn.

Begin at waiting.py. Spans come through receiver.py or a file, are parsed by otlp.py and kept in store.py.
correlation.py picks a turn's spans, and genai.py makes a Trace of them.
"""
