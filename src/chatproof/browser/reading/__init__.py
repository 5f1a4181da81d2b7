"""Decide which text on the screen is the reply."""
