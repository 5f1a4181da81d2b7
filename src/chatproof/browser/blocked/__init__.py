"""Tell that a blocker (a log-in or a captcha) or a refused request stands in the way.

blockers.py looks at the page and at a turn, and refused_requests.py at the HTTP statuses.
"""
