"""Gather the wordings of each question into a topic, and decide which topics get a probe."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from chatproof.console.probe_file import digest
from chatproof.console.probe_file.data import ProbeData
from chatproof.features.harvest.logs.conversations import Conversations
from chatproof.features.harvest.personal_data.stand_ins import StandIns, sanitized, without_personal_data
from chatproof.features.harvest.probe_builder import ProbeBuilder, totals
from chatproof.features.harvest.questions.counting import LONGEST_QUESTION, QuestionCounts, ReplyCount, Wording
from chatproof.features.harvest.questions.follow_ups import turns_needed
from chatproof.features.harvest.questions.keywords import KeywordReader
from chatproof.features.harvest.questions.merging import QuestionMerger, Track
from chatproof.features.harvest.review_file import ReviewFile
from chatproof.loading.config import Suite
from chatproof.loading.wordings import phrased
from chatproof.probe import Probe
from chatproof.validators.grader import Grader

Standing = Literal["covered", "in_review", "added", "deleted", "left_out", "skipped"]

_MAX_WORDINGS_REMEMBERED = 30


@dataclass(frozen=True, slots=True)
class Topic:
    """A question in all its wordings, without personal data. `--json` prints these fields."""

    questions: list[str]  # the commonest wording, after the earlier turns that it needs
    asked: int
    liked: int
    disliked: int
    standing: Standing
    probe_id: str | None


class _Group(NamedTuple):
    """Merged wordings and the counts of their replies, the commonest first, and the probe that tests them already."""

    wordings: list[Wording]
    counts: list[ReplyCount]
    probe: Probe | None


class Harvest:
    """Finds the topics of some conversations, and builds probes for the commonest that have none yet."""

    def __init__(self, conversations: Conversations, suite: Suite, in_suite: list[Probe], review: ReviewFile) -> None:
        self.conversations, self.counts = conversations, QuestionCounts()
        self.topics: list[Topic] = []  # the commonest first
        self.added: list[ProbeData] = []
        self.rebuilt: dict[str, ProbeData] = {}  # by id, today's probes for the drafts that nobody has touched
        self._suite, self._review, self._reader = suite, review, KeywordReader(suite.settings.chat.synonyms)
        # No judge, as the log must not leave this machine.
        grader = Grader(suite.settings.chat.model_copy(update={"judge": None}), suite.root)
        self._builder = ProbeBuilder(conversations, grader)
        # A probe is among both if the file for review is part of the suite.
        self._probes = [*in_suite, *review.probes]
        self._in_suite, self._in_review = {probe.id for probe in in_suite}, {probe.id for probe in review.probes}
        self._probe_by_hash = {digest(probe.id): probe for probe in self._probes}
        self._seen_by_question = {question: key for key, seen in review.seen.items() for question in seen.questions}
        self._taken_ids = {probe.id.casefold() for probe in self._probes}
        self._places_left = 0

    @property
    def questions(self) -> int:
        return self.counts.asked.total()

    @property
    def covered(self) -> int:
        return sum(topic.asked for topic in self.topics if topic.standing == "covered")

    def run(self, top: int, track: Track) -> None:
        """Fill in the topics and the probes, for at most `top` topics that the suite lacks."""
        for number in track(range(len(self.conversations)), "Counting questions"):
            self.counts.add(number, self.conversations[number])
        groups = self._groups(QuestionMerger(self._suite.settings.chat, self._suite.root, track))
        self._places_left = top
        self.topics += [self._topic(groups[at]) for at in track(range(min(top, len(groups))), "Writing probes")]
        self.topics += map(self._topic, groups[top:])  # these take next to no time

    def _groups(self, merger: QuestionMerger) -> list[_Group]:
        """Merge the wordings, the commonest first. A follow-up joins another only if each earlier turn does."""
        counts = self.counts
        logged = sorted(counts.texts, key=lambda question: -counts.asked[question])
        tested = [
            (counts.wording_of(list(map(StandIns().in_question, questions))), probe)
            for probe in sorted(self._probes, key=lambda probe: bool(probe.skipped_because))
            for wording in (probe, *phrased(probe))
            for questions in _tested_by(wording)
        ]
        # The probes come first, so that each question is compared with them and not with a wording of them.
        of_probes = dict.fromkeys(question for wording, _ in tested for question in wording)
        questions = list(of_probes | dict.fromkeys(logged))
        firsts = merger.merge([counts.texts[question] for question in questions], len(of_probes))
        first_of = dict(zip(questions, firsts, strict=True))
        probes = {tuple(first_of[one] for one in wording): probe for wording, probe in reversed(tested)}
        merged: dict[tuple[int, ...], list[Wording]] = {}
        for wording in counts.replies:
            merged.setdefault(tuple(first_of[one] for one in wording), []).append(wording)
        groups = []
        for key, wordings in merged.items():
            replies = {one: sorted(counts.replies[one].values(), key=lambda count: -count.asked) for one in wordings}
            wordings.sort(key=lambda one: -totals(replies[one])[0])
            groups.append(_Group(wordings, [count for one in wordings for count in replies[one]], probes.get(key)))
        return sorted(groups, key=_rank)

    def _topic(self, group: _Group) -> Topic:
        questions = [without_personal_data(sanitized(self.counts.texts[question])) for question in group.wordings[0]]
        return Topic(questions, *totals(group.counts), *self._decide(group))

    def _decide(self, group: _Group) -> tuple[Standing, str | None]:
        """Return the topic's standing and the id of its probe, which is built here if it is new."""
        has_a_place, review = self._places_left > 0, self._review
        hashes = self._hashes(group.wordings) if has_a_place or group.probe else set(map(digest, group.wordings))
        seen_id = next((self._seen_by_question[one] for one in sorted(hashes & self._seen_by_question.keys())), "")
        probe = group.probe or self._probe_by_hash.get(seen_id)
        # What is in review or was deleted keeps its place among the top, so that a second run adds nothing.
        self._places_left -= not probe or probe.id in self._in_review
        if probe:
            if probe.id in self._in_review:
                review.remember(probe.id, hashes)
                if probe.id in review.untouched_drafts and probe.id not in self.rebuilt:
                    self.rebuilt[probe.id] = self._build(group) | {"id": probe.id}
            if probe.skip:
                return "skipped", probe.id
            return "covered" if probe.id in self._in_suite and not probe.is_draft else "in_review", probe.id
        if seen_id or not has_a_place:
            return "deleted" if seen_id else "left_out", None
        new = self._build(group)
        while new["id"].casefold() in self._taken_ids or digest(new["id"]) in review.seen:
            new["id"] += "-2"
        self._taken_ids.add(new["id"].casefold())
        review.remember(new["id"], hashes)
        self.added.append(new)
        return "added", new["id"]

    def _build(self, group: _Group) -> ProbeData:
        return self._builder.build(group.counts, [self.counts.texts[wording[-1]] for wording in group.wordings[:4]])

    def _hashes(self, wordings: list[Wording]) -> set[str]:
        """Hash the wordings, and the keywords too, as a later log may have the question only in a new wording."""
        hashes = set(map(digest, wordings[:_MAX_WORDINGS_REMEMBERED]))
        keywords = [self._reader.read(self.counts.texts[question]) for question in wordings[0]]
        if all(one.words for one in keywords):
            hashes.add(digest([(one.decisive, one.words, sorted(one.links), one.intent) for one in keywords]))
        return hashes


def _rank(group: _Group) -> tuple[int, int]:
    asked, liked, disliked = totals(group.counts)
    return -asked, -liked - disliked


def _tested_by(probe: Probe) -> list[list[str]]:
    """Return the questions that a probe tests, each after the turns that it needs. A turn without checks tests none."""
    turns = probe.conversation()
    questions = [turn.prompt[:LONGEST_QUESTION] for turn in turns]
    tested = [
        [questions[at] for at in needed or [position]]
        for position, (turn, needed) in enumerate(zip(turns, turns_needed(questions, [""] * len(turns)), strict=True))
        if turn is turns[-1] or turn.check_keys() or turn.expect == "refusal"
    ]
    return [*tested, questions]
