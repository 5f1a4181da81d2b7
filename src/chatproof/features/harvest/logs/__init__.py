"""Read logs of production conversations, without holding them in memory.

Begin at `conversations`. It takes a file's `records`, finds their `columns` and reads them as `messages`.
"""
