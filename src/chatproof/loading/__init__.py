"""Configuration and probe files in, with errors that name the place."""
