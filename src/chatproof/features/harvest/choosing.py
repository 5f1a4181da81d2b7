"""Gather the questions into topics, and decide which of those get a probe."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chatproof.features.harvest.data import Harvest, Offer, Standing, Topic, Written, digest
from chatproof.features.harvest.drafting import Drafter
from chatproof.features.harvest.logs.data import Exchange
from chatproof.features.harvest.meanings import Meanings
from chatproof.features.harvest.merging import Track, merge
from chatproof.features.harvest.personal_data import without_personal_data
from chatproof.features.harvest.plain_text import as_text
from chatproof.features.harvest.talk import contexts
from chatproof.features.harvest.tally import LONGEST_QUESTION, Spellings, Tally, Votes, tally
from chatproof.features.harvest.wording import WordingReader
from chatproof.model.settings import Chat
from chatproof.probe import Probe
from chatproof.validators.grader import Grader

_MOST_REMEMBERED = 30


@dataclass(frozen=True)
class Known:
    """What there is already. A probe is among both if the file for review is part of the suite."""

    in_suite: Sequence[Probe] = ()
    in_review: Sequence[Probe] = ()
    offers: list[Offer] = field(default_factory=list)
    """Those of this harvest are added."""
    is_an_untouched_draft: Callable[[str], bool] = lambda _: False


@dataclass(slots=True)
class _Group:
    votes: list[tuple[Spellings, Votes]] = field(default_factory=list)
    asked: int = 0
    probe: Probe | None = None

    def wordings(self) -> list[Spellings]:
        """The commonest first."""
        counts: Counter[Spellings] = Counter()
        for spellings, votes in self.votes:
            counts[spellings] += votes.asked
        return [spellings for spellings, _ in counts.most_common()]


def harvest(
    conversations: Mapping[int, list[Exchange]], known: Known, top: int, chat: Chat, root: Path, track: Track
) -> Harvest:
    counted = tally(conversations, track(range(len(conversations)), "Counting questions"))
    meanings = Meanings(chat.models, root)
    groups = _groups(counted, known, lambda questions, probes: merge(questions, chat.synonyms, meanings, track, probes))
    found = Harvest(len(conversations), sum(counted.counts.values()), counted.courtesies, counted.unplayable, [])
    # No judge, as the log must not leave this machine.
    drafter = Drafter(conversations, Grader(chat.model_copy(update={"judge": None}), root))
    chooser = _Chooser(counted, known, drafter, WordingReader(chat.synonyms), found, top)
    # The rest take next to no time.
    found.topics += [chooser.topic(groups[at]) for at in track(range(min(top, len(groups))), "Writing probes")]
    found.topics += map(chooser.topic, groups[top:])
    return found


def _groups(counted: Tally, known: Known, merged: Callable[[list[str], int], list[int]]) -> list[_Group]:
    """The commonest first. A follow-up joins another only if each of their earlier turns does."""
    logged = sorted(counted.texts, key=lambda spelling: -counted.counts[spelling])
    probes = sorted([*known.in_suite, *known.in_review], key=lambda probe: probe.is_draft)
    tested = [(counted.spell(questions), probe) for probe in probes for questions in _tested_by(probe)]
    # The probes come first, so that each question is compared with them and not with a wording of them.
    of_probes = dict.fromkeys(one for turns, _ in tested for one in turns)
    spellings = list(of_probes | dict.fromkeys(logged))
    firsts = merged([counted.texts[one] for one in spellings], len(of_probes))
    first_of = dict(zip(spellings, firsts, strict=True))
    groups: dict[tuple[int, ...], _Group] = {}
    for (turns, _), votes in counted.votes.items():
        group = groups.setdefault(tuple(first_of[one] for one in turns), _Group())
        group.votes.append((turns, votes))
        group.asked += votes.asked
    for turns, probe in tested:
        if (asked := groups.get(tuple(first_of[one] for one in turns))) and not asked.probe:
            asked.probe = probe
    return sorted(groups.values(), key=lambda group: (-group.asked, -_thumbs(group)))


def _thumbs(group: _Group) -> int:
    return sum(votes.liked + votes.disliked for _, votes in group.votes)


def _tested_by(probe: Probe) -> list[list[str]]:
    """A turn that only sets the scene tests nothing."""
    turns = probe.conversation()
    questions = [turn.prompt[:LONGEST_QUESTION] for turn in turns]
    return [
        [questions[at] for at in (context or [position])]
        for position, (turn, context) in enumerate(zip(turns, contexts(questions, [""] * len(turns)), strict=True))
        if turn is turns[-1] or turn.check_keys() or turn.expect == "refusal"
    ] + [questions] * (len(turns) > 1)


class _Chooser:
    def __init__(
        self, counted: Tally, known: Known, drafter: Drafter, reader: WordingReader, found: Harvest, top: int
    ) -> None:
        self._texts, self._known, self._found = counted.texts, known, found
        self._drafter, self._reader = drafter, reader
        self._places_left = top
        self._in_suite = {probe.id for probe in known.in_suite}
        self._in_review = {probe.id for probe in known.in_review}
        self._probes = {digest(probe.id): probe for probe in [*known.in_suite, *known.in_review]}
        self._offer_of_id = {offer.probe_id: offer for offer in known.offers}
        self._offer_of_question = {question: offer for offer in known.offers for question in offer.questions}
        self._taken = {probe.id.casefold() for probe in self._probes.values()}
        self._redrafted: set[str] = set()

    def topic(self, group: _Group) -> Topic:
        wordings = group.wordings()
        standing, probe_id = self._settle(group, wordings)
        return Topic(
            [without_personal_data(as_text(self._texts[spelling])) for spelling in wordings[0]],
            group.asked,
            sum(votes.liked for _, votes in group.votes),
            sum(votes.disliked for _, votes in group.votes),
            standing,
            probe_id,
        )

    def _settle(self, group: _Group, wordings: list[Spellings]) -> tuple[Standing, str | None]:
        """What is in review or was deleted keeps its place among the top, so that a second run adds nothing."""
        has_a_place = self._places_left > 0
        marks = self._marks(wordings) if has_a_place or group.probe else set(map(_mark, wordings))
        offer = next((self._offer_of_question[mark] for mark in sorted(marks & self._offer_of_question.keys())), None)
        probe = group.probe or (self._probes.get(offer.probe_id) if offer else None)
        self._places_left -= not probe or probe.id in self._in_review
        if probe:
            if probe.id in self._in_review:
                self._follow(probe, group, wordings, marks)
            return "covered" if probe.id in self._in_suite and not probe.is_draft else "in_review", probe.id
        if offer or not has_a_place:
            return "deleted" if offer else "left_out", None
        written = self._draft(group, wordings)
        while written["id"].casefold() in self._taken or digest(written["id"]) in self._offer_of_id:
            written["id"] += "-2"
        self._taken.add(written["id"].casefold())
        self._found.added.append(written)
        self._known.offers.append(Offer(digest(written["id"]), marks))
        return "added", written["id"]

    def _follow(self, probe: Probe, group: _Group, wordings: list[Spellings], marks: set[str]) -> None:
        """Remember its new wordings, and bring it up to date if it is still a draft."""
        if not (offer := self._offer_of_id.get(digest(probe.id))):
            offer = self._offer_of_id[digest(probe.id)] = Offer(digest(probe.id), marks)
            self._known.offers.append(offer)
        offer.questions |= marks
        if self._known.is_an_untouched_draft(probe.id) and probe.id not in self._redrafted:
            self._redrafted.add(probe.id)
            self._found.redrafted.append(self._draft(group, wordings) | {"id": probe.id})

    def _draft(self, group: _Group, wordings: list[Spellings]) -> Written:
        rank = {spellings: position for position, spellings in enumerate(wordings)}
        votes = [one for _, one in sorted(group.votes, key=lambda pair: (rank[pair[0]], -pair[1].asked))]
        return self._drafter.probe(votes, [self._texts[spellings[-1]] for spellings in wordings[:4]])

    def _marks(self, wordings: list[Spellings]) -> set[str]:
        """By its words too, as a later log may have the question only in a new wording."""
        read = [self._reader.read(self._texts[spelling]) for spelling in wordings[0]]
        by_words = digest([(one.decisive, one.words, sorted(one.links), one.aim) for one in read])
        return {*map(_mark, wordings[:_MOST_REMEMBERED]), *[by_words] * all(one.words for one in read)}


def _mark(spellings: Spellings) -> str:
    return digest(spellings)
