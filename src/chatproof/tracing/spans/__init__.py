"""Take in the backend's OpenTelemetry spans, and tell which belong to a turn."""
