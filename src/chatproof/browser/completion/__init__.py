"""Decide when a reply has ended, and how."""
