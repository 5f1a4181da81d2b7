"""How the verdict puts the wordings of a probe together."""

from chatproof.model.gate import Known
from chatproof.model.run import Gate, Run
from chatproof.model.wording import Wording
from chatproof.reports.allure.first_screen import with_verdict
from chatproof.reports.gate import standing
from chatproof.reports.verdict import ReleaseVerdict
from tests.reports.samples import attempt, result


def wording(suffix, verdict, question=None, **keys):
    question = question or f"Price{suffix}?"
    asked = Wording(id="price", kind="phrasing" if suffix else "question", question=question)
    return result(f"price{suffix}", verdict, wording=asked, attempts=[attempt(verdict, question, decides=True)], **keys)


def sections_of(*results):
    return {section.name: section.entries for section in ReleaseVerdict.of(Run(probes=list(results))).sections}


def test_a_known_failure_is_not_called_mended_while_one_wording_fails():
    known = {"known_failure": Known(reason="BOT-1")}

    partly = sections_of(wording("", "passed", **known), wording("+a", "failed", **known))
    wholly = sections_of(wording("", "passed", **known), wording("+a", "passed", **known))

    assert "known_but_passing" not in partly
    assert partly["known"][0].notes == ["1 of 2 wordings passed"]
    assert [entry.name for entry in wholly["known_but_passing"]] == ["price (2 wordings)"]


def test_each_project_has_its_own_count():
    results = [
        wording(suffix, verdict, project=project).model_copy(update={"test": f"t.py::t[{project}-price{suffix}]"})
        for project, verdicts in {"a": ["failed", "failed"], "b": ["passed", "failed"]}.items()
        for suffix, verdict in zip(["", "+x"], verdicts, strict=True)
    ]

    assert [(entry.name, entry.notes[-1]) for entry in sections_of(*results)["blockers"]] == [
        ("price [a]", "0 of 2 wordings passed"),
        ("price [b]", "1 of 2 wordings passed"),
    ]


def test_one_wrong_answer_to_every_wording_is_no_outage():
    results = [wording(suffix, "failed", severity="minor") for suffix in ("", "+a", "+b")]
    unrelated = [one.model_copy(update={"wording": None}) for one in results]

    assert standing(Run(probes=results, gate=Gate(fail_on="normal"))) == "passed"
    assert standing(Run(probes=unrelated, gate=Gate(fail_on="normal"))) == "broken"


def test_a_wording_stays_text_in_the_report():
    page = with_verdict("<body>", Run(probes=[wording("", "failed"), wording("+a", "passed", "<img src=x>")]), {})

    assert "&#10003; &lt;img src=x&gt;" in page
    assert "<img" not in page
