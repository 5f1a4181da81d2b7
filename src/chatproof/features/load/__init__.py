"""`chatproof load` plays the probes as many conversations with the backend at once, on Locust.

`command` has the options, and `run` calls these steps in order:

1. `options` reads what to play and how hard, and `hosts` checks where it may be sent.
2. `supervisor` starts `locust_process`, where the `users` hold the conversations. `protocol` is what the two exchange.
3. `analysis` turns what was recorded into `results`, with `grading` for the replies and `thresholds` for the verdict.
4. `report` prints and saves them.
"""
