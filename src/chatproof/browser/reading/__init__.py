"""Decide which text on the screen is the reply. Begin with read() in reply_text.py.

watcher.py fetches a snapshot of the page. Its lines are looked up in what the server sent (matching.py), and judged by
their style where that cannot be read (style_filter.py).
"""
