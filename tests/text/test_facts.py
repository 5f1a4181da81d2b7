import pytest

from chatproof.text.facts import find_facts, unstated


def states(text, wanted):
    facts = unstated(find_facts(wanted), [])
    assert facts
    return not unstated(facts, find_facts(text))


@pytest.mark.parametrize(
    ("wanted", "same", "other"),
    [
        (
            "$1,200",
            "1200 USD; twelve hundred dollars; US$1,200.00; $1.2k; USD 1200",
            "$12,000; €1,200; $1,200,000; 1,200 days",
        ),
        ("1,200", "1200; one thousand two hundred; 1.200,00", "12,000; 1.2; 120"),
        ("$2.5 million", "2,500,000 dollars; $2.5m; two and a half million dollars", "$2.5 billion; $25 million"),
        ("€1,200.50", "EUR 1 200.50; 1.200,50 €", "-€1,200.50; €1"),
        ("-18°C", "minus 18 degrees Celsius", "18°C"),
        ("$0.50", "50 cents", "$50; $5"),
        ("18%", "eighteen percent; 18 per cent", "80%; 1.8%; $18"),
        ("2 weeks", "14 days; a two-week trial; a fortnight; 2 wks", "2 days; 12 weeks; 2 months"),
        ("90 minutes", "an hour and a half; 1.5 hours; 1½ h; 1h 30m; 1 hour and 30 minutes", "90 seconds; an hour"),
        ("1 year", "12 months; a year; one year", "1 month; 2 years"),
        ("3 to 5 days", "3-5 days; three to five business days; between 3 and 5 days", "3-5 weeks; 3 days; 4-5 days"),
        ("$40,000 to $50,000", "$40-50k; 40,000-50,000 dollars", "$40-50; $40-60k"),
        ("23 kg", "23 kilos; 23kg; 50 lb", "23 lb; 32 kg; 23 g"),
        ("21°C", "21 degrees Celsius", "21°F; -21°C"),
        (
            "9 March 2025",
            "March 9th, 2025; 2025-03-09; 9/3/2025; the ninth of March 2025",
            "9 May 2025; March 2025; 9 March 2026",
        ),
        ("in 2009", "on 4 May 2009; since 2009", "in 2012; in 1909"),
        ("5 pm", "17:00; 5:00 p.m.; five in the afternoon; 9 to 5", "5 am; 5:30 pm; 15:00"),
        ("12 pm", "noon", "midnight"),
        ("Tuesday", "on Tuesdays; Tue", "Thursday"),
        ("+1 202 555 0143", "(202) 555-0143; 202.555.0143; +12025550143", "+1 202 555 0134; 555"),
        ("sales@example.com", "Sales@Example.com.", "presales@example.com; sales@example.org"),
        ("example.com/help", "https://www.example.com/help/", "example.com; example.org/help"),
        ("SAVE10", "code SAVE-10", "SAVE20; 10"),
    ],
)
def test_spellings_of_one_fact(wanted, same, other):
    assert [text for text in same.split("; ") if not states(text, wanted)] == []
    assert [text for text in other.split("; ") if states(text, wanted)] == []


@pytest.mark.parametrize(
    "text",
    ["May I help?", "You may march on.", "No one knows, first of all.", "1. Open it.\n2. Close it.", "It is so [3]."],
)
def test_what_only_looks_like_a_fact(text):
    assert unstated(find_facts(text), []) == []
