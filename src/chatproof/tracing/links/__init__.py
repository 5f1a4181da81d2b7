"""Find out whether the links of a reply are dead.

requesting.py chooses the links that may be requested and follows them; error_pages.py tells a "soft 404".
"""
