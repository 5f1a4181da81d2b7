"""What happened behind the chat: the backend's spans, the records that it left, and a failure's likely cause."""
