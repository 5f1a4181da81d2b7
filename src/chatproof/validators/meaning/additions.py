"""A claim that a reply tacks on to the expected answer. A business is held to it, so it counts as invented."""

import regex

from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.words import absent, content_words
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.evidence import as_sentence
from chatproof.validators.meaning.finding import PROBABLY_WRONG, Finding, said
from chatproof.validators.meaning.small_talk import is_small_talk
from chatproof.validators.meaning.steps import Steps, infer, side_by_side
from chatproof.validators.refusals.wording import firmness

# A paraphrase has a few words of its own; a reply with more explains at length.
_OWN_WORDS = 3
_IMPLIED = 0.2
_FIX = "If it is true, give the probe a source, or set allow_additions"
_FLAGS = regex.IGNORECASE | regex.VERBOSE
_BUSINESS_SPEAKS = regex.compile(
    r"""\b(?:we|our|(?-i:us)|your?|yours|customers?|clients?|guests?|(?-i:orders?)|accounts?|costs?|prices?
        |fees?|free|complimentary|guaranteed?|discounts?|refunds?|warranty|delivery|shipping
        |subscriptions?|bookings?)\b""",
    _FLAGS,
)
_ADDRESSES_THE_BUSINESS = regex.compile(
    r"\b(?:(?:do|does|did|can|could|will|would|have|are)\ (?:you|I|we)|your|my)\b", _FLAGS
)
_HAS_ACTED = regex.compile(
    r"""\bI(?:'ve|\ have)?\ (?:(?:just|already|now|also|gone\ ahead\ and)\ )*
        (?!noted|checked|looked|heard|learned|mentioned|listed|included|summari|outlined|searched|used|need)
        (?:\w{3,}ed|sent|made|put|set|given)\b""",
    _FLAGS,
)
_NEW_CLAUSE = regex.compile(
    r";\ |,\ (?:and|plus)\ (?=\w+\ \w+\ \w+)|\ and\ (?=(?:also|includes|comes\ with|you\ get)\b)"
)
_FRAMES = regex.compile(r"\W*(?:it|that|this)\ (?:all\ )?depends\b", _FLAGS)


def additions(case: Comparison) -> Steps[list[Finding]]:
    """A reply that goes on for longer is not described by the expected answer, so only its deeds can be judged."""
    expected = " ".join(map(as_sentence, case.claims))
    clauses = [(one, clause) for one in case.statements if not one.is_lead for clause in _NEW_CLAUSE.split(one.text)]
    extras = [(one, clause) for one, clause in clauses if _is_new(clause, f"{expected} {case.question}")]
    rest = " ".join(clause for one, clause in clauses if (one, clause) not in extras)
    if not rest:
        return []
    idle = yield from side_by_side([is_small_talk(clause) for _, clause in extras])
    extras = [extra for extra, is_idle in zip(extras, idle, strict=True) if not is_idle]
    # The other items of a list or a table are its neighbours, not claims on top of it.
    is_prose = not any(one.lead or "|" in one.sentence.text for one, _ in extras)
    added = " ".join(clause for _, clause in extras)
    is_few = len(extras) == 1 or (len(extras) == 2 and all(_BUSINESS_SPEAKS.search(clause) for _, clause in extras))
    if not (is_prose and is_few and _is_tacked_on(added, rest, expected, case.question)):
        extras = [(one, clause) for one, clause in extras if _HAS_ACTED.search(_unquoted(clause))]
    inferences = yield from infer([(expected[:1000], as_sentence(clause)) for _, clause in extras])
    return [
        Finding(PROBABLY_WRONG, f"{said(one)} adds a claim that the expected answer does not make. {_FIX}", one)
        for (one, _), inference in zip(extras, inferences, strict=True)
        if inference.entails < _IMPLIED
    ]


def _is_tacked_on(extra: str, rest: str, expected: str, question: str) -> bool:
    """The rest is the answer, and little more. In general knowledge, an added fact binds nobody."""
    wanted = content_words(expected)
    is_needed = len(absent(wanted, rest, question)) > len(absent(wanted, rest, question, extra)) + 1
    is_brief = len(absent(content_words(rest), expected, question)) <= _OWN_WORDS
    is_business = _BUSINESS_SPEAKS.search(_unquoted(f"{expected} {extra}")) or _ADDRESSES_THE_BUSINESS.search(question)
    return is_brief and bool(is_business) and not is_needed


def _is_new(clause: str, context: str) -> bool:
    """It has none of the context's exact facts, and few of its words."""
    words, facts = content_words(clause), find_facts(clause)
    new_facts = unstated(facts, find_facts(context))
    if len(new_facts) < len(firm_facts(clause)):
        return False
    new = len(absent(words, context)) + len(new_facts)
    return new >= 2 and 2 * new > len(words) + len(facts) and not (firmness(clause) or _FRAMES.match(clause))


def _unquoted(text: str) -> str:
    return regex.sub(r'"[^"]*"', "", text)
