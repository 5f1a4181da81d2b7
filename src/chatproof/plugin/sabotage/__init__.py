"""`chatproof sabotage` as a pytest run."""
