"""`chatproof save` turns recorded visits into probes of fixed turns, which replay with no language model.

- command: the options.
- run: which visits of a run are saved, and what is printed.
- fixed_turns: one visit as a probe.
"""
