"""Look for the records that a conversation has left outside the chat."""
