"""Turn production conversations into probes for review."""
