"""Name the layer that is likely at fault for a failed turn, from the backend's spans. Begin at causes.py."""
