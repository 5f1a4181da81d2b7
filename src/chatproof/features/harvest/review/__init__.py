"""Add probes to the user's file and keep all else in it. Begin at `review_file`, which edits JSON itself."""
