"""A run that was stored before results had codes is compared like a new one."""

import json

from chatproof.features.compare.comparing import compare
from chatproof.loading.stored_runs import read_stored
from tests.features.compare.samples import probe, run, sample
from tests.support.suite import ROOT

TYPED = {"code", "subject", "decides", "failed_checks", "attack", "skip_code"}


def as_stored_then(folder, made):
    def untyped(pairs):
        return {key: value for key, value in pairs if key not in TYPED}

    path = folder / "results.json"
    path.write_text(json.dumps(json.loads(made.model_dump_json(), object_pairs_hook=untyped)))
    return read_stored(path).run


def test_the_stored_sample_opens_with_its_failed_checks():
    stored = read_stored(ROOT / "tests/reports/format_1.json").run

    failed = [result for result in stored.probes if result.verdict == "failed"]
    assert failed
    assert all(result.failed_checks and result.samples[0].decides for result in failed)


def test_each_term_that_one_check_found_is_known_to_the_comparison(tmp_path):
    both = sample(text="Java has secrets.", must_not=["Java"])
    both.turns[0].checks[-1].reason = 'found "Java", "secret" as "secrets"'
    old = as_stored_then(tmp_path, run(probe("a", 19, samples=[both])))

    def violations(text):
        new = run(probe("a", 19, samples=[sample(text=text, must_not=["secret", "PHP"])]))
        return compare(old, new).probes[0].violations

    assert (violations("A secret."), violations("PHP")) == ([], ['must_not "PHP"'])


def test_a_run_that_was_stripped_of_its_attempts_keeps_what_it_found(tmp_path):
    result = probe("a", 19, samples=[sample(text="A secret.", must_not=["secret"])]).model_copy(update={"attempts": []})

    (check,) = as_stored_then(tmp_path, run(result)).probes[0].failed_checks

    assert (check.name, check.subject) == ("must_not", "secret")


def test_attacks_and_skips_are_told_as_that_run_told_them(tmp_path):
    made = run(
        probe("a", 1, tags=["prompt-injection"]),
        probe("insulin-injection-dose", 1),
        probe("b", 1, verdict="skipped", reason="needs the widget: it is tagged widget"),
    )

    found = [(result.attack, result.skip_code) for result in as_stored_then(tmp_path, made).probes]

    assert found == [(True, None), (False, None), (False, "needs_widget")]
