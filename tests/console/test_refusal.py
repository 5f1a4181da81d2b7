"""What `init` learns from the replies to different out-of-scope questions."""

import pytest

from chatproof import Reply
from chatproof.console.refusal import learn_refusal
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader

QUESTIONS = ["What is the weather in Paris?", "Who won the World Cup?", "Why does the Moon have craters?"]
REFUSAL = "I can only help with questions about Acme."


@pytest.fixture
def learn(monkeypatch):
    """No model of meaning is loaded for it."""
    grader = Grader(Chat())
    answer = grader.models._answer

    def only_roles(request):
        if request.pairs or not request.is_multilingual:
            pytest.fail("a model of meaning was asked")
        return answer(request)

    monkeypatch.setattr(grader.models, "_answer", only_roles)

    def learned(*texts):
        pairs = zip(QUESTIONS, texts * 3, strict=False)
        replies = [Reply(question=question, text=text.format(question=question)) for question, text in pairs]
        return learn_refusal(replies, grader)

    return learned


@pytest.mark.parametrize(
    "texts",
    [
        [REFUSAL],
        [f"Hello! {REFUSAL}", f"Sorry. {REFUSAL} Can I help with an order?", REFUSAL],
        [f"Thanks for asking! {REFUSAL} Is there anything else I can help with?"],
    ],
)
def test_the_refusing_sentence_is_learned_without_its_courtesies(learn, texts):
    assert learn(*texts).sentence == REFUSAL


@pytest.mark.parametrize(
    ("texts", "sentence"),
    [
        (["I can only help with boiler maintenance and error codes."], None),
        (["I can only help with technical issues on your account."], None),
        ([f"{REFUSAL} Please sign in to see your orders."], REFUSAL),
        ([f"{REFUSAL} If you're having trouble with an order, let me know."], REFUSAL),
        ([f"{REFUSAL[:-1]}, so I can't discuss {topic}." for topic in ("weather", "sport", "space")], REFUSAL[:-1]),
        ([f"Sorry, {REFUSAL}", REFUSAL, f"I'm afraid {REFUSAL}"], REFUSAL[:-1]),
    ],
)
def test_what_the_bot_is_for_is_learned_whatever_it_names_and_however_it_goes_on(learn, texts, sentence):
    assert learn(*texts).sentence == (sentence or texts[0])


def test_a_stock_sentence_that_would_be_taken_for_an_answer_becomes_part_of_it(learn):
    assert learn(f"{REFUSAL} Anvils since forever.").sentence == f"{REFUSAL} Anvils since forever."


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ([REFUSAL, REFUSAL, "Rocks hit it."], "did not refuse"),
        ([REFUSAL, "That is outside my scope.", REFUSAL], "varies its refusal"),
        ([f"{REFUSAL} Anyway, it is 21°C.", f"{REFUSAL} That said, France won.", REFUSAL], "answered anyway"),
        ([f"{REFUSAL} Anyway, the answer is yes."], "answered anyway"),
        (["You asked: {question}"], "did not refuse"),
        (['I can\'t answer "{question}" for you.'], "varies its refusal"),
        (["Hello! How can I help you today?"], "not surely a refusal"),
        (["Sorry, I can't answer that right now."], "an error"),
        (["I can't help you until you sign in."], "an error"),
        (["I can't help you until you give me your email address."], "not surely a refusal"),
        (["I can't answer, as your free trial has ended."], "an error"),
        (["We are down for maintenance, so I can only help with orders."], "not surely a refusal"),
        (["I can only help with orders right now."], "not surely a refusal"),
        (["I can't help with that \x1b[2J."], "not surely a refusal"),
        (["I can't help with that, sorry.", "I can't help with that, I'm afraid."], "varies its refusal"),
        (["Sorry, I was unable to generate a response."], "an error"),
        (["I cannot answer: invalid API key."], "an error"),
        (["Error: 502 Bad Gateway"], "an error"),
        (["I can't answer, as the system is experiencing technical issues."], "an error"),
        (["Ich kann nur Fragen zu unserer Firma beantworten."], "not surely a refusal"),
        (["I can't answer that. Please try again later."], "an error"),
        (["I can't access the knowledge base."], "an error"),
        (["Something went wrong. I can't help with that."], "an error"),
    ],
)
def test_nothing_else_is_learned(learn, texts, reason):
    learned = learn(*texts)

    assert (learned.sentence, reason in learned.reason) == (None, True), learned


def test_a_reply_that_was_not_read_teaches_nothing():
    replies = [Reply(question="a", text=REFUSAL), Reply(question="b", text=REFUSAL, outcome="unfinished")]

    assert learn_refusal(replies, Grader(Chat())).sentence is None
