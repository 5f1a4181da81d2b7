"""`chatproof sabotage`: break each passing test's reply on purpose, and list the breaks that it does not notice."""
