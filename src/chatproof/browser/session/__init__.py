"""Start a browser, and give each conversation a context of its own. Begin with site.py."""
