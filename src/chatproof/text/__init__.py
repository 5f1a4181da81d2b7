"""Take text apart, with no knowledge of checks or channels.

From the bottom up: folding.py and tokens.py make text comparable, sentences.py and statements.py cut it up, facts.py
finds amounts and dates, and term_search.py finds a term in any form. visible/ reads Markdown and HTML, and data/ has
the word lists. The graders were fitted on what these functions return, so measure them after any change.
"""
