"""Whether the bot refused, and did nothing else."""
