"""Read a suite's files, with errors that name the file, the line or cell, and the fix.

Begin with the module for what is loaded: `config`, `probes`, `recorded` or `stored_runs`. A probe file is read so:

1. `files` turns its bytes into text.
2. `parsers` turns the text into a Tree of lists and objects, or a Sheet of cells.
3. `probe_files` finds the probes in that. It has the table of formats, where a new one goes.
4. `validation` brings each value into its type and words the errors. It learns the keys from the models.
"""
