"""The English words that tell whether two questions are one."""

import re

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
AIMS = {
    aim: re.compile(pattern, re.IGNORECASE)
    for aim, pattern in {
        "meaning": r"\bexplain (?!how)|^how do(?:es)? .* work\W*$|^what(?:'s| is| are) (?:an? )?\w+\W*$",
        "state": r"^(?:(?:is|are|has|have|where(?:'s| is)) my|do i have|i (?:got|received))\b|^does .* work\W*$",
        "way": r"\b(?:how|where) (?:(?:do|can|could|would|should) (?:i|we)|to)\b",
        "offer": r"\byou (?:offer|provide|make)\b",
    }.items()
}
