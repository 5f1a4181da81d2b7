"""Tells whether the bot refused, and did nothing else. verdict.py decides, from the scores that each clause gets."""
