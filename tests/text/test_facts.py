import pytest

from chatproof.text.facts import are_rivals, find_facts, unstated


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
        ("1 year", "12 months; a year; one year; 365 days; 52 weeks", "1 month; 2 years; 360 days; 48 weeks"),
        ("365 days", "1 year; 12 months", "366 days; 11 months"),
        ("30 days", "a month; 30 calendar days; a 30-day trial; dreißig Tage", "30 business days; 4 weeks"),
        ("5 working days", "five business days; 5 days; 5 Werktage; 5 días hábiles", "5 calendar days; a week"),
        ("5 calendar days", "5 days; 120 hours", "5 working days; 5 jours ouvrés"),
        ("14 Tage", "14 days; 2 Wochen; zwei Wochen; 14 días; 14 jours; 14 giorni; 14 dagen", "14 Monate; 4 Tage"),
        ("5 °C", "3-5 °C; 3 -5 °C; - 5 °C; 41 °F; -Keep cool\n-5 °C", "-5 °C; at −5 °C; at –5 °C; **-5 °C**; 5 °F"),
        ("$5", "$3-$5; $3 -$5", "-$5; $-5"),
        ("€2,400", "2 400 €; 2.400 €; 2.400 Euro; EUR 2.400; 2.400,00 €", "2,40 €; 400 €"),
        ("€4,299", "4.299 €; 4.299,- €; 4.299-4.999 €; Preis 4 299 €", "4.299 €/l; €4.299 million"),
        ("€1.50", "1,50 €; 1,5 Euro", "1.500 Euro"),
        ("4453", "4 453; It is 4 453.; 4{,}453; 4\\,453", "4.453; 14 453; 453"),
        ("250 €", "In 2020 250 €", "1 250 €; 1.250 €"),
        ("128 GB", "the iPhone 15 128 GB; a Pixel 8 128 GB", "1 128 GB"),
        ("$1,250", "\\(\\$1{,}250\\)", "\\$1{,}25"),
        ("36,000", "36.000 Stühle; Wir haben 36.000 davon auf Lager", "36,5; 3.600 Stühle"),
        ("3.141", "Pi is 3.141; Die Zahl ist ungefähr gleich 3,141", "3141; Pi is not 3,141"),
        ("0.125", "0,125; .125", "125"),
        ("1.5 kg", "It weighs 1.500 kg; 1,5 kg", "Der Anhänger wiegt insgesamt 1.500 kg; It weighs 1,500 kg"),
        ("1.5 million", "1,5 Millionen; 1,5 millones; 1,5 milioni; 1,5 miljoen; 1.500.000", "1,5 Milliarden; 1,5"),
        ("€2 million", "2 Mio. Euro; 2 millones de euros; 2 millions d'euros", "2 Mrd. Euro; 2 Mio. Dollar"),
        ("20%", "20 %; 20 Prozent; 20 por ciento; 20\\%", "20 Tage"),
        ("7 November 1882", "7. November 1882; 7 de noviembre de 1882; 7 novembre 1882", "8. November 1882"),
        ("12 de mayo de 2020", "May 12, 2020; 12. Mai 2020; 12 maggio 2020; 12 mei 2020", "12 de marzo de 2020"),
        ("April 18-26", "from 18 April to 26 April", "April 18-25; 18 April to 26 May"),
        ("1 May", "1er mai; 1º de maio; am 1. Mai", "1 may be enough"),
        ("in 2022", "FY2022; FY22; FY 2022", "FY2021; FY23"),
        ("FY22", "fiscal 2022; FY2022", "22; FY21"),
        ("8 pm", "20 Uhr; 20.00 Uhr; 20h00; à 20 h", "20.30 Uhr; 21 Uhr; 20 days"),
        ("7 am to 2 pm", "7:00 to 14:00; 7 bis 14 Uhr; 07:00-14:00", "7:00 to 15:00; 19:00 to 14:00"),
        ("24/7", "24 hours a day; around the clock; 24x7", "7 days a week; 12 hours a day"),
        ("24 hours a day, 7 days a week", "24/7", "24 hours"),
        ("3 to 5 days", "3-5 days; three to five days; between 3 and 5 days", "3-5 weeks; 3 days; 3-5 workdays"),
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
        ("Tuesday", "on Tuesdays; Tue; dienstags; el martes", "Thursday"),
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
    [
        "May I help?",
        "You may march on.",
        "No one knows, first of all.",
        "1. Open it.\n2. Close it.",
        "Then:\n**4.** Close it.",
        "Bring 1) tea, 2) milk and 3) sugar.",
        "Note:\n1. May cause drowsiness.\n2. March on.",
        "It is so [3].",
        "It is so [1][2], and so [1, 2], [^4] [doc5].",
        "It is so【4:0†source】.",
        "It is so. \ue200cite\ue202turn0file3\ue202turn1search12\ue201",
        "As Passage 2 and documents 1, 3 and 4 say, go to Step 7.",
    ],
)
def test_what_only_looks_like_a_fact(text):
    assert unstated(find_facts(text), []) == []


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("42. Anything else?", ["42"]),
        ('{"sizes": [38, 40]}', ["38", "40"]),
        ("Use SAVE5.", ["SAVE5"]),
        ("Termine:\n1. Mai 2020\n2. Juni 2020", ["1. Mai 2020", "2. Juni 2020"]),
        ("Step 2 takes 10 minutes [1].", ["10 minutes"]),
        ("It has 3.5 out of 5 stars.", ["3.5"]),
        ("Call 555 123 4567.", ["555 123 4567"]),
    ],
)
def test_a_figure_that_looks_like_a_mark(text, facts):
    assert [fact.text for fact in unstated(find_facts(text), [])] == facts


def test_working_days_and_calendar_days_are_rivals():
    (working,), (calendar,) = find_facts("5 working days"), find_facts("7 calendar days")

    assert are_rivals(working, calendar)
    assert are_rivals(calendar, working)
