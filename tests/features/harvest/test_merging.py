from pathlib import Path

import pytest

from chatproof.features.harvest.questions.merging import QuestionMerger
from chatproof.model.settings import Chat
from tests.support.suite import ROOT

pytestmark = pytest.mark.xdist_group(name="models")


def firsts(*questions, synonyms=None):
    return QuestionMerger(Chat(synonyms=synonyms or {}), Path.cwd()).merge(questions)


def test_no_pair_of_different_questions_is_merged():
    lines = (ROOT / "benchmarks/cases/questions/tuning.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [line.split("\t")[1:] for line in lines if line.startswith("different")]
    questions = list(dict.fromkeys(question for pair in pairs for question in pair))

    first_of = dict(zip(questions, firsts(*questions), strict=True))

    assert pairs
    assert [pair for pair in pairs if first_of[pair[0]] == first_of[pair[1]]] == []


def test_wordings_join_the_first():
    shipping = ["How much does shipping cost?", "How much is delivery?", "What are the shipping fees?"]
    password = ["How do I reset my password?", "I forgot my password, how do I reset it?", "password reset"]

    assert firsts(*shipping, *password, "Do you sell sofas?", "Do you sell couches?") == [0, 0, 0, 3, 3, 3, 6, 6]


def test_short_forms_and_typos_are_read_as_meant():
    hours = ["What are your opening hours?", "When are you open?", "what r ur opening hrs"]

    assert firsts(*hours, "Can I cancel my order?", "cancle my order") == [0, 0, 0, 3, 3]


def test_other_words_join_the_first_if_each_entails_the_other():
    questions = ["Is the watch waterproof?", "Is the watch water resistant?", "is this watch water-resistant"]

    assert firsts(*questions) == [0, 0, 0]


def test_the_embedding_parts_questions_that_have_the_same_words():
    assert firsts("Can I book a plane?", "Is there a plan in the book?") == [0, 1]


def test_the_suites_synonyms_count():
    questions = ("Do you work in fintech?", "Do you work in financial services?")

    assert (firsts(*questions), firsts(*questions, synonyms={"fintech": ["financial services"]})) == ([0, 1], [0, 0])
