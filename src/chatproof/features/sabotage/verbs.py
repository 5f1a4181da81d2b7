"""Enough English verbs to find the main one of most sentences that a bot writes."""

from chatproof.text.inflections import bases

VERBS = frozenset(
    """accept add allow answer appear apply arrive ask become begin believe belong book bring build buy call cancel
    carry cause change charge check choose click close collect come confirm connect contact contain continue cost count
    cover create cut deliver depart depend design develop die direct download drop earn email employ end enter expect
    expire fall feature fill find finish fit focus follow get give go grow handle happen have help hold host include
    increase install integrate involve join keep know last lead leave let like live look lose love lower maintain make
    manage mean meet mention move need occur offer open operate order own pass pay pick plan play prefer produce
    provide publish put qualify range reach receive recommend reduce refer refund release remain renew replace reply
    require reset respond retain return rise run save say see select sell send serve set ship show sign sing sit speak
    specialise specialize stand start stay stock stop store submit suggest supply support take teach tell think travel
    try turn update use vary visit wait want weigh win work write""".split()  # noqa: SIM905
)
# Never nouns, so a sentence that opens with one is an instruction.
ORDERS = frozenset(
    "add allow ask bring choose enter expect follow include select send submit tell write".split()  # noqa: SIM905
)
_PARTICIPLES = frozenset(
    "been beaten done got gone made had set put sent paid built kept held sold won found left run".split()  # noqa: SIM905
)


def base_of(word: str) -> str | None:
    """None unless it is a form of one of the verbs that can stand alone, as "takes" and "took" can."""
    if word.endswith("ing") and word not in VERBS:
        return None
    if word in VERBS:
        return word
    if word.endswith(("en", "wn", "gone")):
        return None
    return min(bases(word) & VERBS, default=None)


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or word.endswith("ed") or (word.endswith(("en", "wn")) and len(bases(word)) > 1)
