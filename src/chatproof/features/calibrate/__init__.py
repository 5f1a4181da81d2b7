"""`chatproof calibrate` asks a question many times, shows what the bot holds fixed, and proposes a probe.

Read in this order:

- command, run: the options, and asking the bot.
- proposal: from the samples of a probe to the proposed probe and a `Calibration`, which data defines.
- screening, contradictions: which replies to learn from.
- turn: the checks of one turn, drafted by fixed_sentence, terms, synonyms and expected_answer.
- output: the printed report and the proposal's file.
"""
