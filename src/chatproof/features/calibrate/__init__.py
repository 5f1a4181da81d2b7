"""`chatproof calibrate` asks a question many times, shows what the bot holds fixed, and proposes a probe.

Read in this order:

- command, run: the options, and asking the bot.
- proposal: from the samples of a probe to the proposed probe and a `Calibration`, which data defines.
- turn: which replies to one turn to learn from, and its checks. It uses the next three.
- contradictions: where one sample says what another denies.
- sentences, terms: the drafts of `fixed` and `expected_answer`, and of `must_have`.
- output: the printed report and the proposal's file.
"""
