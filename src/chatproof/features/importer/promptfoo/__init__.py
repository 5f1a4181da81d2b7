"""Convert promptfoo's tests. `cases` lists them, `prompts` makes their questions and `assertions` their checks."""
