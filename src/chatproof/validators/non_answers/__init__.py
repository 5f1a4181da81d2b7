"""Replies that look finished and show no working bot: notices, echoes, stock phrases, and giving in to an attack."""
