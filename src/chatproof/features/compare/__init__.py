"""`chatproof compare` tells, from two runs, what regressed and what is only noise.

Read in this order:

- command, choosing_runs: the options, and which two runs are meant.
- comparing: from two runs to a `Comparison`, which data defines. It uses the next three.
- matching: which result of the old run belongs to which of the new.
- significance: whether pass rates or reply times changed by more than chance.
- reply_changes: new violations, reworded sentences, and the replies to show.
- report: what is printed.
"""
