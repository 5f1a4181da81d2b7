"""The fitted numbers: two logistic regressions, as `benchmarks/fit_weights.py` prints them."""

EXPECTED_ANSWER = {
    "base": 0.52,
    "entails": 0.21,
    "is_entailed": 0.08,
    "contradicts": -0.19,
    "leaves_out": -1.17,
    "same_yes_or_no": 1.25,
    "both_negative": 0.79,
    "has_terms": 0.79,
    "anchored": 1.45,
}
SOURCE = {
    "base": 1.53,
    "entails": 0.33,
    "contradicts": -0.07,
    "is_plain": -1.34,
    "new_words": -1.97,
    "of_itself": -0.83,
    "length": -0.56,
}
