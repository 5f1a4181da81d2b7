"""The pytest plugin of `chatproof sabotage`: run each test as it is, and then break the replies of those that pass."""

from argparse import Namespace
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import allure_commons
import pytest

from chatproof.browser.session.site import Site
from chatproof.console.exiting import Status
from chatproof.console.pytest_run import did_not_start, run_pytest
from chatproof.errors import InputError
from chatproof.features.sabotage.grading import BreakGrader
from chatproof.features.sabotage.page.live import ContextSetup, Misreadings, ReaderBreaks, Saboteur
from chatproof.features.sabotage.page.playback import TrafficRecording
from chatproof.features.sabotage.report import score_line, score_of, write_sabotage_summary, write_trials
from chatproof.features.sabotage.rerun import Graded, Rerunner, Target, target_of, turns_asked_by
from chatproof.features.sabotage.reuse import Record, recent_runs
from chatproof.features.sabotage.verdicts import NO_REPLY, after_the_breaks, before_the_breaks, needlessly_accepted
from chatproof.model.result import Attempt, Result, TurnResult
from chatproof.model.run import Run
from chatproof.model.sabotage import Trial, checked_survivor_name
from chatproof.plugin.chat import REPLAY
from chatproof.plugin.failures import WrongReplyError
from chatproof.plugin.private_pytest import is_expected_to_fail, will_run
from chatproof.plugin.recorder import RECORDER, unredacted_result
from chatproof.plugin.repeating import in_session
from chatproof.plugin.rerun_command import rerun_command
from chatproof.plugin.scripted import is_scripted
from chatproof.plugin.selection import has_an_effect
from chatproof.plugin.state import PROBE, PROBE_ATTEMPTS, State, probe_of
from chatproof.reports.allure.files import AllureFiles
from chatproof.reports.safe_text import for_terminal
from chatproof.runner.runner import Runner
from chatproof.system.background import map_ahead

# The models take the work of several in one batch.
_GRADED_AT_ONCE = 4
_HIDDEN = "(not shown, as the reply holds a secret)"
_XFAIL = "it is marked xfail, so no break could turn it red"
_NOT_REPLAYED = "it is written by hand with an upload, a form or a wait, which cannot be played again with a break"
_NO_QUESTION = "it was not seen to ask the bot anything"


def sabotage_suite(
    arguments: list[str], url: str | None, workers: int | None, out: Path | None, accepted: list[str], *, is_fresh: bool
) -> Status:
    """Runs the command."""
    try:
        plugin = Sabotage(list(map(checked_survivor_name, accepted)), may_reuse=not is_fresh)
    except ValueError as error:
        did_not_start(arguments, out, "sabotage")
        raise InputError(f"--accept: {error}") from None
    arguments = [*arguments, "--tracing=off", "--screenshot=off", "--video=off"]
    return run_pytest(arguments, url, workers, out, "sabotage", [plugin])


class Sabotage:
    """Joins a run through the hooks of `plugin.hooks`, and takes over pytest's loop of tests."""

    def __init__(self, accepted: list[str], *, may_reuse: bool) -> None:
        self._accepted, self._may_reuse = accepted, may_reuse
        self._setup = ContextSetup()
        self._of_probes = Saboteur(), TrafficRecording()
        self._watched: dict[pytest.Item, tuple[Saboteur, TrafficRecording]] = {}
        self._reused: dict[str, Attempt] = {}
        self._failed_before: dict[str, Attempt] = {}
        self._runner: Runner | None = None

    def pytest_chatproof_start(self, state: State, options: Namespace) -> None:
        for flag, is_given, fix in [
            ("-n", state.invocation.shared or getattr(options, "numprocesses", None), "use --workers"),
            ("--shard", options.shard, "name some of the probe files instead"),
            ("--repeat", options.repeat, "one reply of each test is enough"),
            ("--typos", options.typos, "all wordings of a probe have the same checks"),
        ]:
            if is_given:
                raise InputError(f"{flag}: `chatproof sabotage` does not take it; {fix}")
        del state.suites[1:]
        self._state, self._has_a_page = state, state.suite.channel == "browser"
        self._accepted[:0] = state.suite.settings.chat.accepted_survivors
        # Now, as the output folder is about to be cleared.
        folders = [state.folder.path.parent, state.folder.path] if self._may_reuse else []
        self._record = Record(recent_runs(*folders), state.suite)
        state.suite.secrets.keep_until_reported("sabotage")  # a reply is quoted again long after its test

    def pytest_chatproof_site(self, site: Site) -> None:
        self._setup.site, site.on_context = site, self._setup.attach

    def pytest_chatproof_runner(self, runner: Runner) -> None:
        self._runner = runner

    def pytest_chatproof_finish(self, run: Run, allure: AllureFiles | None) -> None:
        run.environment = {"Sabotage": str(score_of(run)), **run.environment}
        if allure:
            write_trials(allure, run)

    def pytest_chatproof_summary(self, terminal: pytest.TerminalReporter, run: Run) -> bool:
        # pytest's own last lines would count the tests as they are.
        terminal.config.option.verbose, terminal.reportchars = -2, ""
        write_sabotage_summary(terminal, run, self._state, list(self._closing_lines()))
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed or session.config.option.collectonly or session.config.option.setuponly:
            return None
        terminal, results = session.config.get_terminal_writer(), self._state.results
        self._skip_or_reuse(session.items)
        try:
            targets = self._run_as_they_are(session)
        finally:
            for result in list(results.by_test.values()):
                results.add(before_the_breaks(result, self._failed_before.get(result.test)))
        if targets:
            terminal.line()
            terminal.sep("=", "breaking the replies")
        with _unreported(session.config):
            for result in self._break_all(targets):
                results.add(result)
                terminal.line(score_line(result), red=result.verdict == "failed", yellow=result.verdict == "broken")
                terminal.flush()
        return True

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Fails a test as it failed before, ahead of its fixtures, which may ask the bot too."""
        __tracebackhide__ = True
        if failed := self._failed_before.get(item.nodeid):
            raise WrongReplyError(failed.failure or failed.reason)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if (failed := self._failed_before.get(item.nodeid)) and report.when == "setup" and report.failed:
            report.when = "call"  # or pytest would show an error of a fixture
            report.sections.append(("From the record", for_terminal(failed.failure or failed.reason)))
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield
        if item in self._watched and not (REPLAY in item.stash or turns_asked_by(item)):
            (saboteur, recording), chat = self._watched[item], self._state.suite.settings.chat
            saboteur.await_the_reply(2 * chat.quiet_time / 1000, chat.reply_timeout / 1000, recording.is_under_way)

    def _skip_or_reuse(self, items: Sequence[pytest.Item]) -> None:
        """Skips the tests that have no reply to break, and gives the others what is on record of them."""
        for item in items:
            if reason := _why_skipped(item):
                item.add_marker(pytest.mark.skip(reason=reason))
            elif probe := probe_of(item):
                item.stash[PROBE] = probe.model_copy(update={"repeat": 1})
        probes = {item: probe_of(item) for item in filter(will_run, items)}
        regraded = self._record.regraded(list(filter(None, probes.values())), self._state.grader)
        self._reused = {name: attempt for name, attempt in regraded.items() if attempt.verdict == "passed"}
        for item, probe in probes.items():
            if probe and probe.id in self._reused:
                item.stash[PROBE_ATTEMPTS] = [self._reused[probe.id]]
            elif failed := self._record.failure_of(item, regraded.get(probe.id) if probe else None):
                self._failed_before[item.nodeid] = failed
                item.stash[PROBE_ATTEMPTS] = [failed.model_copy()]

    def _closing_lines(self) -> Iterator[str]:
        for name in needlessly_accepted(self._accepted, list(self._state.results.by_test.values())):
            yield f"Warning: {name} is accepted, but is now caught; remove it"
        recorded = {"Probes whose replies were": self._reused, "Tests whose failure was": self._failed_before}
        for what, attempts in recorded.items():
            if since := min((attempt.started_at for attempt in attempts.values()), default=None):
                yield f"{what} on record: {len(attempts)}, from {since:%Y-%m-%d %H:%M} UTC on. --fresh asks again."
        instead = f"Played back instead: {self._setup.messages_played_back}."
        rest = instead if self._has_a_page else "The breaks in the page were left out, as there is none."
        yield f"Messages to the bot: {self._setup.messages_sent}. {rest}"

    def _run_as_they_are(self, session: pytest.Session) -> list[Target]:
        targets = []
        for item, following in zip(session.items, [*session.items[1:], None], strict=False):
            if not probe_of(item):
                self._watched[item] = Saboteur(), TrafficRecording()
            watcher, recording = self._watched.get(item, self._of_probes)
            with self._setup.attaching(watcher, recording):
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following or in_session(item))
            result = unredacted_result(item)
            is_asked = result and result.id not in self._reused and result.test not in self._failed_before
            attempts = result.attempts if result and is_asked else []
            turns = [turn for attempt in attempts for turn in attempt.turns]
            sent = sum(turn.reply.outcome != "not_sent" and turn.action != "wait" for turn in turns)
            self._setup.count(sent if probe_of(item) else sent or len(watcher.turns))
            if result and result.verdict == "passed" and (why := _why_not_broken(item)):
                skipped = result.model_copy(update={"verdict": "skipped", "reason": why})
                self._state.results.add(self._state.suite.secrets.redact_result(skipped))
            elif result and result.verdict == "passed":
                targets.append(target_of(item, result, watcher))
            if reason := session.shouldfail or session.shouldstop:
                raise session.Failed(reason)
        return targets

    def _break_all(self, targets: Sequence[Target]) -> Iterator[Result]:
        reader = self._break_in_the_page([one for one in targets if probe_of(one.item)]) if self._has_a_page else None
        grader = BreakGrader([passed for one in targets for passed in one.passed_replies], self._state.grader, reader)

        def grade_breaks(one: Target) -> list[Graded]:
            return [(passed, graded) for passed in one.passed_replies for graded in grader.grade_breaks(passed)]

        for one, graded in zip(targets, map_ahead(grade_breaks, targets, _GRADED_AT_ONCE), strict=True):
            if graded and one.item in self._watched:
                graded = list(Rerunner(one, self._setup, *self._watched[one.item]).grade(graded))
            yield self._judged(one, list(map_ahead(partial(self._trial, grader, one), graded, _GRADED_AT_ONCE)))

    def _break_in_the_page(self, probes: Sequence[Target]) -> Misreadings:
        """Tries the breaks in the page on one probe's reply: an ordinary question's, if there is one."""
        openers = [
            (one, first)
            for one in probes
            if not has_an_effect(one.item)  # it may be asked again for real
            if (first := one.result.turns[0]).action in ("ask", "choose")
            if first.reply.outcome == "answered" and first.reply.sent.strip()
        ]
        if not (self._runner and openers):
            return Misreadings()
        opener, first = min(openers, key=lambda pair: _oddities(pair[1]))
        right, earlier = first.reply, (passed.previous_text for one in probes for passed in one.passed_replies)
        return ReaderBreaks(self._runner.player, self._setup, right, first.action == "choose").run(
            None if opener.result.id in self._reused else self._of_probes,
            next((text for text in earlier if text not in ("", right.text)), ""),
        )

    def _trial(self, grader: BreakGrader, one: Target, graded: Graded) -> Trial:
        """Returns a break's stored result. It quotes no reply with a secret, which a break may have disguised."""
        trial = grader.trial(*graded, is_by_hand=one.item in self._watched)
        if one.uses_only_page and trial.remedy.startswith("chat."):
            trial.remedy = f"reply = chat.ask(question); {trial.remedy}"
        if self._state.suite.secrets.find(f"{graded[0].reply.text}\n{trial.text}"):
            trial.text, trial.reason, trial.remedy = (
                text and _HIDDEN for text in (trial.text, trial.reason, trial.remedy)
            )
        return trial

    def _judged(self, one: Target, trials: list[Trial]) -> Result:
        result = after_the_breaks(one.result, trials, self._accepted)
        if one.uses_only_page and not one.passed_replies:
            was_unread = "no reply to its question was seen in the page, so there is none to break"
            result.verdict, result.reason = ("broken", was_unread) if one.replies else ("skipped", _NO_QUESTION)
        if result.verdict in ("failed", "broken"):
            result.rerun = rerun_command(one.item, self._state)
        return self._state.suite.secrets.redact_model(result)


def _oddities(turn: TurnResult) -> tuple[bool, ...]:
    """Tells how far a turn is from a plain question and answer. A form's labels stay when its bubble is blanked."""
    return bool(turn.reply.form), turn.action == "choose", turn.expect != "answer"


def _why_skipped(item: pytest.Item) -> str | None:
    if is_scripted(item):
        return "its replies are scripted, so none is the bot's"
    if probe := probe_of(item):
        return NO_REPLY if all(turn.expect == "not_sent" for turn in probe.conversation()) else None
    return "each trial would run it again, and leave another record" if has_an_effect(item) else None


def _why_not_broken(item: pytest.Item) -> str | None:
    """Returns why no reply of a test that has just passed can be broken, if that is so."""
    if is_expected_to_fail(item):
        return _XFAIL
    return _NOT_REPLAYED if any(turn.action not in ("ask", "choose") for turn in turns_asked_by(item)) else None


@contextmanager
def _unreported(config: pytest.Config) -> Iterator[None]:
    """Keeps the recorder and Allure from making a result of each further run of a test."""
    plugins = config.pluginmanager
    taken = {name: plugins.unregister(name=name) for name in (RECORDER, "allure_listener")}
    allure_commons.plugin_manager.unregister(taken["allure_listener"])
    try:
        yield
    finally:
        allure_commons.plugin_manager.register(taken["allure_listener"])
        for name, plugin in taken.items():
            plugins.register(plugin, name)
