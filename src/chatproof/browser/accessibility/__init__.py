"""Test the widget itself: whether all visitors can use it. plugin/accessibility.py makes a fixture of these.

axe.py            run axe-core on the widget alone
keyboard.py       open, use and close it with keys; focus.py moves the focus
announcements.py  listen for what a screen reader would be told
phone.py          look for the input and the reply on a small screen
parts.py          what all four share; the scripts in this folder describe the page, and Python decides
"""
