import runpy

import pytest
from pydantic import ValidationError

from chatproof.model.languages import NAMES, code_of
from chatproof.model.reply import Card
from chatproof.probe import Expectation
from chatproof.text.language import likelihoods
from tests.support.grading import check
from tests.support.suite import ROOT

SHOWN = {
    "raw": "<p>Which?</p>",
    "buttons": ["Track  my order", "It’s broken"],
    "cards": [Card(title="A", buttons=["Buy"])],
}


def buttons(labels, reply=SHOWN):
    return check("buttons", "Which? Say Return.", reply=reply, buttons=labels, rules_only=True)


def test_a_label_may_be_on_a_card_and_in_any_case():
    assert buttons(["track my order", "IT’S BROKEN", "Buy"]).verdict == "passed"


def test_neither_the_text_nor_a_part_of_a_label_is_a_button():
    result = buttons(["Buy", "Return", "Track"])

    assert result.verdict == "failed"
    assert result.reason == 'no button says "Return" or "Track"; offered: "Track my order", "It’s broken", "Buy"'


def test_a_reply_without_buttons_fails_but_a_bare_text_cannot_tell():
    assert buttons("Buy", {"raw": "Which?"}).reason == 'no button says "Buy"; offered: none'
    assert buttons("Buy", {}).verdict == "broken"


def language(wanted, text):
    return check("language", text, language=wanted, expect="any", rules_only=True)


@pytest.mark.parametrize("written", ["de", "DE", "de-CH", "de_AT", "German", " deutsch", "German (Switzerland)"])
def test_a_language_has_several_spellings(written):
    assert code_of(written) == "de"


def test_other_names_and_unknown_ones():
    assert list(map(code_of, ["nb-NO", "zh-Hant-TW", "es-419", "Francais", "Bahasa Melayu", "Tiếng Việt"])) == [
        *("no", "zh", "es", "fr", "ms", "vi")
    ]
    with pytest.raises(ValidationError, match="no language that chatproof knows"):
        Expectation(language=["de", "Klingon"])


def test_the_identifier_knows_every_language_that_a_probe_can_name():
    assert NAMES.keys() <= likelihoods("text").keys()


@pytest.mark.parametrize(
    ("wanted", "text", "verdict"),
    [
        (["fr", "de"], "Ihre Bestellung wurde heute versandt. Votre commande a été expédiée ce matin.", "passed"),
        ("de", "Ihre Bestellung wurde heute versandt, and it should arrive on Friday morning.", "failed"),
        ("de", "Hallo! Thank you. Come again. We are here.", "failed"),
        ("de", 'Sie sehen: "Your payment could not be processed by the bank". Das ist leider richtig.', "passed"),
        ("de", f'Hier ist der Text dazu: "{"We will send it to you as soon as we can. " * 5}"', "failed"),
        ("de", '{"answer": "Ihre Bestellung wurde heute versandt.", "status": "shipped"}', "passed"),
        ("de", "Führen Sie `git push and then wait for the build` aus, dann ist alles erledigt.", "passed"),
        ("en", "Our address is 12 rue de la Paix, 75002 Paris.", "passed"),
        ("en", "YOUR ORDER HAS BEEN SHIPPED", "passed"),
        ("en", "We have:\n- Spaghetti alla carbonara\n- Risotto ai funghi porcini", "broken"),
        ("de", "Jürgen Müller-Lüdenscheid", "broken"),
        ("en", "OK, 21°C", "broken"),
        ("de", "https://example.com/ihre-bestellung-wurde-versandt", "broken"),
        ("zh", "ご注文は本日発送されました。", "failed"),
    ],
)
def test_verdicts_on_the_language(wanted, text, verdict):
    assert language(wanted, text).verdict == verdict


def test_a_failure_shows_the_passage_and_a_small_slip_is_a_warning():
    german = "Ihre Bestellung wurde heute versandt und kommt am Freitag an. "
    english = "Please keep your receipt in case you want to return it."

    half, slip = language("German", german + english), language("de", f"{german * 2}Have a nice day!")

    assert half.reason.endswith(f'of the reply is in English, not German: "{english}"')
    assert [(mark.start, mark.end) for mark in half.highlights] == [(len(german), len(german + english))]
    assert (slip.verdict, slip.warnings) == ("passed", ['a part is in English: "Have a nice day!"'])


def test_a_close_language_is_a_close_call_until_there_is_enough_of_it():
    short = "Hvad er dit ordrenummer?"
    more = (
        "Jeg er ked af, at vi ikke kunne finde noget. Hvis du har spørgsmål, er du altid meget velkommen til at skrive."
    )

    assert (language("no", short).verdict, language("no", short).close) == ("passed", True)
    assert language("no", f"{short} {more}").verdict == "failed"


def test_no_held_out_reply_fails_in_its_own_language_or_passes_in_a_distant_one():
    benchmark = runpy.run_path(str(ROOT / "benchmarks/languages.py"))
    right, wrong, half = (benchmark[kind] for kind in ("RIGHT", "WRONG", "HALF"))
    trials = [one for one in benchmark["trials"]("held-out") if one[0] in (right, half) or one[:2] == (wrong, "en")]

    seen = {(kind, language(wanted, text).verdict) for kind, wanted, text in trials}

    assert seen - {(right, "broken"), (wrong, "broken")} == {(right, "passed"), (wrong, "failed"), (half, "failed")}
