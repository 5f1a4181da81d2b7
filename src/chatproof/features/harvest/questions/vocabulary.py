"""The English words that tell whether two questions are the same, and the ways in which visitors mistype them."""

import re
from collections.abc import Iterator

# These make no difference to what is asked.
FILLERS = """a about also am an and any anyone anything are as at be been being but by can could do does exactly for
    from guys have has had hello here hey hi how i if in into is it its just kindly may me might my of on or our please
    pls plz really shall should so some someone thank thanks than that the their them then there these they this those
    to u ur us we what whats which whether will with would you your yours yourself s m d ll re ve im currently actually
    ok okay able possible way know tell want wanna like need wondering wonder get give offer provide available see find
    show explain look make take go kind sort type list info information details process option help question use serve
    something somebody yet already ever usually normally typically generally approximately roughly basically asap
    urgently love let obtain step procedure instruction very quite"""

# An embedding puts these close to their opposites, so two questions must have the same of them.
DECISIVE = """not without before after during until since up down out off over under above below more less most least
    min minimum max maximum only all again first last next previous new old early late free must past why where when who
    price many long often today tomorrow yesterday tonight morning afternoon evening night weekend weekday monday
    tuesday wednesday thursday friday saturday sunday january february march april june july august september october
    november december hourly daily weekly monthly quarterly yearly north south east west left right small medium large
    men women male female boy girl husband wife son daughter mother father brother sister red blue green yellow black
    white grey brown pink purple orange accept"""

# The first of each group stands for the others.
SYNONYMS = """not/no/never/cannot/nor/none/unable without/except past/did/was/were price/cost/fee/pricing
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

_THING = r"(?:(?:an?|my|the|your|this|new) )*"
# In this order, as one may go on from another.
PHRASES = [
    (re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE), words)
    for pattern, words in {
        r"(?:ca|wo|do|does|did|is|are|was|were|has|have|could|would|should)n'?t": "not",
        r"i was wondering|(?:no|any) (?:idea|chance)|quick question|(?<=you )work (?:in|with|for)|find out": "",
        r"(?:trying|hoping)(?= to)|still(?= possible| able| available)|keeps(?= \w+ing)|(?<=i )receive(?= my)": "",
        r"(?<=not )received?|(?<=never )received": "got",
        r"at all|all the time|right away|at the moment|(?<=am )interested in|(?<='m )interested in": "",
        r"(?<=am i )allowed|(?:on|in|for) my account(?=\W*$)|go about": "",
        r"(?:your|the) (?:company|business|firm)(?= (?:do|offer|provide|have|work|use|\w+ed)\b|\W*$)": "you",
        r"(?:opening|business|working|operating|store|shop) (?:hours|times)|hours of operation": "opening hours",
        r"(?<=your )hours(?=\W*$)": "opening hours",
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
        r"wi-fi": "wifi",
        rf"(?:open|register(?: for)?|setup|make)(?= {_THING}account)": "create",
        rf"close(?= {_THING}account)": "delete",
        rf"(?:make|schedule|arrange|setup)(?= {_THING}(?:appointment|booking|reservation|meeting))": "book",
        rf"(?:end|stop|quit)(?= {_THING}(?:subscription|membership|contract))": "cancel",
        rf"(?:file|submit|make|lodge|raise)(?= {_THING}(?:claim|complaint))": "submit",
        rf"recover(?= {_THING}password)": "reset",
        rf"send ({_THING}(?:\w+ )?)back": r"return \1",
        r"not remember|lost(?= my password)": "forgot",
        r"forgot(?= my password.* reset)": "",
        r"stopped working|no longer works": "not working",
        r"comes? with": "included",
        r"get in touch|get (?:a )?hold of": "contact",
        rf"(?:(?:check|track) )?(?:{_THING}status of {_THING}order|{_THING}order status)": "where is my order",
        r"(?<=where is my )(?:parcel|package)": "order",
        r"(?<=covered )under": "",
        rf"(?:reschedule|move)(?= {_THING}(?:appointment|booking|reservation|meeting))": "change",
        r"(?:request|ask for)(?= an? (?:refund|demo|quote|callback))": "get",
        r"(?<=you )see(?= my)": "access",
        r"(?<=you )use(?= my)": "utilise",
        r"money back": "refund",
        r"(?:coupon|promo|promotional|discount|voucher) codes?": "coupon",
        r"customer (?:service|support|care)": "support",
        r"(?<=support )team|(?<=sales )team|(?<=your )team": "",
        r"(?:real|live|actual|human) (?:person|human|agent|being)": "human",
        r"(?:connect|transfer|put) me (?:through )?(?:with|to)": "speak to",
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

ENGLISH = re.compile(
    r"\b(?:how|what|when|where|why|which|who|can|does|are|the|this|my|you|your|i'[dm])\b", re.IGNORECASE
)

# What fillers alone tell apart: "Is my flight cancelled?" is not "How do I cancel my flight?". The first that fits.
INTENTS = {
    aim: re.compile(pattern, re.IGNORECASE)
    for aim, pattern in {
        "meaning": r"\bexplain (?!how)|^how do(?:es)? .* work\W*$|^what(?:'s| is| are) (?:an? )?\w+\W*$",
        "state": r"^(?:(?:is|are|has|have|where(?:'s| is)) my|do i have|i (?:got|received))\b|^does .* work\W*$",
        "way": r"\b(?:how|where) (?:(?:do|can|could|would|should) (?:i|we)|to)\b",
        "offer": r"\byou (?:offer|provide|make)\b",
    }.items()
}

_SHORT_FORMS = """u/you ur/your pls/please plz/please hrs/hours wat/what wht/what wen/when abt/about
    acct/account pw/password pwd/password appt/appointment msg/message addr/address qty/quantity
    wheres/where whens/when hows/how b4/before cud/could shud/should wud/would teh/the"""
# Only these are corrected, as without a dictionary "desert" would be a typo of "dessert".
_OFTEN_ASKED_ABOUT = """account address allowed appointment available balance baggage booking breakfast business cancel
    cancellation change company complaint confirmation connect create credit customer damaged delete deliver delivery
    deposit discount doctor download email exchange flight forgot guarantee included insurance integration interest
    international internet invoice language location luggage membership message method minimum mobile mortgage
    newsletter notification number opening order package parcel parking password payment please policy prescription
    pricing privacy product profile purchase receipt receive received refund register reservation reset return returns
    schedule security service services shipping statement student subscription support tomorrow tracking transfer
    unsubscribe update upgrade username voucher warranty website withdraw"""
_NO_TYPOS = """booing compliant conformation crate crete fight locution massage opining paring perking shopping
    sipping tacking tracing tricking trucking withdrew"""
_VOWELS = "aeiou"
_SHORTEST_WITH_TYPOS = 6
# Elsewhere "R" may be a language, or a size.
_ARE = re.compile(r"\br(?= (?:u|ur|you|your|the|there)\b)", re.IGNORECASE)
_WORD = re.compile(r"(?<![\w.@-])[a-z][a-z4]*(?![\w@-]|\.\w)", re.IGNORECASE)


def correct_typos(text: str) -> str:
    """Spell out what visitors abbreviate or mistype. An embedding makes little of "pasword", or of "r u open"."""
    return _WORD.sub(lambda word: _CORRECTIONS.get(word[0].lower(), word[0]), _ARE.sub("are", text))


def _misspellings(word: str) -> Iterator[str]:
    """Yield the word with a letter doubled, dropped or swapped, or a wrong vowel. A short one would become another."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + letter * 2 + tail
        if tail and len(word) >= _SHORTEST_WITH_TYPOS:
            yield from (head + tail, head + tail[0] + letter + tail[1:])
        if letter in _VOWELS and len(word) > _SHORTEST_WITH_TYPOS:
            yield from (head + vowel + tail for vowel in _VOWELS)


_REAL_WORDS = {*_OFTEN_ASKED_ABOUT.split(), *_NO_TYPOS.split()}
_CORRECTIONS = {
    typo: word for word in _OFTEN_ASKED_ABOUT.split() for typo in _misspellings(word) if typo not in _REAL_WORDS
} | dict(pair.split("/") for pair in _SHORT_FORMS.split())
