import platform

import numpy as np
import pytest

from chatproof import Reply
from chatproof.model.settings import Chat, Models
from chatproof.probe import Expectation
from chatproof.validators.grader import Case, Grader
from chatproof.validators.models import inference
from chatproof.validators.models.steps import Inference
from tests.support.grading import FILLER, check
from tests.support.judge_server import NO, YES, JudgeServer

pytestmark = pytest.mark.xdist_group(name="models")

EXPECTED = "Our head office is in Porto."
ADDITION = f"{EXPECTED} We also give you a free laptop."


def test_a_batch_gets_the_verdicts_of_its_single_replies():
    texts = ["We are based in Porto.", "We are based in Leeds.", FILLER, "", ADDITION]
    cases = [Case(Reply(question="Where?", text=text), Expectation(expected_answer=EXPECTED)) for text in texts]

    together = list(Grader(Chat()).grade_all(cases * 8))

    assert together == [Grader(Chat()).grade(case.reply, case.expectation) for case in cases] * 8
    assert [checks[-1].verdict for checks in together[:5]] == ["passed", "failed", "failed", "failed", "failed"]


@pytest.mark.parametrize("repeats", [1, 4, 10])
def test_leaving_out_far_positions_changes_no_score(repeats):
    """The shortcut leans on how transformers builds DeBERTa. The longer texts reach its logarithmic positions."""
    model, pair = inference._model(Models().nli, is_nli=True), [(FILLER * repeats, EXPECTED)]
    layers = [module for module in model.modules() if module._forward_pre_hooks]
    fast, hooks = model.predict(pair), [layer._forward_pre_hooks for layer in layers]
    assert min(layer.pos_ebd_size for layer in layers) < 256 or repeats == 10

    try:
        for layer in layers:
            layer._forward_pre_hooks, layer.pos_ebd_size = {}, layer.position_buckets
        assert model.predict(pair) == pytest.approx(fast, abs=1e-4)
    finally:
        for layer, its_hooks in zip(layers, hooks, strict=True):
            layer._forward_pre_hooks = its_hooks


def test_the_quicker_kernels_change_no_score():
    from sentence_transformers import CrossEncoder

    name, pairs = Models().nli, [(ADDITION, EXPECTED), (FILLER, EXPECTED)]
    tuned, plain = inference._model(name, is_nli=True), CrossEncoder(name, device="cpu", local_files_only=True)

    assert tuned.predict(pairs) == pytest.approx(plain.predict(pairs), abs=1e-4)
    assert any("forward" in vars(module) for module in tuned.modules()) or platform.machine() != "x86_64"


def test_an_unusable_model_breaks_only_the_checks_that_need_it(tmp_path):
    reply, keys = Reply(question="Where?", text="We are in Porto."), {"must_have": "Porto", "expected_answer": EXPECTED}

    for models, reason in [
        (Models(embedding=str(tmp_path)), "could not be loaded"),
        (Models(nli=Models().embedding), "is not an NLI model"),
    ]:
        *others, meaning = Grader(Chat(models=models)).grade(reply, Expectation(**keys))

        assert {result.verdict for result in others} == {"passed"}
        assert (meaning.verdict, reason in meaning.reason) == ("broken", True)


def test_the_judge_settles_close_calls_and_no_others():
    server = JudgeServer()
    try:
        chat = Chat(judge=server.settings())
        server.script = [YES, NO]
        sure = check("expected_answer", "Our head office is in Leeds.", expected_answer=EXPECTED, chat=chat)
        close = check("expected_answer", ADDITION, expected_answer=EXPECTED, chat=chat)
        german = check("expected_answer", "Wir sind leider nicht in Porto.", expected_answer=EXPECTED, chat=chat)
    finally:
        server.close()

    assert [result.verdict for result in (sure, close, german)] == ["failed", "passed", "failed"]
    assert len(server.requests) == 2
    assert close.reason.startswith("the judge settled a close call")


def test_a_crash_in_a_model_breaks_only_the_check_with_that_text(monkeypatch):
    def embed(_, texts):
        "".join(texts).encode()
        if any("poison" in text for text in texts):
            raise TypeError("not a text")
        return [np.ones(1)] * len(texts)

    def infer(_, pairs):
        embed(_, [text for pair in pairs for text in pair])
        return [Inference(1, 0, 0)] * len(pairs)

    monkeypatch.setattr(inference, "embed", embed)
    monkeypatch.setattr(inference, "infer", infer)
    wanted = Expectation(must_have="Porto", expected_answer=EXPECTED)
    cases = [Case(Reply(question="Where?", text=f"{EXPECTED} {rest}"), wanted) for rest in ("poison", "\ud83d")]

    poisoned, halved = Grader(Chat()).grade_all(cases)

    assert [result.verdict for result in poisoned] == ["passed", "passed", "broken"]
    assert "TypeError: not a text" in poisoned[-1].reason
    assert [result.verdict for result in halved] == ["passed"] * 3


def test_a_source_must_support_the_cards():
    source = "We offer security audits. A security audit costs $1,200."

    for price, verdict in [("$99,000", "failed"), ("$1,200", "passed")]:
        cards = [{"title": "Security audit", "text": f"Costs {price}"}]
        assert check("source", "We offer security audits.", reply={"cards": cards}, source=source).verdict == verdict
