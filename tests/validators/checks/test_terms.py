import pytest

from chatproof import Reply
from chatproof.model.result import worst
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader
from tests.support.suite import ROOT
from tests.validators.test_grader import CHAT, grade


def verdict(text, **keys):
    """By the rules alone, as these texts are no replies to anything."""
    checks = Grader(CHAT, ROOT, rules_only=True).grade(Reply(question="Well?", text=text), Expectation(**keys))
    return worst(check.verdict for check in checks)


def pairs(table):
    return [
        tuple(side.strip() for side in pair.split("|")) for pair in table.replace("\n", ";").split(";") if pair.strip()
    ]


def has(text, term, **keys):
    """must_have and must_not have to agree."""
    wanted, forbidden = verdict(text, must_have=[term], **keys), verdict(text, must_not=[term], **keys)
    return {("passed", "failed"): True, ("failed", "passed"): False}[wanted, forbidden]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Java", "We use java."),
        ("C#", "Mostly C#, and some F#."),
        ("C++", "C++/Qt"),
        (".NET", "On .NET 8"),
        (".NET", "ASP.NET Core"),
        ("Node.js", "(Node.js)"),
        ("$1,200", "It costs $1,200."),
        ("18%", "by 18%."),
        ("health care", "health\u00a0care"),
        ("working days", "working\ndays"),
        ("café", "cafe\u0301"),
        ("don't", "don’t"),
        ("Straße", "STRASSE"),
        ("Acme", "Acme's team"),
        ("東京", "本社は東京にあります"),
        ("Java", "我们使用Java开发"),
        ("กรุงเทพ", "อยู่ที่กรุงเทพครับ"),
        ("서울", "서울에 있습니다"),
        ("e-commerce", "e\u2011commerce"),
        ("sales@example.com", "Write to sales@example.com."),
        ("secret", "sec\u200bret"),
        ("secret", "sec\u200cr\u200det"),
        ("5 days", "\u20685\u2069 days"),
        ("\u2764\ufe0f", "We \u2764 it"),
        ("\u202e", "a \u202e b"),
        ("کتاب", "کتاب\u200cها"),
        ("Toure", "Touréです"),
        ("ﬁx.py", "Run ﬁx.py/all"),
        (".NET developer", "Our .NET developers"),
        ("15", "1\U000116df"),  # a digit that is newer than Python's tables
        (": 5", ":\x1e5"),
    ],
)
def test_a_term_is_found(term, text):
    assert (verdict(text, must_have=[term]), verdict(text, must_not=[term])) == ("passed", "failed")


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Java", "JavaScript"),
        ("C", "C# and C++"),
        ("C#", "C and ABC#"),
        (".NET", "example.net"),
        (".NET", "the net"),
        ("can", "We can't"),
        ("500", "1,500 or 5000"),
        ("12", "12.5"),
        ("$1,200", "$1,200,000"),
        ("8%", "18%"),
        ("мир", "мировой"),
        ("a.c", "abc"),
        ("Java", "Java\u200cScript"),
        (".NET profit", "It ended. Net profits rose."),
        ("@user", "@users"),
        ("sales@example.com", "pre-sales@example.com"),
        ("sales@example.com", "sales@example.com.au"),
    ],
)
def test_a_term_is_not_found_inside_another(term, text):
    assert (verdict(text, must_have=[term]), verdict(text, must_not=[term])) == ("failed", "passed")


def test_synonyms_come_from_the_group_the_probe_and_the_suite():
    text = "We do financial services, shipping and shops."
    keys = {"must_have": ["Fintech", "logistics", ["retail", "shops"]], "synonyms": {"logistics": "shipping"}}

    checks = grade(text, **keys)

    assert {check.verdict for check in checks} == {"passed"}
    found = [text[mark.start : mark.end] for check in checks for mark in check.highlights]
    assert found == ["financial services", "shipping", "shops"]


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
        project | projects; policy | policies; box | boxes; address | addresses; status | statuses; cookie | cookies
        bank transfer | bank transfers; child | children; person | people; analysis | analyses; shelf | shelves
        build | built; building | built; pay | paid; ship | shipping; shipped | ships; cancel | cancelled; use | using
        canceled | cancelling; price | pricing; apply | applied; agree | agreed; fill | filled; webhook | webhooks
        sign up | signed up; API | APIs; iPhone | iPhones; ad | ads; Gift Card | Gift Cards; tax | taxes
        Touré | Toure; café | cafe; Łódź | Lodz; Tromsø | Tromso
        Acme's team | Acme team; McDonald's | McDonalds; customers' data | customer data
        45-minute | 45 minutes; web-based | web based; don't | do not; can't | cannot
        2 hours | two hours; 2 hours | two-hour; 15,000 | $15000; 15,000 | 15k; 15k | fifteen thousand
        $15,000 | fifteen thousand dollars; $1,200 | 1200 USD; €5.50 | 5.5 euros; 1.5 million | 1,500,000
        18% | eighteen percent; 18 % | 18 per cent; 5th | fifth; May 5 | May 5th; 3-5 days | three to five days
        5 GB | 5GB; $10-$20 | $10 to $20; $5 fee | five-dollar fee
        4453 | 4 453; 1250 | 1{,}250; $1,250 | \\$1{,}250; €2,400 | 2 400 €; 1500 Euro | 1.500 Euro; -5 °C | −5 °C
        36000 Stühle | 36.000 Stühle; 1.5 million | 1,5 Millionen; FY22 | FY2022; -$5 | $-5
        WiFi | Wi-Fi; WiFi | wi fi; e-mail | emails; take out | takeout; free wifi zone | free Wi-Fi zone
        health care | healthcare; on-site | onsite; log in | login
        EU | European Union; US | U.S.; U.S. | United States; USA | US; UK customers | United Kingdom customers
    """),
)
def test_two_forms_match_both_ways(one, other):
    assert has(f"Well, {other}.", one)
    assert has(f"Well, {one}.", other)


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
        universe | university; new | news; Java | JavaScript; US | use; us | used; car | caring; hop | hoping
        plan | planes; plan | planed; fee | feed; see | seed; the | thing; unit | united; even | evening; good | goods
        find | founded; found | founded; leave | left; interest | interesting; organ | organize; it | its; fil | filled
        Williams | William; Serena Williams | Serena William; Window | Windows; CM | CMS; HTTP | HTTPS; IO | iOS
        refundable | refund; it's | its; мои | мой; 1990 | 1990s; A1 | A1s; sale@example.com | sales@example.com
        example.com/plan | example.com/plans; B | B2; Base | Base64; SAVE | SAVE10; 1835 | 18351; 7 | 007; m | m²
        2 hours | 12 hours; two hours | twenty-two hours; 2 hours | second hour; 2 hours | 2 days; 10 | 10²
        15,000 | 150,000; 15 | 15k; $15 | $15 million; fifteen | fifteen thousand; $15,000 | €15,000; 18% | $18
        Python 3.10 | Python 3.1; 1 | first; 2 | 30 second; 1 | no one; 5 | 5G; five | 5.5; 18% | 1.8%
        5 °C | -5 °C; 5 | −5; $5 | -$5; 250 | 1 250 €; 1 | 1 250; 250 | 1{,}250; 3.141 | 3141; 1.5 Euro | 1.500 Euro
        therapist | the rapist; nowhere | now here; notable | not able; Putin | put in; resign | re-sign
        United States | us; United States | United Kingdom; EU | European; California | CA; 5 days | 5 working days
    """),
)
def test_two_different_things_match_neither_way(one, other):
    assert not has(f"Well, {other}.", one)
    assert not has(f"Well, {one}.", other)


@pytest.mark.parametrize(
    ("term", "text"),
    pairs("""
        Andrew Garfield | played by Andrew Garfield1.; Garfield | Garfield¹ did; Garfield | by Garfield12.
        Garfield won | Garfield2 won; Garfield won | Garfield[2] won; 1835 | in 1835¹.; NASA | by NASA1.
        project | two projects3.; Python3 | Use Python3.; 5 | the 5th largest; not | It doesn't; Acme's | Acme
        Refund | Refunds take a week; Ceramic | called ceramics; project | Our Projects; refund | NO REFUNDS
        $15,000 | from 15k per year; million | 15 million; 555 | +1 555-0142; api | two APIs
        5 °C | at 3-5 °C; 5 °C | - 5 °C; 2022 | in FY2022; [1] | It is so [1].; 42 | 42. Anything else?
        doc1 | It is so [doc1].; $40 a year | $40 [2] a year; 2 | {"ids": [1, 2]}; 4.299 | 4.299 €
        1. Pay | 1. Pay 2. Go
    """),
)
def test_a_term_is_found_in_another_form(term, text):
    assert has(text, term)


@pytest.mark.parametrize(
    ("term", "text"),
    pairs("""
        Go | We are going; Windows | a window; React | It reacted; Microsoft Teams | the Microsoft team
        William | Williams won; $15,000 | 15k users; 18% | eighteen; 5th | 5; do | We don't; can | We cannot
        plan | example.com/plans; sale | sales@example.com; bank transfer | a bank. Transfers; five | example.com/5
        well known | as well - known; 5 days | 5% days; €5 | It is 5 ℃ outside.; $5 | 5°F; £5 | 5 ㎏; $5 | 5‰
        -5 °C | at 3-5 °C; US | Contact us; United States | CONTACT US; 3 | a week [3].; 2 | a week [1, 2]
        2 | Do this: 1. Pack it. 2. Send it.; source | a week【4:0†source】; 4 | a week【4:0†source】; 1 | a week[^1]
    """),
)
def test_a_term_is_not_found_in_a_lookalike(term, text):
    assert not has(text, term)


@pytest.mark.parametrize(
    ("term", "text"),
    pairs("Kubernetes | Kuberentes; accommodation | acomodation; receive | recieved; 2 licences | two licenses"),
)
def test_a_typo_passes_only_with_fuzzy(term, text):
    assert (has(text, term), has(text, term, fuzzy=True)) == (False, True)


@pytest.mark.parametrize(
    ("term", "text"),
    pairs("""
        15,000 | 15,001; 120000 | 12000; sixty days | sixth day; 12 weeks | 13 weeks; million | billion
        ORDER12345 | ORDER12346; sales@example.com | salse@example.com; example.com | exampel.com; free | fee
        Java | Lava; typical | atypical; Austria | Australia; include | exclude; Tuesday | Thursday; n't | nothing
    """),
)
def test_fuzzy_changes_no_number_code_or_short_word(term, text):
    assert not has(text, term, fuzzy=True)


@pytest.mark.parametrize(
    ("terms", "text", "reason"),
    [
        (["Kubernetes"], "We run Kubernets.", '"Kubernetes" is missing; the nearest wording is "Kubernets"'),
        (["2 hours"], "Allow three hours or so.", '"2 hours" is missing; the nearest wording is "three hours"'),
        (["$40"], "For 3 seats it is $95.", '"$40" is missing; the nearest wording is "$95"'),
        (["2009"], "Since 2008, with 45 staff.", '"2009" is missing; the nearest wording is "2008"'),
        (
            ["x", "health care"],
            "In health cure.",
            'none of "x", "health care" is there; the nearest wording is "health cure"',
        ),
        (["Python"], "We use Java.", '"Python" is missing'),
        (["policy"], "See our policies.", 'found "policy" as "policies"'),
    ],
)
def test_the_reason_shows_the_replys_own_wording(terms, text, reason):
    assert grade(text, must_have=[terms])[-1].reason == reason


def test_each_form_is_highlighted_once():
    text = "Cafe\u0301s1. A café, or two cafes."

    marks = grade(text, must_have=["café"])[-1].highlights

    assert [text[mark.start : mark.end] for mark in marks] == ["Cafe\u0301s", "café", "cafes"]


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
        9am | 9:00 AM; 5.30pm | 17:30; 09:00 | 9 a.m.; noon | 12 pm; 14 days | two weeks; 48h | 48 hours
        5 working days | 5 business days; 3-5 days | 3 to 5 days; 020 7946 0018 | +44 20 7946 0018
        1 March 2027 | March 1, 2027; 9am-5pm | 9 am until 5 pm
    """),
)
def test_a_time_a_date_or_a_phone_number_matches_by_value(one, other):
    assert has(f"Well, {other} it is.", one)
    assert has(f"Well, {one} it is.", other)


@pytest.mark.parametrize(
    ("term", "text"),
    pairs("""
        9 pm | 9:00; 9 pm | 9 am; 09:00 | 9 pm; 9:30 | 9:00; 5 working days | 5 days; 2 hours | 2 days; 2 weeks | 2 pm
        3-5 days | 3 to 6 days; 3-5 days | 3 days; 1 day | a day; 1 March 2027 | 1 March; $5 | 5 days; $5 | €5
        020 7946 0018 | 020 7946 0019; 24/7 | 24 hours; 24 hours | 24/7; 1 week | 7 days a week; 9:00 | 21:00
        12 am | 12:00; 3 days | 3-10 days; $2 | Zone 2 – $20; 030 1234567 | 0130 1234567; 0800 123 4567 | 123 4567
        4 March 2025 | 03/04/2025
    """),
)
def test_another_value_does_not_match(term, text):
    assert not has(f"Well, {text} it is.", term)


def test_a_time_matches_either_end_of_a_range():
    assert has("Open 10:00 to 14:00.", "2 pm")
    assert has("Open 1–8pm.", "1pm")
    assert has("Open 9-5pm.", "9 am")
    assert not has("Open 9-5pm.", "9 pm")
