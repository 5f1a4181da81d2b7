"""Reduce a question to the keywords that decide what it asks, with the help of English word lists."""

import re
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from chatproof.features.harvest.questions.follow_ups import without_greeting
from chatproof.text.inflections import bases
from chatproof.text.numbers import find_numbers

# These make no difference to what is asked.
_FILLER_WORDS = """a about also am an and any anyone anything are as at be been being but by can could do does exactly
    for from guys have has had hello here hey hi how i if in into is it its just kindly may me might my of on or our
    please pls plz really shall should so some someone thank thanks than that the their them then there these they this
    those to u ur us we what whats which whether will with would you your yours yourself s m d ll re ve im currently
    actually ok okay able possible way know tell want wanna like need wondering wonder get give offer provide available
    see find show explain look make take go kind sort type list info information details process option help question
    use serve something somebody yet already ever usually normally typically generally approximately roughly basically
    asap urgently love let obtain step procedure instruction very quite"""

# An embedding puts these close to their opposites, so two questions must have the same of them.
_DECISIVE_WORDS = """not without before after during until since up down out off over under above below more less most
    least min minimum max maximum only all again first last next previous new old early late free must past why where
    when who price many long often today tomorrow yesterday tonight morning afternoon evening night weekend weekday
    monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
    october november december hourly daily weekly monthly quarterly yearly north south east west left right small medium
    large men women male female boy girl husband wife son daughter mother father brother sister red blue green yellow
    black white grey brown pink purple orange accept"""

# The first of each group stands for the others.
_SYNONYMS = """not/no/never/cannot/nor/none/unable without/except past/did/was/were price/cost/fee/pricing
    where/located/location/based/situated when/hours must/required/mandatory/compulsory yearly/annual/annually
    ship/deliver/delivery/shipment/postage contact/reach change/update/modify/edit/amend/alter delete/remove/erase
    buy/purchase cancel/cancellation/terminate pay/payment book/reserve/reservation phone/telephone app/application
    human/person/agent/representative/rep/operator speak/talk/chat begin/start fix/repair create/build/develop
    child/kid company/business/firm technology/tech quote/estimate/quotation discount/reduction men/man women/woman
    industry/sector store/shop grey/gray safe/secure parcel/package item/product
    international/internationally/abroad/overseas/worldwide coupon/promo luggage/baggage warranty/guarantee
    allow/permit lose/misplace damaged/broken faulty/defective problem/issue/trouble wrong/incorrect enable/activate
    disable/deactivate refund/reimburse/reimbursement register/registration install/installation choose/select
    photo/picture/image doctor/physician medicine/medication declined/rejected/refused job/vacancy/career
    colleague/coworker/teammate near/nearby/nearest/closest color/colour license/licence center/centre"""

_SHORT_FORMS = """u/you ur/your pls/please plz/please hrs/hours wat/what wht/what wen/when abt/about
    acct/account pw/password pwd/password appt/appointment msg/message addr/address qty/quantity
    wheres/where whens/when hows/how b4/before cud/could shud/should wud/would teh/the"""

_THING = r"(?:(?:an?|my|the|your|this|new) )*"
# In this order, as one may go on from another.
_PHRASES = [
    (re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE), words)
    for pattern, words in {
        r"r(?= (?:u|ur|you|your|the|there)\b)": "are",
        r"(?:ca|wo|do|does|did|is|are|was|were|has|have|could|would|should)n'?t": "not",
        r"i was wondering|(?:no|any) (?:idea|chance)|quick question|(?<=you )work (?:in|with|for)|find out": "",
        r"(?:trying|hoping)(?= to)|still(?= possible| able| available)|keeps(?= \w+ing)|(?<=i )receive(?= my)": "",
        r"(?<=not )received?|(?<=never )received": "got",
        r"(?:your|the) (?:company|business|firm)(?= (?:do|offer|provide|have|work|use|\w+ed)\b|\W*$)": "you",
        r"(?:opening|business|working|operating|store|shop) (?:hours|times)|hours of operation": "opening hours",
        r"how much(?= (?:is|are|do|does|did|was|will|would|for|to|it|an?|the|money)\b|\W*$|.* cost)": "price",
        r"how expensive|(?<=you )charge(?! me| my)": "price",
        r"(?<=shipping )(?:rate|charge)s?|(?<=delivery )(?:rate|charge)s?": "price",
        r"how (?:much time|many days(?= (?:do|wi)\w* .*take)|quickly|fast|soon)": "long",
        r"(?<=(?:very|ping|sing|onse) )times?": "long",
        r"what times?|(?<=check.in )times?|(?<=check.out )times?|(?:what|which) year": "when",
        r"(?<!^i )(?:have|has|got) to|(?<=do i )need(?! to do)(?: to)?": "must",
        r"(?:log|sign)(?:g?ing)?[ -]?(?:in(?:to)?|on)": "login",
        r"(?:log|sign)(?:g?ing)?[ -]?(?:out|off)": "logout",
        r"sign[ -]?up": "register",
        r"set[ -]up": "setup",
        r"check-in|check in(?=\W*$| when)": "checkin",
        rf"(?:open|register(?: for)?|setup|make)(?= {_THING}account)": "create",
        rf"close(?= {_THING}account)": "delete",
        rf"(?:make|schedule|arrange|setup)(?= {_THING}(?:appointment|booking|reservation|meeting))": "book",
        rf"(?:end|stop|quit)(?= {_THING}(?:subscription|membership|contract))": "cancel",
        rf"(?:file|submit|make|lodge|raise)(?= {_THING}(?:claim|complaint))": "submit",
        r"forgot(?= my password.* reset)": "",
        rf"(?:(?:check|track) )?(?:{_THING}status of {_THING}order|{_THING}order status)": "where is my order",
        r"(?:request|ask for)(?= an? (?:refund|demo|quote|callback))": "get",
        r"(?<=you )see(?= my)": "access",
        r"(?<=you )use(?= my)": "utilise",
        r"money back": "refund",
        r"(?:coupon|promo|promotional|discount|voucher) codes?": "coupon",
        r"(?<=support )team|(?<=sales )team|(?<=your )team": "",
        r"(?:real|live|actual|human) (?:person|human|agent|being)": "human",
        r"payment (?:methods?|options?|types?)|(?:form|method)s of payment|ways to pay|how (?:can|do) i pay(?=\W*$)": (
            "accept payment"
        ),
        r"pay (?:with|by|using|via)|(?<=do you )take(?! part)": "accept",
        r"e-?mail(?: address)?": "email",
        r"(?:(?:tele|cell ?)?phone|mobile(?: phone)?|cell) number": "phone",
        r"per month|a month": "monthly",
        r"per year|a year": "yearly",
    }.items()
]

# What fillers alone tell apart: "Is my flight cancelled?" is not "How do I cancel my flight?". The first that fits.
_INTENTS = {
    aim: re.compile(pattern, re.IGNORECASE)
    for aim, pattern in {
        "meaning": r"\bexplain (?!how)|^how do(?:es)? .* work\W*$|^what(?:'s| is| are) (?:an? )?\w+\W*$",
        "state": r"^(?:(?:is|are|has|have|where(?:'s| is)) my|do i have|i (?:got|received))\b|^does .* work\W*$",
        "way": r"\b(?:how|where) (?:(?:do|can|could|would|should) (?:i|we)|to)\b",
        "offer": r"\byou (?:offer|provide|make)\b",
    }.items()
}

_WORD = re.compile(r"(?<![\w.@-])[a-z][a-z4]*(?![\w@-]|\.\w)", re.IGNORECASE)
_TOKEN = re.compile(
    r"\w+(?:(?:[.@]|(?<=\d)[,:](?=\d))\w+)*[+#]*|[$€£¥₹%]|(?<![^\W\d])[-+*/×÷<>=](?= ?\d)|[^\x00-\u02ff\w\s]"
)
_DECORATION = {"So", "Sk", "Po", "Pd", "Pi", "Pf", "Ps", "Pe", "Cf", "Cs"}
_SUBJECTS = ("i", "we", "you")
_DIRECTIONS = ("to", "into", "than", "for", "with")


@dataclass(frozen=True, slots=True)
class Keywords:
    """What a question asks, apart from its wording."""

    decisive: str  # numbers, negation and the like
    words: tuple[str, ...]  # the other words that carry its content, as sorted stems
    names: tuple[str, ...]
    links: tuple[tuple[str, str], ...]  # which way round two things are, as in "PDF to Word"
    intent: str  # one of `_INTENTS`, or empty if it fits any

    def may_match(self, other: "Keywords") -> bool:
        """Tell whether two questions differ in nothing that a model is known to overlook."""
        return (
            self.decisive == other.decisive
            and len({self.intent, other.intent} - {""}) < 2
            and (set(self.words) ^ set(other.words)).isdisjoint([*self.names, *other.names])
            and not any(link[::-1] in other.links and link not in other.links for link in self.links)
        )


class KeywordReader:
    """Reads the keywords of questions, with the suite's own synonyms beside the built-in ones."""

    def __init__(self, synonyms: Mapping[str, Sequence[str]]) -> None:
        self._suite_synonyms = [
            (re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, others))})(?!\w)", re.IGNORECASE), term.replace("\\", ""))
            for term, others in synonyms.items()
        ]

    def read(self, question: str) -> Keywords:
        tokens = _tokens(text := self._rephrased(question))
        # Capitals mark a name only where most words have none.
        has_case = 2 * sum(token[0].isupper() for token in tokens[1:]) <= len(tokens)
        numbers, decisive, words, verbs, names, links = [], set(), set(), [], [], set()
        before = last = direction = ""  # the word before, the last keyword, and a "to" or "from" since then
        for token in tokens:
            word = token.casefold()
            is_name = has_case and bool(before) and token[0].isupper() and word != "i"
            keyword = _keyword(word, is_name=is_name and (token.isupper() or word == "may"))
            if not keyword:
                direction = word if word in (*_DIRECTIONS, "from") else direction
                if word == "me" and before == last and last in verbs:  # "Can you call me?" is not "Can I call you?"
                    decisive.add("me")
            elif not word.isalpha():
                numbers.append(keyword)
            elif keyword in _DECISIVE:
                decisive.add(keyword)
            else:
                words.add(keyword)
                names += [keyword] * is_name
                verbs += [keyword] * (before in _SUBJECTS and not is_name)
            if keyword:
                links |= _links(last, direction, keyword)
                last, direction = keyword, ""
            before = keyword or word
        # As two links that are each other's reverse, "my address" and "your address" stay apart.
        if len(owners := {"my", "your"} & {token.casefold() for token in tokens}) == 1:
            links.add(("my", "your") if "my" in owners else ("your", "my"))
        must_match = " ".join([*numbers, *sorted(decisive)])
        intent = next((intent for intent, pattern in _INTENTS.items() if pattern.search(text)), "")
        return Keywords(sys.intern(must_match), tuple(sorted(words)), tuple(names), tuple(links), intent)

    def for_embedding(self, question: str) -> str:
        """Put one word for all its synonyms, so that the model judges only what is not known already."""
        return re.sub(r"\w+", lambda word: _USUAL_WORD.get(word[0].lower(), word[0]), self._rephrased(question))

    def _rephrased(self, question: str) -> str:
        """Drop the greeting, and put synonyms, short forms, phrases and numbers into one usual form."""
        text = " ".join(question.replace("’", "'").split())
        text = text[-len(rest) :] if (rest := without_greeting(text)) else text
        for pattern, words in self._suite_synonyms:
            text = pattern.sub(words, text)
        text = _WORD.sub(lambda word: _SPELT_OUT.get(word[0].lower(), word[0]), text)
        for pattern, words in _PHRASES:
            text = pattern.sub(words, text)
        for number in reversed(find_numbers(text)):
            if not re.fullmatch(r"[\d.]+", text[slice(*number.span)]):  # Python 3.10 is not 3.1
                text = f"{text[: number.span[0]]}{number.value.normalize():f}{text[number.span[1] :]}"
        return text


def normalized(question: str) -> str:
    """Return a text that is the same for questions that differ only in case, punctuation or a greeting."""
    return " ".join(_tokens(without_greeting(question) or question.casefold()))


def _keyword(word: str, *, is_name: bool) -> str:
    """Return the stem that stands for the word, or nothing for a filler. As a name, "US" is no filler."""
    if word in _WHOLE_WORDS or not word.isalpha():
        return _WHOLE_WORDS.get(word, word)
    if word in _FILLERS or _stem(word) in _FILLERS:
        return word if is_name else ""
    return sys.intern(_USUAL_STEM.get(_stem(word), _stem(word)))


def _links(last: str, direction: str, keyword: str) -> set[tuple[str, str]]:
    """Return the ordered pairs that a word such as "to" or "from" makes of the keyword after it."""
    if direction == "from":
        return {("from", keyword)}
    return {(last, keyword), *[(keyword, "from")] * (direction == "to")} if direction else set()


def _tokens(text: str) -> list[str]:
    """Split a text into words, without punctuation and emoji. The vowels of some scripts are marks, which stay."""
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text))
    return [one for one in tokens if len(one) > 1 or one.isascii() or unicodedata.category(one) not in _DECORATION]


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    shortest = min(bases(word), key=lambda form: (len(form), form))
    return re.sub(r"y$", "i", shortest.removesuffix("e") if len(shortest) > 4 else shortest)


_FILLERS = {*_FILLER_WORDS.split(), *map(_stem, _FILLER_WORDS.split())}
_DECISIVE = set(map(_stem, _DECISIVE_WORDS.split()))
# Not by their stems, as "did" is not "do", nor "hours" an "hour".
_WHOLE_WORDS = {"did": "past", "was": "past", "were": "past", "hours": "when", "based": _stem("where")}
_WHOLE_WORDS |= dict.fromkeys(("founded", "established"), "founded")
_SPELT_OUT = dict(pair.split("/") for pair in _SHORT_FORMS.split())
_GROUPS = [group.split("/") for group in _SYNONYMS.split()]
_USUAL_STEM = {_stem(word): _stem(group[0]) for group in _GROUPS for word in group}
_USUAL_WORD = {word: group[0] for group in _GROUPS for word in group if _stem(group[0]) not in _DECISIVE}
