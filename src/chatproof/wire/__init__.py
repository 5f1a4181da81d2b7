"""Turn what a bot's server sends into events, and those into its text, reasoning, end, error and stop reason."""
