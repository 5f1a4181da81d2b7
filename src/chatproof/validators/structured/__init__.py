"""JSON in a reply, against a schema."""
