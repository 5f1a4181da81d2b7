"""Read logs of production conversations, in memory that does not grow with their size."""
