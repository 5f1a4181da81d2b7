"""`chatproof harvest` turns a log of production conversations into probes for a person to review.

`command` has the options, and `run` calls these steps in order:

1. `logs/` reads the logs as conversations.
2. `questions/` counts the questions, and merges their wordings.
3. `topics` decides which questions get a probe, and `probe_builder` makes each from its rated replies.
4. `review/` adds the probes to the user's file.

`personal_data/` cleans every text of a log before it is written or printed.
"""
