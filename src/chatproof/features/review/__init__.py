"""`chatproof review` takes the team's decisions about the replies of the last run, and keeps them in reviews.yaml.

- command: the options.
- run: the steps, with or without prompts.
- replies: which replies of a run can be decided, and which wait for that.
- review_file: adds a decision to the file.
- agreement: how often the grader agreed with the team.

The core reads the file (loading/reviews.py) and applies it (validators/checks/review.py).
"""
