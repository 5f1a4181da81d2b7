"""Keep visitors' personal data out of all that a harvest writes. Begin at `stand_ins`. In doubt, it replaces."""
