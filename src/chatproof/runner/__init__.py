"""Play probes over a channel, many at once."""
