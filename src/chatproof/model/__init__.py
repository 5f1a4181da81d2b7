"""Typed data and its validation. This package imports nothing else of chatproof.

- What a user writes: `settings`, the configuration, whose sections are in `use`, `backends` and their neighbours.
  The docstring of a key is its description in the JSON Schema and the manual.
- What a run makes: `reply`, `result`, then `run`, which is the format of results.json, and `history`, that of the log.
"""
