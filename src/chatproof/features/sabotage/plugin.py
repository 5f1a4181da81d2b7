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
from chatproof.features.sabotage.allure import write_trials
from chatproof.features.sabotage.grading import BreakGrader, BreakResult, grade_by_rerunning
from chatproof.features.sabotage.page.live import ContextSetup, ReaderBreaks
from chatproof.features.sabotage.page.playback import TrafficRecording
from chatproof.features.sabotage.page.saboteur import Saboteur
from chatproof.features.sabotage.passed_reply import PassedReply
from chatproof.features.sabotage.report import score_line, score_of, write_sabotage_summary
from chatproof.features.sabotage.rerun import Rerunner
from chatproof.features.sabotage.reuse import reusable
from chatproof.features.sabotage.targets import Target, target_of
from chatproof.features.sabotage.verdicts import NO_REPLY, after_the_breaks, before_the_breaks, needlessly_accepted
from chatproof.model.result import Attempt, Result, Run
from chatproof.model.sabotage import Trial, checked_survivor_name
from chatproof.plugin.chat import CHAT
from chatproof.plugin.hooks import Replay
from chatproof.plugin.private_pytest import is_expected_to_fail
from chatproof.plugin.recorder import RECORDER, unredacted_result
from chatproof.plugin.repeating import in_session
from chatproof.plugin.rerun_command import rerun_command
from chatproof.plugin.scripted import is_scripted
from chatproof.plugin.selection import has_an_effect
from chatproof.plugin.state import PROBE, PROBE_ATTEMPTS, State, probe_of
from chatproof.reports.allure.files import AllureFiles
from chatproof.reports.results_json import read_run
from chatproof.runner.runner import Runner
from chatproof.system.background import map_ahead

# The models take the work of several in one batch.
_GRADED_AT_ONCE = 4
_HIDDEN = "(not shown, as the reply holds a secret)"
_XFAIL = "it is marked xfail, so no break could turn it red"
_SCRIPTED = "its replies are scripted, so none is the bot's"
_HAS_AN_EFFECT = "each trial would run it again, and leave another record"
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
        self._runner: Runner | None = None
        self._rerunner: Rerunner | None = None

    def pytest_chatproof_start(self, state: State, options: Namespace) -> None:
        for flag, is_given, fix in [
            ("-n", state.invocation.shared or getattr(options, "numprocesses", None), "use --workers"),
            ("--shard", options.shard, "name some of the probe files instead"),
            ("--repeat", options.repeat, "one reply of each test is enough"),
        ]:
            if is_given:
                raise InputError(f"{flag}: `chatproof sabotage` does not take it; {fix}")
        del state.suites[1:]
        self._state, self._has_a_page = state, state.suite.channel == "browser"
        self._accepted[:0] = state.suite.settings.chat.accepted_survivors
        # Now, as the output folder is about to be cleared.
        folders = [state.folder.path.parent, state.folder.path] if self._may_reuse else []
        self._earlier_runs = [run for folder in folders if (run := read_run(folder / "results.json"))]
        state.suite.secrets.keep_until_reported("sabotage")  # a reply is quoted again long after its test

    def pytest_chatproof_site(self, site: Site) -> None:
        self._setup.take(site)

    def pytest_chatproof_runner(self, runner: Runner) -> None:
        self._runner = runner

    def pytest_chatproof_replay(self) -> Replay | None:
        return self._rerunner.replay if self._rerunner else None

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
                results.add(before_the_breaks(result))
        if targets:
            terminal.line()
            terminal.sep("=", "breaking the replies")
        with _unreported(session.config):
            for result in self._break_all(targets):
                results.add(result)
                terminal.line(score_line(result), red=result.verdict == "failed", yellow=result.verdict == "broken")
                terminal.flush()
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield
        if item in self._watched and not (
            self._rerunner or (CHAT in item.stash and item.stash[CHAT].dialogue.attempt.turns)
        ):
            (saboteur, recording), chat = self._watched[item], self._state.suite.settings.chat
            saboteur.await_the_reply(2 * chat.quiet_time / 1000, chat.reply_timeout / 1000, recording.is_under_way)

    def _skip_or_reuse(self, items: Sequence[pytest.Item]) -> None:
        """Skips the tests that have no reply to break, and gives the probes the replies that are on record."""
        for item in filter(is_scripted, items):
            item.add_marker(pytest.mark.skip(reason=_SCRIPTED))
        for item in (item for item in items if has_an_effect(item) and not probe_of(item)):
            item.add_marker(pytest.mark.skip(reason=_HAS_AN_EFFECT))
        probes = {item: probe for item in items if (probe := probe_of(item))}
        for item, probe in list(probes.items()):
            if all(turn.expect == "not_sent" for turn in probe.conversation()):
                item.add_marker(pytest.mark.skip(reason=NO_REPLY))
                del probes[item]
        self._reused = reusable(self._earlier_runs, list(probes.values()), self._state.suite, self._state.grader)
        for item, probe in probes.items():
            item.stash[PROBE] = probe.model_copy(update={"repeat": 1})
            if probe.id in self._reused:
                item.stash[PROBE_ATTEMPTS] = [self._reused[probe.id]]

    def _closing_lines(self) -> Iterator[str]:
        for name in needlessly_accepted(self._accepted, list(self._state.results.by_test.values())):
            yield f"Warning: {name} is accepted, but is now caught; remove it"
        if self._reused:
            since = min(attempt.started_at for attempt in self._reused.values())
            when = f"{since:%Y-%m-%d %H:%M} UTC"
            yield f"Probes whose replies were on record: {len(self._reused)}, from {when} on. --fresh asks again."
        sent, played_back = self._setup.messages_sent, self._setup.messages_played_back
        if self._has_a_page:
            yield f"Messages to the bot: {sent}. Played back instead: {played_back}."
        else:
            yield f"Messages to the bot: {sent}. The breaks in the page were left out, as there is none."

    def _run_as_they_are(self, session: pytest.Session) -> list[Target]:
        targets = []
        for item, following in zip(session.items, [*session.items[1:], None], strict=False):
            if not probe_of(item):
                self._watched[item] = Saboteur(), TrafficRecording()
            watchers = self._watched.get(item, self._of_probes)
            with self._setup.attaching(*watchers) as attached:
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following or in_session(item))
                if (result := unredacted_result(item)) and result.id not in self._reused:
                    turns = [turn for attempt in result.attempts for turn in attempt.turns]
                    attached.questions = sum(turn.reply.outcome != "not_sent" for turn in turns)
                if item in self._watched:
                    attached.questions = attached.questions or len(watchers[0].turns)
            if result and result.verdict == "passed" and is_expected_to_fail(item):
                skipped = result.model_copy(update={"verdict": "skipped", "reason": _XFAIL})
                self._state.results.add(self._state.suite.secrets.redact_result(skipped))
            elif result and result.verdict == "passed":
                targets.append(target_of(item, result, [] if probe_of(item) else watchers[0].turns))
            if reason := session.shouldfail or session.shouldstop:
                raise session.Failed(reason)
        return targets

    def _break_all(self, targets: Sequence[Target]) -> Iterator[Result]:
        grader = self._state.grader
        reader = self._break_in_the_page([one for one in targets if not one.is_by_hand])
        passed_replies = [passed for one in targets for passed in one.passed_replies]
        misreadings, stale_text = (reader.misreadings, reader.stale_text) if reader else ({}, "")
        grader_of_breaks = BreakGrader(passed_replies, grader, misreadings, stale_text, self._has_a_page)

        def grade_breaks(one: Target) -> list[list[BreakResult]]:
            greeting = reader.greeting if reader else ""
            return [
                grader_of_breaks.grade_breaks(passed, one.text_before(passed, greeting))
                for passed in one.passed_replies
            ]

        for one, results in zip(targets, map_ahead(grade_breaks, targets, _GRADED_AT_ONCE), strict=True):
            graded = list(zip(one.passed_replies, results, strict=True))
            if one.is_by_hand and graded:
                graded = self._rerun(one, graded)
            cases = [(passed, result) for passed, some in graded for result in some]
            trials = map_ahead(partial(self._trial, grader_of_breaks, one), cases, _GRADED_AT_ONCE)
            yield self._judged(one, list(trials))

    def _break_in_the_page(self, probes: Sequence[Target]) -> ReaderBreaks | None:
        """Tries the breaks in the page on one probe's reply: an ordinary question's, if there is one."""
        openers = [one for one in probes if one.replies[0].outcome == "answered" and one.replies[0].sent.strip()]
        openers = [one for one in openers if not has_an_effect(one.item)]  # it may be asked again for real
        openers.sort(key=lambda one: (bool(one.first_turn.choose), one.first_turn.expect != "answer"))
        if not (self._has_a_page and self._runner and openers):
            return None
        right, was_reused = openers[0].replies[0], openers[0].result.id in self._reused
        trial = ReaderBreaks(self._runner.player, self._setup, right, bool(openers[0].first_turn.choose))
        earlier = (one.text_before(passed, "") for one in probes for passed in one.passed_replies)
        trial.run(
            *(trial.ask_for_real() if was_reused else self._of_probes),
            next((text for text in earlier if text not in ("", right.text)), ""),
        )
        return trial

    def _rerun(
        self, target: Target, graded: list[tuple[PassedReply, list[BreakResult]]]
    ) -> list[tuple[PassedReply, list[BreakResult]]]:
        """Grades the breaks of a test written by hand by running it with each."""
        rerunner = self._rerunner = Rerunner(
            target, self._setup, *self._watched[target.item], has_a_page=self._has_a_page
        )
        rerunner.try_the_playback()
        is_free = rerunner.playback is not None
        return [
            (passed, grade_by_rerunning(passed, results, partial(rerunner.with_break, passed), is_free=is_free))
            for passed, results in graded
            if passed.expectations or passed.turn == len(target.replies) or rerunner.depends_on(passed)
        ]

    def _trial(self, grader_of_breaks: BreakGrader, one: Target, case: tuple[PassedReply, BreakResult]) -> Trial:
        """Returns a break's stored result. It quotes no reply with a secret, which a break may have disguised."""
        passed, result = case
        trial = grader_of_breaks.trial(passed, result, is_by_hand=one.is_by_hand)
        if one.uses_only_page and trial.remedy.startswith("chat."):
            trial.remedy = f"reply = chat.ask(question); {trial.remedy}"
        if self._state.suite.secrets.find(f"{passed.reply.text}\n{trial.text}"):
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
