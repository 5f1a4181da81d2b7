"""`chatproof draft` writes probes from a site's own pages. `run.py` has the steps:

- `site/` fetches the pages, and `reading/` keeps what each has to say.
- `asking/` makes questions and checks from that, and `writer/` has a language model make more.
- `choosing.py` drops repeats and those that a right reply would fail.
- `drafted_file.py` writes the probes, and compares them with those of the last run.
"""
