"""Convert Botium's tests. `scripts` reads its files, `conversations` makes the turns and `replies` their checks."""
