"""Finds the JSON in a reply (json_in_text.py), holds it against a schema (mismatches.py), and lints schemas."""
