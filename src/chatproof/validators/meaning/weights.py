"""The fitted numbers: two logistic regressions, as `benchmarks/fit_weights.py` prints them."""

EXPECTED_ANSWER = {
    "base": 0.63,
    "entails": 0.23,
    "is_entailed": 0.07,
    "contradicts": -0.19,
    "leaves_out": -1.08,
    "same_yes_or_no": 1.16,
    "both_negative": 0.88,
    "has_terms": 0.75,
    "anchored": 1.16,
}
SOURCE = {
    "base": 1.45,
    "entails": 0.35,
    "contradicts": -0.09,
    "is_plain": -1.02,
    "new_words": -1.95,
    "of_itself": -0.75,
    "length": -0.77,
}
