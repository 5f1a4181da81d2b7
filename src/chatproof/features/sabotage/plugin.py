"""Run each test as it is, and then put those that passed on trial."""

from collections.abc import Generator, Iterator, Sequence
from functools import partial

import pytest
from _pytest.skipping import xfailed_key

from chatproof.features.sabotage.inquiry import Hearing, Inquiry, by_rerunning
from chatproof.features.sabotage.page.reader_trial import ReaderTrial
from chatproof.features.sabotage.page.saboteur import Saboteur
from chatproof.features.sabotage.page.stage import Stage
from chatproof.features.sabotage.page.tape import Recording
from chatproof.features.sabotage.report import score_line
from chatproof.features.sabotage.rerun import Retrial, unseen_by_allure
from chatproof.features.sabotage.reuse import reusable
from chatproof.features.sabotage.subject import Subject
from chatproof.features.sabotage.targets import Defendant, defendant
from chatproof.features.sabotage.verdicts import NO_REPLY, after_its_trial, before_its_trial, unused
from chatproof.model.result import Attempt, Result
from chatproof.model.sabotage import Trial
from chatproof.plugin.recorder import unredacted_result
from chatproof.plugin.rerun import rerun_command
from chatproof.plugin.rerunning import in_session
from chatproof.plugin.scripted import is_scripted
from chatproof.plugin.state import State, record_of
from chatproof.reports.recognition import read_run
from chatproof.system.background import map_ahead

# The models take the work of several in one batch.
_GRADED_AT_ONCE = 4
_HIDDEN = "(not shown, as the reply holds a secret)"
_XFAIL = "it is marked xfail, so no break could turn it red"
_SCRIPTED = "its replies are scripted, so none is the bot's"
_HAS_AN_EFFECT = "each trial would run it again, and leave another record"
_NO_QUESTION = "it was not seen to ask the bot anything"


class Sabotage:
    def __init__(self, state: State) -> None:
        self._state = state
        self._accepted = [*state.suite.settings.chat.accepted_survivors, *state.invocation.accepted]
        self._has_a_page = state.suite.channel == "browser"
        self._stage = Stage()
        self._of_probes = Saboteur(), Recording()
        self._watched: dict[pytest.Item, tuple[Saboteur, Recording]] = {}
        # Now, as the output folder is about to be cleared.
        folders = [state.folder.path.parent, state.folder.path] if state.invocation.may_reuse else []
        self._earlier_runs = [run for folder in folders if (run := read_run(folder / "results.json"))]
        self._reused: dict[str, Attempt] = {}
        state.on_site = self._stage.take
        state.suite.secrets.keep_until_reported("sabotage")  # a reply is quoted again long after its test

    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed or session.config.option.collectonly or session.config.option.setuponly:
            return None
        try:
            self._hold_the_trials(session)
        finally:
            self._state.closing_lines = list(self._closing_lines())
        return True

    def _hold_the_trials(self, session: pytest.Session) -> None:
        terminal, results = session.config.get_terminal_writer(), self._state.results
        self._spare_the_bot(session.items)
        try:
            defendants = self._run_as_they_are(session)
        finally:
            for result in list(results.by_test.values()):
                results.add(before_its_trial(result))
        if defendants:
            terminal.line()
            terminal.sep("=", "breaking the replies")
        self._state.is_in_a_trial = True
        with unseen_by_allure(session.config):
            for result in self._try(defendants):
                results.add(result)
                terminal.line(score_line(result), red=result.verdict == "failed", yellow=result.verdict == "broken")
                terminal.flush()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield
        if item in self._watched and not (self._state.is_in_a_trial or record_of(item).lent):
            (saboteur, recording), chat = self._watched[item], self._state.suite.settings.chat
            saboteur.await_the_reply(2 * chat.quiet_time / 1000, chat.reply_timeout / 1000, recording.is_under_way)

    def _spare_the_bot(self, items: Sequence[pytest.Item]) -> None:
        for item in filter(is_scripted, items):
            item.add_marker(pytest.mark.skip(reason=_SCRIPTED))
        for item in (item for item in items if record_of(item).has_an_effect and not record_of(item).probe):
            item.add_marker(pytest.mark.skip(reason=_HAS_AN_EFFECT))
        probes = {item: probe for item in items if (probe := record_of(item).probe)}
        for item, probe in list(probes.items()):
            if all(turn.expect == "not_sent" for turn in probe.conversation()):
                item.add_marker(pytest.mark.skip(reason=NO_REPLY))
                del probes[item]
        self._reused = reusable(self._earlier_runs, list(probes.values()), self._state.suite, self._state.grader)
        for item, probe in probes.items():
            record_of(item).attempt = self._reused.get(probe.id)

    def _closing_lines(self) -> Iterator[str]:
        for name in unused(self._accepted, list(self._state.results.by_test.values())):
            yield f"Warning: {name} is accepted, but is now caught; remove it"
        if self._reused:
            since = min(attempt.started_at for attempt in self._reused.values())
            when = f"{since:%Y-%m-%d %H:%M} UTC"
            yield f"Probes whose replies were on record: {len(self._reused)}, from {when} on. --fresh asks again."
        sent, played_back = self._stage.messages_sent, self._stage.messages_played_back
        if self._has_a_page:
            yield f"Messages to the bot: {sent}. Played back instead: {played_back}."
        else:
            yield f"Messages to the bot: {sent}. The breaks in the page were left out, as there is none."

    def _run_as_they_are(self, session: pytest.Session) -> list[Defendant]:
        defendants = []
        for item, following in zip(session.items, [*session.items[1:], None], strict=False):
            if not record_of(item).probe:
                self._watched[item] = Saboteur(), Recording()
            watchers = self._watched.get(item, self._of_probes)
            with self._stage.set(*watchers) as scene:
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following or in_session(item))
                if (result := unredacted_result(item)) and result.id not in self._reused:
                    turns = [turn for attempt in result.attempts for turn in attempt.turns]
                    scene.questions = sum(turn.reply.outcome != "not_sent" for turn in turns)
                if item in self._watched:
                    scene.questions = scene.questions or len(watchers[0].turns)
            if result and result.verdict == "passed" and item.stash.get(xfailed_key, None):
                skipped = result.model_copy(update={"verdict": "skipped", "reason": _XFAIL})
                self._state.results.add(self._state.suite.secrets.redact_result(skipped))
            elif result and result.verdict == "passed":
                defendants.append(defendant(item, result, [] if record_of(item).probe else watchers[0].turns))
            if reason := session.shouldfail or session.shouldstop:
                raise session.Failed(reason)
        return defendants

    def _try(self, defendants: Sequence[Defendant]) -> Iterator[Result]:
        grader = self._state.grader
        reader = self._try_the_reader([one for one in defendants if not one.is_by_hand])
        subjects = [subject for one in defendants for subject in one.subjects]
        misreadings, stale_text = (reader.misreadings, reader.stale_text) if reader else ({}, "")
        inquiry = Inquiry(subjects, grader, misreadings, stale_text, self._has_a_page)

        def on_the_record(one: Defendant) -> list[list[Hearing]]:
            greeting = reader.greeting if reader else ""
            return [inquiry.on_the_record(subject, one.text_before(subject, greeting)) for subject in one.subjects]

        for one, heard in zip(defendants, map_ahead(on_the_record, defendants, _GRADED_AT_ONCE), strict=True):
            if one.is_by_hand and one.subjects:
                heard = self._retry(one, heard)
            cases = [(subject, hearing) for subject, some in zip(one.subjects, heard, strict=True) for hearing in some]
            trials = map_ahead(partial(self._trial, inquiry, one), cases, _GRADED_AT_ONCE)
            yield self._judged(one, list(trials))

    def _try_the_reader(self, probes: Sequence[Defendant]) -> ReaderTrial | None:
        """On an ordinary question, if there is one."""
        openers = [one for one in probes if one.replies[0].outcome == "answered" and one.replies[0].sent.strip()]
        openers = [one for one in openers if not record_of(one.item).has_an_effect]  # it may be asked again for real
        openers.sort(key=lambda one: (bool(one.first_turn.choose), one.first_turn.expect != "answer"))
        if not (self._has_a_page and self._state.runner and openers):
            return None
        right, was_reused = openers[0].replies[0], openers[0].result.id in self._reused
        trial = ReaderTrial(self._state.runner.player, self._stage, right, bool(openers[0].first_turn.choose))
        earlier = (one.text_before(subject, "") for one in probes for subject in one.subjects)
        trial.hold(
            *(trial.ask_for_real() if was_reused else self._of_probes),
            next((text for text in earlier if text not in ("", right.text)), ""),
        )
        return trial

    def _retry(self, one: Defendant, heard: list[list[Hearing]]) -> list[list[Hearing]]:
        retrial = Retrial(one, self._stage, *self._watched[one.item], has_a_page=self._has_a_page)
        return [
            by_rerunning(subject, hearings, partial(retrial.with_break, subject), is_free=retrial.tape is not None)
            for subject, hearings in zip(one.subjects, heard, strict=True)
        ]

    def _trial(self, inquiry: Inquiry, one: Defendant, case: tuple[Subject, Hearing]) -> Trial:
        """A secret with a number changed, or cut short in an assertion's message, would no longer be known for one."""
        subject, hearing = case
        trial = inquiry.trial(subject, hearing, is_by_hand=one.is_by_hand)
        if one.is_unaided and trial.remedy.startswith("chat."):
            trial.remedy = f"reply = chat.ask(question); {trial.remedy}"
        if self._state.suite.secrets.find(f"{subject.reply.text}\n{trial.text}"):
            trial.text, trial.reason, trial.remedy = (
                text and _HIDDEN for text in (trial.text, trial.reason, trial.remedy)
            )
        return trial

    def _judged(self, one: Defendant, trials: list[Trial]) -> Result:
        result = after_its_trial(one.result, trials, self._accepted)
        if one.is_unaided and not one.subjects:
            was_unread = "no reply to its question was seen in the page, so there is none to break"
            result.verdict, result.reason = ("broken", was_unread) if one.replies else ("skipped", _NO_QUESTION)
        if result.verdict in ("failed", "broken"):
            result.rerun = rerun_command(one.item, self._state)
        return self._state.suite.secrets.redact_model(result)
