"""Find out what happened behind the chat.

In spans/ the backend's OpenTelemetry spans are taken in, effects/ looks for the records that a conversation left, and
diagnosis names a failure's likely cause. late_calls.py checks must_not_call again when the run ends.
"""
