"""Gather the wordings of each question into a topic, and decide which topics get a probe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from chatproof.features.harvest.logs.conversations import Conversations
from chatproof.features.harvest.personal_data.stand_ins import StandIns, sanitized, without_personal_data
from chatproof.features.harvest.probe_builder import ProbeBuilder, ProbeData, totals
from chatproof.features.harvest.questions.counting import LONGEST_QUESTION, QuestionCounts, ReplyCount, Wording
from chatproof.features.harvest.questions.follow_ups import turns_needed
from chatproof.features.harvest.questions.keywords import KeywordReader
from chatproof.features.harvest.questions.merging import QuestionMerger, Track
from chatproof.features.harvest.review.review_file import ReviewFile, SeenProbe, digest
from chatproof.loading.config import Suite
from chatproof.probe import Probe
from chatproof.validators.grader import Grader

Standing = Literal["covered", "in_review", "added", "deleted", "left_out"]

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


@dataclass(slots=True)
class _Group:
    """The counts of the wordings that were merged, and the probe that tests them already."""

    counts: list[tuple[Wording, ReplyCount]] = field(default_factory=list)
    probe: Probe | None = None

    def totals(self) -> tuple[int, int, int]:
        return totals([count for _, count in self.counts])

    def wordings(self) -> list[Wording]:
        """Return the wordings, the commonest first."""
        asked: Counter[Wording] = Counter()
        for wording, count in self.counts:
            asked[wording] += count.asked
        return [wording for wording, _ in asked.most_common()]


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
        self._seen_by_id = {seen.probe_id: seen for seen in review.seen}
        self._seen_by_question = {question: seen for seen in review.seen for question in seen.questions}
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
            for probe in sorted(self._probes, key=lambda probe: probe.is_draft)
            for questions in _tested_by(probe)
        ]
        # The probes come first, so that each question is compared with them and not with a wording of them.
        of_probes = dict.fromkeys(question for wording, _ in tested for question in wording)
        questions = list(of_probes | dict.fromkeys(logged))
        firsts = merger.merge([counts.texts[question] for question in questions], len(of_probes))
        first_of = dict(zip(questions, firsts, strict=True))
        groups: dict[tuple[int, ...], _Group] = {}
        for (wording, _), count in counts.replies.items():
            groups.setdefault(tuple(first_of[one] for one in wording), _Group()).counts.append((wording, count))
        for wording, probe in tested:
            if (group := groups.get(tuple(first_of[one] for one in wording))) and not group.probe:
                group.probe = probe
        return sorted(groups.values(), key=_rank)

    def _topic(self, group: _Group) -> Topic:
        wordings = group.wordings()
        questions = [without_personal_data(sanitized(self.counts.texts[question])) for question in wordings[0]]
        return Topic(questions, *group.totals(), *self._decide(group, wordings))

    def _decide(self, group: _Group, wordings: list[Wording]) -> tuple[Standing, str | None]:
        """Return the topic's standing and the id of its probe, which is built here if it is new."""
        has_a_place = self._places_left > 0
        hashes = self._hashes(wordings) if has_a_place or group.probe else set(map(digest, wordings))
        seen = next((self._seen_by_question[one] for one in sorted(hashes & self._seen_by_question.keys())), None)
        probe = group.probe or (self._probe_by_hash.get(seen.probe_id) if seen else None)
        # What is in review or was deleted keeps its place among the top, so that a second run adds nothing.
        self._places_left -= not probe or probe.id in self._in_review
        if probe:
            if probe.id in self._in_review:
                self._remember(probe.id, hashes)
                if self._review.is_an_untouched_draft(probe.id) and probe.id not in self.rebuilt:
                    self.rebuilt[probe.id] = self._build(group, wordings) | {"id": probe.id}
            return "covered" if probe.id in self._in_suite and not probe.is_draft else "in_review", probe.id
        if seen or not has_a_place:
            return "deleted" if seen else "left_out", None
        new = self._build(group, wordings)
        while new["id"].casefold() in self._taken_ids or digest(new["id"]) in self._seen_by_id:
            new["id"] += "-2"
        self._taken_ids.add(new["id"].casefold())
        self._remember(new["id"], hashes)
        self.added.append(new)
        return "added", new["id"]

    def _remember(self, probe_id: str, hashes: set[str]) -> None:
        if (key := digest(probe_id)) not in self._seen_by_id:
            self._seen_by_id[key] = SeenProbe(key, set())
            self._review.seen.append(self._seen_by_id[key])
        self._seen_by_id[key].questions |= hashes

    def _build(self, group: _Group, wordings: list[Wording]) -> ProbeData:
        rank = {wording: position for position, wording in enumerate(wordings)}
        counts = [count for _, count in sorted(group.counts, key=lambda pair: (rank[pair[0]], -pair[1].asked))]
        return self._builder.build(counts, [self.counts.texts[wording[-1]] for wording in wordings[:4]])

    def _hashes(self, wordings: list[Wording]) -> set[str]:
        """Hash the wordings, and the keywords too, as a later log may have the question only in a new wording."""
        hashes = set(map(digest, wordings[:_MAX_WORDINGS_REMEMBERED]))
        keywords = [self._reader.read(self.counts.texts[question]) for question in wordings[0]]
        if all(one.words for one in keywords):
            hashes.add(digest([(one.decisive, one.words, sorted(one.links), one.intent) for one in keywords]))
        return hashes


def _rank(group: _Group) -> tuple[int, int]:
    asked, liked, disliked = group.totals()
    return -asked, -liked - disliked


def _tested_by(probe: Probe) -> Sequence[list[str]]:
    """Return the questions that a probe tests, each after the turns that it needs. A turn without checks tests none."""
    turns = probe.conversation()
    questions = [turn.prompt[:LONGEST_QUESTION] for turn in turns]
    return [
        [questions[at] for at in (needed or [position])]
        for position, (turn, needed) in enumerate(zip(turns, turns_needed(questions, [""] * len(turns)), strict=True))
        if turn is turns[-1] or turn.check_keys() or turn.expect == "refusal"
    ] + [questions] * (len(turns) > 1)
