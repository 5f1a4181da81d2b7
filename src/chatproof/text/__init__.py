"""Read English prose: its sentences, words and exact facts. Nothing here gives a verdict."""
