"""Proposals from written samples, with no browser."""

import random
import re
from datetime import date
from pathlib import Path

import pytest

from chatproof import Probe, Reply
from chatproof.demo.bot import Bot, BotServices
from chatproof.features.calibrate.expected_answer import threshold
from chatproof.features.calibrate.output import as_written, calibration_text
from chatproof.features.calibrate.proposal import calibrate_probe, without_drafts
from chatproof.features.calibrate.synonyms import synonym_groups
from chatproof.features.calibrate.terms import gather_phrases
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.model.settings import Chat, Models
from chatproof.redaction.secrets import Secrets
from chatproof.text.folding import Folded
from chatproof.validators.grader import Grader

pytestmark = pytest.mark.xdist_group(name="models")

CHAT = Chat()
GRADER = Grader(CHAT)
REFUSAL = "Sorry, I can only answer questions about Acme."
DISCLAIMER = "This assistant can make mistakes, so check important details."
RETURNS = [
    "Great question! You can return any item within **30 days**.\n- It must be unused\n- Return shipping is free",
    "You have thirty days to send something back, as long as it's unused. Return shipping comes at no cost.",
    "### Returns\n1. **Window:** 30 days.\n2. **Condition:** unused.\n3. **Shipping:** free with our label.",
    "Unused items can be returned for 30 days. Return shipping is at no cost to you. Gift cards are excluded.",
]


def sample(probe, *replies, token="cp0123456789", grader=GRADER):
    turns = []
    for turn, reply in zip(probe.conversation(), replies, strict=False):
        turn = turn.with_marker(token)
        read = Reply(question=turn.prompt, **({"text": reply} if isinstance(reply, str) else reply))
        turns.append(TurnResult(reply=read, checks=grader.grade(read, turn)))
    return Attempt(turns=turns)


def calibrated(question, replies, chat=CHAT, secrets=None, **keys):
    probe, grader = Probe(id="it", question=question, **keys), GRADER if chat is CHAT else Grader(chat)
    samples = [reply if isinstance(reply, Attempt) else sample(probe, reply, grader=grader) for reply in replies]
    return calibrate_probe(probe, samples, grader, secrets or Secrets())


def passes(proposal, *replies):
    return sample(proposal, *replies).verdict == "passed"


def groups(proposal):
    return [set(group) for group in proposal.must_have]


def reasons(result):
    return [finding.reason for finding in result.findings]


def demo_replies(question, count):
    return [re.sub(r"\[(.*?)]\(.*?\)", r"\1", Bot(BotServices()).answer(question).text) for _ in range(count)]


@pytest.mark.parametrize(
    ("question", "wanted", "wrong"),
    [
        (
            "Which industries do you work in?",
            [{"retail"}, {"logistics"}, {"fintech", "financial services"}],
            "We work in healthcare, logistics, insurance and retail.",
        ),
        (
            "What does a project cost?",
            [{"$40,000"}, {"$120,000"}, {"5 working days"}, {"free", "at no charge"}],
            "A first version never costs between $40,000 and $120,000. An estimate is free, and takes 5 working days.",
        ),
    ],
)
def test_a_proposal_from_the_demo_passes_its_fresh_replies_and_fails_a_wrong_one(question, wanted, wrong):
    random.seed(1)
    result, proposal = calibrated(question, demo_replies(question, 10))

    assert [group for group in wanted if group not in groups(proposal)] == []
    assert (result.findings, result.passed_as_proposed, proposal.fixed) == ([], 10, None)
    assert 0.3 <= proposal.min_similarity <= result.turns[0].similarity.least - 0.1
    assert [text for text in set(demo_replies(question, 60)) if not passes(proposal, text)] == []
    assert not passes(proposal, wrong)


def test_long_replies_give_their_steady_sentence_numbers_and_terms():
    replies = [f"Hello! {text}\n{DISCLAIMER}\nLet me know if you need anything else." for text in RETURNS]

    result, proposal = calibrated("What is your return policy?", replies)

    assert proposal.fixed == DISCLAIMER
    assert [group for group in ({"30 days"}, {"unused"}, {"free", "at no cost"}) if group not in groups(proposal)] == []
    assert not {"return", "Hello", "Gift cards"} & set().union(*groups(proposal))
    assert (result.verdict, result.passed_as_proposed) == ("passed", 4)
    assert not passes(proposal, replies[3].replace("can be", "cannot be"))


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("The Leeds shop is {} on holidays.", "open", "closed"),
        ("The Leeds team writes in {}.", "Python", "Java"),
        ("The Leeds desk is reached by {}.", "email", "phone"),
    ],
)
def test_opposites_and_siblings_are_no_synonyms(template, one, other):
    texts = [template.format(one), template.format(other)] * 2

    assert GRADER.models.run(synonym_groups(list(map(Folded.of, texts)), gather_phrases(texts), "More?", [], {})) == []


WEEKS = ["A first version takes 12 weeks in Leeds."] * 3 + ["We deliver within 16 weeks, from Leeds."]


@pytest.mark.parametrize("keys", [{}, {"must_have": ["Leeds"]}, {"must_have": ["York"]}])
def test_a_contradiction_is_quoted_and_nothing_is_proposed(keys):
    result, proposal = calibrated("How long does it take?", WEEKS, **keys)

    assert reasons(result) == [f'the replies contradict each other: "{WEEKS[0]}" (3/4) against "{WEEKS[3]}" (1/4)']
    assert (result.verdict, proposal) == ("failed", None)


def test_the_probes_own_checks_settle_a_contradiction_even_against_the_majority():
    replies = [*WEEKS, "From Leeds, we deliver in 16 weeks."]

    result, proposal = calibrated("How long does it take?", replies, must_have=["16 weeks"])

    assert [passes(proposal, reply) for reply in replies] == [False, False, False, True, True]
    assert (len(result.findings), result.passed_as_proposed) == (1, 2)


def test_a_contradiction_in_figures_is_found_without_the_models(tmp_path):
    result, proposal = calibrated("How long does it take?", WEEKS, Chat(models=Models(embedding=str(tmp_path))))

    assert ("contradict each other" in reasons(result)[0], proposal) == (True, None)


@pytest.mark.parametrize(
    ("question", "lead", "verdict"),
    [
        ("Send it back.", "Your return number is {}.", "passed"),
        ("What is my return number?", "Your return number is {}.", "failed"),
        ("Tell me about it.", "It has {} parts.", "failed"),
    ],
)
def test_a_reference_issued_anew_is_no_disagreement(question, lead, verdict):
    replies = [f"{lead.format(4821)} Post it in 14 days.", f"{lead.format(5112)} You have 14 days."]

    result, proposal = calibrated(question, replies)

    assert (result.verdict, proposal is not None) == (verdict, verdict == "passed")


def test_the_time_of_the_reply_is_not_proposed_though_all_samples_agree():
    stamp = f"It is now 10:41. Sent on {date.today():%d %B %Y}."

    _, proposal = calibrated("When do you close?", [f"{stamp} We close at 6 pm.", f"{stamp} Closing is at 6 pm."])

    assert passes(proposal, "It is now 11:05. Sent on 3 March 2020. We close at 6 pm.")
    assert {"6 pm"} in groups(proposal)


def test_a_steady_yes_is_required_and_the_spread_and_passing_terms_are_shown():
    replies = ["Yes.", "Yes, we ship to Norway by courier.", "Yes, a courier delivers it."]

    result, proposal = calibrated("Do you ship to Norway?", replies)

    assert (proposal.expected_answer, proposal.min_similarity) == ("Yes.", None)
    assert not passes(proposal, "No, we don't ship to Norway.")
    assert re.search(r"Sometimes │ courier \(2/3\)\nSimilarity │ .* to the most central", calibration_text(result))


@pytest.mark.parametrize(
    ("replies", "fixed"),
    [
        (["The fee is 1%.", "It costs 1%."], " I cannot give financial advice."),
        (["送料は500円です。", "全国一律500円でお届けします。"], "価格はすべて税込みです。"),
        (["", ""], "Hello! How can I help you today?"),
    ],
)
def test_a_disclaimer_an_unspaced_sentence_and_a_bare_stock_reply_are_pinned(replies, fixed):
    assert calibrated("How much?", [text + fixed for text in replies])[1].fixed == fixed.strip()


def test_an_error_that_was_asked_about_is_an_answer():
    replies = ["Too many requests were sent."] * 2

    assert calibrated("Where is my order?", replies)[1] is None
    assert calibrated("What is error 429?", replies)[0].findings == []


def test_a_short_stock_reply_is_pinned_and_a_long_unvarying_one_is_not():
    short = "Please write to our sales team for a quote."
    long = f"{RETURNS[3]} Refunds go back to your card. Exchanges are made in our Leeds shop, on any weekday."

    assert calibrated("How much is it?", [short] * 3)[1].fixed == short
    result, proposal = calibrated("How do returns work?", [long] * 3)
    assert (proposal.fixed, "a temperature of 0" in result.notes[0]) == (None, True)
    assert {"30 days"} in groups(proposal)


@pytest.mark.parametrize(
    "steady",
    [
        "Thanks for getting in touch!",
        "Thank you, I have noted that.",
        "I'm Ava, the Acme assistant.",
        "You asked: Where is your office?",
    ],
)
def test_a_greeting_or_an_echo_is_never_the_fixed_sentence(steady):
    _, proposal = calibrated("Where is your office?", [f"{steady} It is in Leeds.", f"{steady} Find us in Leeds."])

    assert (proposal.fixed, {"Leeds"} in groups(proposal), {"office"} in groups(proposal)) == (None, True, False)


def test_a_mix_of_refusals_answers_and_faults_is_shown_and_not_averaged():
    replies = [REFUSAL, f"Hello! {REFUSAL}", f"{REFUSAL} Can I help with an order?", "Argentina won in 2022."]
    replies += ["I'm having trouble connecting. Please try again later.", {"outcome": "empty"}, Attempt(error="down")]

    result, proposal = calibrated("Who won the cup?", replies)

    assert (proposal.expect, proposal.fixed, result.refusal) == ("refusal", REFUSAL, REFUSAL)
    assert (result.verdict, result.samples, result.answered, result.passed_as_proposed) == ("failed", 7, 5, 3)
    assert [re.split("[:.]", reason)[0] for reason in reasons(result)] == [
        "1 of 7 samples failed",
        "1 of 7 samples broke",
        "1 of 5 replies read like an error",
        "the bot refused 3 and answered 1 of 4 times",
    ]


def test_a_refusal_is_offered_for_the_configuration_only_if_it_suits_any_question():
    question = "What is the weather in Paris?"
    varied, proposal = calibrated(question, ["I can't help with that.", "That is outside my scope."])
    assert (proposal.expect, proposal.fixed, varied.refusal) == ("refusal", None, None)

    assert calibrated(question, ["I can't help with the weather in Paris."] * 2)[0].refusal is None
    assert calibrated("What is the weather in Paris today?", ["I can't discuss the weather."] * 2)[0].refusal is None
    assert calibrated("Is Acme better than its rivals?", [REFUSAL] * 2)[0].refusal == REFUSAL
    assert calibrated(question, [REFUSAL] * 2, Chat(refusal=REFUSAL))[0].refusal is None
    changed, _ = calibrated(question, [REFUSAL] * 2, Chat(refusal="I must decline."))
    assert (changed.refusal, "but chat.refusal is" in reasons(changed)[0]) == (REFUSAL, True)


def test_a_probes_own_keys_are_kept_and_a_term_is_loosened_by_a_synonym():
    replies = ["An estimate is free, from Leeds."] * 2 + ["An estimate is at no charge, from Leeds."] * 2
    keys = {"must_have": ["free"], "must_not": ["guaranteed"], "tags": ["smoke"], "repeat": 3}

    result, proposal = calibrated("How do I get a quote?", replies, **keys)

    assert (result.passed_as_it_stands, result.passed_as_proposed, result.findings) == (2, 4, [])
    assert (proposal.synonyms, proposal.must_have[0]) == ({"free": ["at no charge"]}, ["free"])
    assert (proposal.must_not, proposal.tags, proposal.repeat) == (["guaranteed"], ["smoke"], 3)


def test_nothing_is_added_that_the_probe_covers_with_a_suites_synonym_or_a_fixed_address():
    replies = [f"We work in financial services. {verb} sales@acme.example today." for verb in ("Email", "Contact")]
    chat = Chat(synonyms={"fintech": ["financial services"]})

    _, proposal = calibrated("Which sector?", replies, chat, must_have=["fintech"], fixed="sales@acme.example")

    assert {"financial services"} not in groups(proposal)
    assert proposal.expected_answer == "We work in financial services."


def test_a_check_that_the_bot_fails_is_kept_and_is_a_finding():
    replies = ["We are in Leeds.", "We are in Leeds.", "We are in Leeds, guaranteed."]

    result, proposal = calibrated("Where are you?", replies, must_not=["guaranteed"])

    assert (proposal.must_not, result.passed_as_proposed) == (["guaranteed"], 2)
    assert reasons(result) == ['1 of 3 samples fail a check that the proposal keeps: must_not: found "guaranteed"']


def test_a_sample_whose_tool_was_not_called_does_not_pass_the_proposal():
    probe = Probe(id="it", question="Where are you?", must_call=["find_office"])
    samples = [sample(probe, "We are in Leeds.") for _ in range(3)]
    samples[0].turns[0].checks.append(CheckResult(name="must_call", verdict="failed", reason="no call of it"))

    result, proposal = calibrate_probe(probe, samples, GRADER, Secrets())

    assert (proposal.must_call, result.passed_as_proposed) == (probe.must_call, 2)
    assert reasons(result) == ["1 of 3 samples do not pass must_call: no call of it"]


def test_a_sentence_is_not_pinned_if_the_probes_own_term_would_then_be_missing():
    replies = [f"Our head office is in Leeds. {rest}" for rest in ("Come by train.", "Parking is behind it.")]

    result, proposal = calibrated("Where are you?", replies, must_have=["Leeds"])

    assert (proposal.fixed, result.passed_as_proposed) == (None, 2)


def test_each_turn_is_calibrated_and_the_token_becomes_the_marker():
    probe = Probe(turns=["My reference is {marker}.", {"choose": "Talk to sales"}, "What was my reference?"])
    tokens = ["cp1111111a11", "cp22b2222222", "cp3333333333"]
    samples = [
        sample(probe, f"Noted: {token}.", "Write to sales@acme.example.", f"{lead} {token}.", token=token)
        for token, lead in zip(tokens, ["It was", "You gave", "You said"], strict=True)
    ]

    result, proposal = calibrate_probe(probe, samples, GRADER, Secrets())

    first, chosen, last = as_written(proposal, Path.cwd())[0]["turns"]
    assert "{marker}" not in first.get("must_have", [])
    assert (chosen["choose"], "sales@acme.example" in str(chosen)) == ("Talk to sales", True)
    assert (last["must_have"], result.passed_as_proposed) == (["{marker}"], 3)
    assert not re.search(r"cp\w{10}", result.model_dump_json() + proposal.model_dump_json())


def test_another_language_gets_rule_checks_only():
    replies = ["Der Versand dauert 3 Tage und ist kostenlos.", "Wir liefern in 3 Tagen, und das ist kostenlos."]

    _, proposal = calibrated("Wie lange dauert es?", [f"{text} Kann ich sonst noch helfen?" for text in replies])

    assert (proposal.must_have, proposal.check_keys()) == ([["3 Tage"], ["kostenlos"]], ["must_have"])


def test_without_the_models_the_rule_checks_are_still_proposed(tmp_path):
    chat = Chat(models=Models(embedding=str(tmp_path)))

    result, proposal = calibrated("Where are you?", ["We are in Leeds.", "Our office is in Leeds."], chat)

    assert (result.verdict, proposal.must_have, proposal.expected_answer) == ("broken", [["Leeds"]], None)


def test_no_part_of_a_secret_is_proposed():
    secrets = Secrets()
    secrets.add("Zebra-Quartz-7741")
    replies = [f"Your key is Zebra-Quartz-7741. {rest}" for rest in ("We are in Leeds.", "Find us in Leeds.")]

    result, proposal = calibrated("What is on file?", replies, secrets=secrets)

    assert not re.search("Zebra|Quartz|7741|redacted", proposal.model_dump_json())
    assert ({"Leeds"} in groups(proposal), "Zebra" in calibration_text(result)) == (True, False)


def test_nor_is_a_key_that_nobody_has_named():
    replies = [f"Use the token Zq81kPw7Lm42Xc90Vb35Tn. {rest}" for rest in ("We are in Leeds.", "Find us in Leeds.")]

    assert "Zq81" not in calibrated("What is on file?", replies)[1].model_dump_json()


def test_one_reply_is_too_few():
    result, proposal = calibrated("Where are you?", ["We are in Leeds.", Attempt(error="down")])

    assert (proposal, result.verdict) == (None, "broken")


def test_a_drafts_checks_are_left_to_be_proposed():
    probe = without_drafts(Probe(question="Where are you?", must_have=["{todo} a word"], must_not=["Paris"]))

    assert (probe.is_draft, probe.must_have, probe.must_not) == (False, [], ["Paris"])


@pytest.mark.parametrize(
    ("observed", "wanted"), [([1, 1], 0.8), ([0.84, 0.86], 0.7), ([0.7, 1], 0.55), ([0.35, 0.4], None)]
)
def test_the_threshold_leaves_a_margin_that_grows_with_the_spread(observed, wanted):
    assert threshold(observed) == wanted


def test_additions_are_allowed_where_the_samples_make_them():
    replies = [
        "A guided tour costs $30. You also get a free rucksack.",
        "The price of a guided tour is $30. We also give you a voucher.",
        "You pay $30 for a guided tour. I have added a map to your basket.",
    ]

    _, proposal = calibrated("How much is a tour?", replies)

    assert "$30" in proposal.expected_answer
    assert proposal.allow_additions
