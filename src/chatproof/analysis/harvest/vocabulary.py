"""The English words that tell whether two questions are one."""

import re

FILLERS = """a about also am an and any anyone anything are as at be been being but by can could do does exactly for
    from guys have has had hello here hey hi how i if in into is it its just kindly may me might my of on or our please
    pls plz really shall should so some someone thank thanks than that the their them then there these they this those
    to u ur us we what whats which whether will with would you your yours yourself s m d ll re ve im currently actually
    ok okay able possible way know tell want wanna like need wondering wonder get give offer provide available see find
    show explain look make take go kind sort type list team info information details process option help question use
    serve accept"""

# An embedding puts these close to their opposites, so two questions must have the same of them.
DECISIVE = """not without before after during until since up down out off over under above below more less most least
    min minimum max maximum only all again first last next previous new old early late free must past why where when who
    price many long often today tomorrow yesterday tonight morning afternoon evening night weekend weekday monday
    tuesday wednesday thursday friday saturday sunday january february march april june july august september october
    november december hourly daily weekly monthly quarterly yearly north south east west left right small medium large
    men women male female boy girl husband wife son daughter mother father brother sister red blue green yellow black
    white grey brown pink purple orange"""

# The first of each group stands for the others.
SYNONYMS = """not/no/never/cannot/nor/none/unable without/except past/did/was/were price/cost/fee/pricing
    where/located/location/based/situated when/hours must/required/mandatory yearly/annual/annually
    ship/deliver/delivery/shipment contact/reach change/update/modify/edit delete/remove/erase buy/purchase
    cancel/cancellation/terminate pay/payment book/reserve/reservation phone/telephone app/application
    human/person/agent/representative speak/talk/chat begin/start fix/repair create/build/develop child/kid
    company/business/firm technology/tech quote/estimate/quotation discount/reduction men/man women/woman
    industry/sector found/founded/established store/shop grey/gray safe/secure parcel/package"""

PHRASES = [
    (re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE), words)
    for pattern, words in {
        r"(?:ca|wo|do|does|did|is|are|was|were|has|have|could|would|should)n'?t": "not",
        r"i was wondering|(?:no|any) (?:idea|chance)|quick question|(?<=you )work (?:in|with|for)": "",
        r"how (?:much|expensive)(?! time)|(?<=you )charge": "price",
        r"how (?:much time|quickly|fast|soon)|(?<=(?:very|ping|sing|onse) )times?": "long",
        r"what times?|(?<=opening )times|(?:what|which) year": "when",
        r"(?:have|has|got) to|(?<=do i )need to": "must",
        r"(?:log|sign)(?:g?ing)?[ -]?(?:in(?:to)?|on)": "login",
        r"(?:log|sign)(?:g?ing)?[ -]?(?:out|off)": "logout",
        r"sign[ -]?up": "register",
        r"set[ -]up": "setup",
        r"find out": "",
        r"get in touch": "contact",
        r"money back": "refund",
        r"e-?mail(?: address)?": "email",
        r"(?:tele)?phone number": "phone",
        r"per month|a month": "monthly",
        r"per year|a year": "yearly",
    }.items()
]
