"""What a harvest writes: the probe file for review, the record beside it, and the summary."""
