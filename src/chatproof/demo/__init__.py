"""A small site to test: a fictional software company, whose bot looks its answers up. It is no language model."""
