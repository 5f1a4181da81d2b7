"""Answer in the backend's place, for `scripted_bot`. Begin with script.py, which is what a test calls."""
