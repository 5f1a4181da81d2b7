"""Tell that a blocker (a log-in or a captcha) or a refused request stands in the way.

on_screen.py looks at the page, refused_requests.py at its HTTP statuses, and during_a_turn.py weighs both.
"""
