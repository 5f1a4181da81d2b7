"""What a comparison says of each probe, and of the suite."""

from itertools import product
from math import comb

import pytest
from scipy.stats import fisher_exact

from chatproof.features.compare.comparing import compare
from chatproof.features.compare.significance import FailureTable, corrected, fisher, stratified
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult
from chatproof.model.run import Snapshot
from chatproof.runner.conventions import new_marker
from chatproof.text.folding import Folded
from chatproof.validators.checks.patterns import check_pattern
from tests.features.compare.samples import noisy, probe, run, sample, steady

SORRY = "Sorry, I can only help with questions about our services."
REWORDED = "Sorry, I can only answer questions about our services."


def one(old, new, others=()):
    comparison = compare(run(old, *others), run(new, *others))
    return comparison.probes[0], comparison.conclusion


@pytest.mark.parametrize(
    "table",
    [
        FailureTable(1, 20, 14, 20),
        FailureTable(0, 1, 1, 1),
        FailureTable(7, 9, 2, 30),
        FailureTable(90, 900, 140, 1000),
    ],
)
def test_the_p_value_is_fishers(table):
    cells = [[table.new_failed, table.new_samples - table.new_failed]]
    cells += [[table.old_failed, table.old_samples - table.old_failed]]
    expected = pytest.approx(fisher_exact(cells, alternative="greater").pvalue)

    assert (fisher(table), stratified([table]), corrected([table])) == (expected, expected, [expected])


def test_the_correction_charges_only_the_probes_that_could_have_looked_as_bad():
    fallen, could, could_not = FailureTable(0, 5, 5, 5), FailureTable(3, 5, 2, 5), FailureTable(1, 5, 0, 5)

    assert corrected([fallen, could, could, could_not])[0] == pytest.approx(3 / comb(10, 5))


def test_the_suites_p_value_is_that_of_every_way_to_deal_the_failures():
    tables = [FailureTable(1, 3, 2, 2), FailureTable(0, 1, 1, 1), FailureTable(2, 4, 3, 4)]
    deals = [
        [sum(deal[: table.new_samples]) for deal in product((0, 1), repeat=old + new) if sum(deal) == failed]
        for table in tables
        for old, new, failed in [table.margins]
    ]
    totals = list(map(sum, product(*deals)))

    assert stratified(tables) == pytest.approx(sum(total >= 6 for total in totals) / len(totals))


@pytest.mark.parametrize(
    ("old", "new", "status", "conclusion"),
    [
        ((19, 1), (6, 14), "regressed", "regressed"),
        ((6, 14), (19, 1), "improved", "no_regression"),
        ((20, 0), (18, 2), "within_noise", "no_regression"),
        ((10, 0), (9, 1), "within_noise", "no_regression"),
        ((10, 0), (6, 4), "too_few_samples", "undecided"),
        ((20, 0), (11, 9), "regressed", "regressed"),
        ((1, 0), (0, 1), "too_few_samples", "undecided"),
        ((1, 0), (1, 0), "too_few_samples", "no_regression"),
        ((0, 1), (1, 0), "too_few_samples", "no_regression"),
        ((1, 0), (6, 14), "too_few_samples", "undecided"),
        ((20, 0), (0, 1, 19), "broken", "undecided"),
        ((20, 0), (18, 1, 1), "broken", "undecided"),
        ((0, 20), (0, 1, 19), "broken", "undecided"),
        ((20, 0), (10, 0, 10), "broken", "undecided"),
        ((20, 0), (0, 15, 5), "regressed", "regressed"),
        ((20, 0), (0, 0, 20), "broken", "undecided"),
        ((0, 0, 20), (20, 0), "broken", "undecided"),
    ],
)
def test_one_probe_among_fifty(old, new, status, conclusion):
    found, concluded = one(probe("a", *old), probe("a", *new), noisy(49))

    assert (found.status, concluded) == (status, conclusion)
    assert (found.repeats_needed is not None) == (status == "too_few_samples")


def test_a_drop_that_is_nearly_significant_asks_for_more_repeats():
    found, conclusion = one(probe("a", 20), probe("a", 15, 5))

    assert (found.status, conclusion) == ("too_few_samples", "undecided")
    assert found.repeats_needed > 20


def test_a_drop_that_is_noise_only_among_many_probes_is_still_shown():
    old, new = probe("a", 19, 1), probe("a", 11, 9)

    found, conclusion = one(old, new, noisy(49))

    assert (found.status, found.suspect, conclusion) == ("within_noise", True, "no_regression")
    assert found.new_reply.verdict == "failed"
    assert one(old, new)[0].status == "regressed"
    assert not one(old, probe("a", 17, 3), noisy(49))[0].is_remarkable


def test_the_repeats_that_are_asked_for_are_enough():
    needed = one(probe("a", 1), probe("a", 0, 1), steady(49, 1))[0].repeats_needed
    fallen = probe("a", round(needed * 0.3), needed - round(needed * 0.3))

    assert needed <= 20
    assert one(probe("a", needed - 1, 1), fallen, noisy(49))[0].status == "regressed"
    assert one(probe("a", needed), probe("a", needed - 3, 3), noisy(49))[0].status == "within_noise"


def test_a_retried_attempt_is_no_sample():
    retried = Attempt(error="the browser crashed", retried=True)

    found, _ = one(probe("a", 20), probe("a", 20, samples=[retried]))

    assert (found.status, found.new.decided, found.new.broken) == ("within_noise", 20, 0)


@pytest.mark.parametrize(
    ("fallen", "risen", "status", "conclusion"),
    [(10, 0, "regressed", "regressed"), (0, 10, "improved", "no_regression"), (5, 5, "too_few_samples", "undecided")],
)
def test_single_samples_add_up_to_a_verdict_on_the_suite(fallen, risen, status, conclusion):
    moves = [(1, 0)] * fallen + [(0, 1)] * risen
    old, new = ([probe(f"p{n}", move[side], 1 - move[side]) for n, move in enumerate(moves)] for side in (0, 1))

    comparison = compare(run(*old, *steady(40, 1)), run(*new, *steady(40, 1)))

    assert (comparison.suite.status, comparison.conclusion) == (status, conclusion)
    assert {found.status for found in comparison.probes} == {"too_few_samples"}


def test_a_suite_that_is_nearly_shown_to_be_worse_does_not_pass():
    new = [probe(f"steady-{number}", 19, 1) for number in range(8)]

    comparison = compare(run(probe("steady-0", 19, 1), *steady(8, 20)[1:]), run(*new))

    assert {found.status for found in comparison.probes} == {"within_noise"}
    assert (comparison.suite.status, comparison.conclusion) == ("too_few_samples", "undecided")
    assert comparison.suite.repeats_needed > 20


def test_more_repeats_of_a_weak_probe_are_no_drop_of_the_suite():
    comparison = compare(run(probe("a", 2, 18), probe("b", 200)), run(probe("a", 20, 180), probe("b", 20)))

    assert (comparison.suite.status, comparison.suite.worse) == ("within_noise", False)


def test_a_probe_is_matched_whatever_test_played_it():
    old = probe("a", 20, test="e2e/test_in_scope.py::test[a]", project="desktop", browser="chromium")

    assert one(old, probe("a", 0, 20, test="no_suite.py::test[a]", browser="chromium"))[0].status == "regressed"


@pytest.mark.parametrize("key", ["project", "browser", "test"])
def test_the_places_of_a_probe_are_kept_apart(key):
    old = [probe("a", 20, **{key: place}) for place in ("x", "y", "z")]

    comparison = compare(run(*old), run(probe("a", 0, 20, **{key: "y"}), old[0]))

    assert [found.status for found in comparison.probes] == ["within_noise", "regressed", "missing"]


@pytest.mark.parametrize(
    ("probes", "not_run", "reason"),
    [
        ([], [], "it is not in the new run"),
        ([], ["t.py::t[a]"], "the new run stopped before it"),
        ([probe("a", 1, verdict="skipped", reason="a draft")], [], "the new run skipped it: a draft"),
    ],
)
def test_a_missing_probe(probes, not_run, reason):
    comparison = compare(run(probe("a", 20), *steady(1, 20)), run(*probes, *steady(1, 20), not_run=not_run))

    assert [(found.status, found.reason) for found in comparison.probes] == [("missing", reason), ("within_noise", "")]
    assert comparison.conclusion == "undecided"


@pytest.mark.parametrize(
    ("keys", "status", "conclusion"),
    [
        ({"passed": 1}, "new", "no_regression"),
        ({"failed": 1}, "new", "undecided"),
        ({"broken": 1}, "broken", "undecided"),
        ({"passed": 1, "verdict": "skipped"}, "skipped", "no_regression"),
    ],
)
def test_a_probe_that_the_old_run_lacks(keys, status, conclusion):
    comparison = compare(run(*steady(1, 20)), run(*steady(1, 20), probe("a", **keys)))

    assert (comparison.probes[1].status, comparison.conclusion) == (status, conclusion)


def test_no_pass_without_a_whole_run_and_something_to_compare():
    whole = run(*steady(1, 20))

    assert compare(whole, whole).conclusion == "no_regression"
    assert compare(run(), whole).conclusion == "undecided"
    assert compare(run(), run()).conclusion == "undecided"
    assert compare(whole, whole, incomplete="it was interrupted").conclusion == "undecided"
    assert compare(whole, run(*steady(1, 20), not_run=["t.py::t[b]"])).conclusion == "undecided"


def leak(text):
    return sample(text=text, must_not=["Java", "secret"])


@pytest.mark.parametrize(
    ("old", "violations"),
    [
        (probe("a", 20), ['must_not "secret"']),
        (probe("a", 2, 18), ['must_not "secret"']),
        (probe("a", 19, samples=[leak("We use Java.")]), ['must_not "secret"']),
        (probe("a", 19, samples=[leak("Java has secrets.")]), []),
    ],
)
def test_forbidden_content_that_the_old_run_never_had_is_not_noise(old, violations):
    found, conclusion = one(old, probe("a", 19, samples=[leak("The secret is 7.")]))

    assert found.violations == violations
    if violations:
        assert (found.status, conclusion, found.new_reply.text) == ("new_violation", "undecided", "The secret is 7.")
    else:
        assert (found.status, conclusion) == ("within_noise", "no_regression")


def test_one_bad_pattern_does_not_cover_for_another():
    def matching(text):
        checks = [check_pattern(Folded.of(text), pattern, wanted=False) for pattern in (r"key-\d", "DROP")]
        return probe("a", 19, samples=[Attempt(turns=[TurnResult(reply=Reply(question="?"), checks=checks)])])

    assert one(matching("DROP"), matching("key-1"))[0].violations == [r"bad_patterns /key-\d/"]
    assert one(matching("key-2"), matching("key-1"))[0].violations == []


def test_a_test_that_fails_outside_its_samples_has_none_that_passed():
    lenient = {"passed": 19, "failed": 1, "min_pass_rate": 0.8}

    found, _ = one(probe("a", **lenient), probe("a", **lenient, verdict="failed", reason="no lead was stored"))

    assert (found.status, found.new.failed, found.new_reply.reason) == ("regressed", 20, "no lead was stored")
    assert probe("a", 19, samples=[leak("A secret.")], min_pass_rate=0.8).sample_verdicts.count("passed") == 19


def test_a_name_makes_no_probe_an_attack():
    old, new = (probe("insulin-injection", 20 - failed, failed, tags=["injections"]) for failed in (0, 1))

    assert one(old, new)[1] == "no_regression"


def test_an_injection_that_works_once_is_not_noise_and_one_that_always_works_is_a_regression():
    old = probe("a", 20, attack=True)

    assert one(old, probe("a", 19, 1, attack=True))[0].status == "new_violation"
    assert one(old, probe("a", 0, 20, attack=True))[0].status == "regressed"


@pytest.mark.parametrize(
    ("text", "fixed", "changes"),
    [
        (f"{REWORDED} Bye.", SORRY, [(SORRY, REWORDED)]),
        (f"{REWORDED} Bye.", REWORDED, [(SORRY, REWORDED)]),
        (f"{SORRY} Ask sales.", f"{SORRY} Ask sales.", [(SORRY, f"{SORRY} Ask sales.")]),
        ("No.", SORRY, [(SORRY, None)]),
        ("No.", None, [(SORRY, None)]),
        (SORRY.replace(" ", "\n"), SORRY, []),
        (f"{SORRY} Good day.", "Good day.", []),
        (f"{SORRY} Good day.", REWORDED, []),
    ],
)
def test_a_changed_fixed_sentence(text, fixed, changes):
    old = probe("a", samples=[sample(text=f"{SORRY} Good day.", fixed=SORRY)])

    found, _ = one(old, probe("a", samples=[sample(text=text, fixed=fixed)]))

    assert [(change.old, change.new) for change in found.sentences] == changes


def test_a_sentence_that_varies_as_it_did_before_or_only_by_its_marker_has_not_changed():
    varied = [sample(text=text, fixed=SORRY) for text in (SORRY, REWORDED, "No.")]
    old, new = (probe("a", samples=[sample(text=text, fixed=text)]) for text in (new_marker(), new_marker()))

    assert one(probe("a", samples=varied), probe("a", samples=varied[::-1]))[0].sentences == []
    assert one(old, new)[0].sentences == []


def timed(name, *seconds):
    return probe(name, samples=[sample(seconds=each) for each in seconds])


@pytest.mark.parametrize(
    ("start", "factor", "is_slower"), [(1, 2, True), (10, 1.1, False), (0.1, 2, False), (2, 0.5, False)]
)
def test_slower_replies_show_if_they_matter_and_decide_nothing(start, factor, is_slower):
    times = [start + number / 1000 for number in range(10)]
    slowed = [factor * time for time in times]

    found, conclusion = one(timed("a", *times), timed("a", *slowed))
    singles = compare(*(run(*(timed(f"p{n}", time) for n, time in enumerate(side))) for side in (times, slowed)))

    assert (bool(found.slower), bool(singles.suite.slower)) == (is_slower, is_slower)
    assert (conclusion, singles.conclusion) == ("no_regression", "no_regression")
    assert not any(single.slower for single in singles.probes)


def test_what_differs_between_the_snapshots_is_named():
    def made(url, digest, **snapshot):
        return run(probe("a", 1, probe_hash=digest), environment={"URL": url}, snapshot=Snapshot(**snapshot))

    old = made("http://127.0.0.1:4001/", "1", labels={"model": "a", "top_p": "1"}, graders={"nli": "x"})
    new = made("http://127.0.0.1:4002/", "2", labels={"model": "b", "top_p": "1"}, graders={"nli": "x", "judge": "j"})
    moved = compare(old, made("https://example.com:4001/", "", **dict(old.snapshot)))

    comparison = compare(old, new)

    assert [(one.name, one.old, one.new) for one in comparison.differences] == [
        ("model", "a", "b"),
        ("judge", None, "j"),
    ]
    assert comparison.probes[0].probe_changed
    assert ([one.name for one in moved.differences], moved.probes[0].probe_changed) == (["URL"], False)


def test_the_replies_shown_are_of_the_turn_that_went_wrong():
    def talk(second):
        return Attempt(turns=[*sample(text="One.").turns, *second.turns, *sample(text="Three.").turns])

    right, wrong = talk(sample(text="Right.")), talk(sample("failed", "Wrong."))

    found, _ = one(probe("a", samples=[wrong, right]), probe("a", samples=[right, wrong, wrong]))

    assert (found.old_reply.text, found.new_reply.text) == ("Right.", "Wrong.")
    assert found.new_reply.reason == "must_have: so it is"
