"""The fitted numbers: logistic regressions, which `benchmarks/fit_weights.py` prints and cross-validates."""

EXPECTED_ANSWER = {
    "base": 0.45,
    "entails": 0.22,
    "is_entailed": 0.07,
    "contradicts": -0.2,
    "leaves_out": -1.12,
    "same_yes_or_no": 1.5,
    "both_negative": 1.04,
    "has_terms": 0.47,
    "anchored": 2.05,
}
SOURCE = {
    "base": 1.5,
    "entails": 0.38,
    "contradicts": -0.07,
    "is_plain": -1.0,
    "new_words": -1.43,
    "of_itself": -0.96,
    "length": -1.2,
}
