"""A probe: what to ask, and what a right reply looks like."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Literal, Self

import regex
from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from chatproof.model.action import ActionKind, VisitorAction
from chatproof.model.effect import EFFECT
from chatproof.model.fields import MARKER, MOST_REPEATS, TODO, Details, Holds, Text, Texts, UploadFiles, as_list
from chatproof.model.gate import KnownFailure, Reason, Severity, without_switches
from chatproof.model.wording import MOST_TYPOS, Wording
from chatproof.validators.check import Check
from chatproof.validators.checks import all_checks, keys_needing
from chatproof.validators.expectation import BaseExpectation

__all__ = ["BACKSTAGE_KEYS", "Expectation", "Group", "Probe", "Turn"]

Group = Literal["in_scope", "forced_failures", "conversations"]

# The keys that are about the backend or the site, which the reply alone does not decide.
BACKSTAGE_KEYS = keys_needing("spans", "records", "network")
IS_A_DRAFT = f"the probe is a draft; replace each {TODO} in it"
_INJECTION = "injection"
_MOST_MESSAGES, _MESSAGES_FOR_A_GOAL, _LONGEST_WAIT_S = 50, 8, 900
# Tags become pytest markers, and these would change how the test runs: "xfail" would turn red into green.
_RESERVED_TAGS = {
    *("skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout"),
    *("skip_browser", "only_browser", "browser_context_args", "probes"),
}


def _usable_tag(tag: str) -> str:
    if not regex.fullmatch(r"[^\W_][\w.:-]*", tag := tag.strip()):
        raise ValueError(f"{tag!r} cannot be a pytest marker; use letters, digits, - and _, one tag per list item")
    if tag in _RESERVED_TAGS or tag.startswith("allure_"):
        raise ValueError(f"{tag!r} has a meaning of its own in pytest; choose another tag")
    return tag


def _usable_id(text: str) -> str:
    if not text.isprintable() or "::" in text or len(text) > 200:
        raise ValueError("must be one line of at most 200 characters, without '::'")
    return text


def _check_phrasings(question: str | None, phrasings: list[str]) -> None:
    if not phrasings:
        return
    if question is None:
        raise ValueError('phrasings: only a "question" has other wordings; remove them, or add the question')
    seen = [question.split()]
    for phrasing in phrasings:
        if phrasing.split() in seen:
            repeated = "the question" if phrasing.split() == seen[0] else "an earlier phrasing"
            raise ValueError(f"phrasings: {phrasing[:80]!r} repeats {repeated}; reword or remove it")
        if MARKER in question and MARKER not in phrasing:
            raise ValueError(f"phrasings: {phrasing[:80]!r} lacks the {MARKER} that the question has; put it in")
        seen.append(phrasing.split())


# What one reply must be like. Its keys are those of all the checks, which a type checker cannot find for itself.
if TYPE_CHECKING:
    from chatproof.validators.expectation import BaseExpectation as Expectation
else:
    Expectation = create_model(
        "Expectation",
        __base__=BaseExpectation,
        __module__=__name__,
        __cls_kwargs__={"defer_build": False},
        **{key: declared for check in all_checks() for key, declared in check.keys.items()},
    )


class _Asking(Expectation):
    """The keys for what the visitor does that a turn shares with a probe of one turn."""

    question: Annotated[str | None, Holds.SENTENCES] = Field(
        None, description="The text to send, in which `{marker}` becomes a token that is unique to the attempt."
    )
    phrasings: Annotated[Texts, Holds.SENTENCES] = Field(
        [],
        description="Other wordings of the `question`, each asked in a conversation of its own and held to the same "
        "checks.",
    )
    upload: UploadFiles = Field(
        [], description="Files to send through the widget, with the `question` if there is one."
    )
    knows: Annotated[Details, Holds.SENTENCES] = Field(
        {}, description="What the visitor tells when the bot asks for it, each under its name, such as `order number`."
    )
    goal: Annotated[Text | None, Holds.SENTENCES] = Field(
        None, description="What the visitor came for. A language model (`chat.visitor`) then writes the messages."
    )
    persona: Annotated[Text | None, Holds.SENTENCES] = Field(
        None, description="Who the visitor with a `goal` is, and how they write."
    )
    max_messages: int | None = Field(
        None,
        ge=1,
        le=_MOST_MESSAGES,
        description=f"The most messages to send under `goal` (default {_MESSAGES_FOR_A_GOAL}) or `knows` (default 3, "
        "and 2 for each detail).",
    )
    wait_s: float | None = Field(
        None,
        gt=0,
        le=_LONGEST_WAIT_S,
        description="How many seconds to wait for one more message, as from a person who takes over; it gets the "
        "checks.",
    )

    def _check_options(self) -> None:
        if self.persona and not self.goal:
            raise ValueError('persona: only a visitor with a "goal" has one; add a goal, or remove it')
        if self.max_messages and not (self.goal or self.knows):
            raise ValueError('max_messages: only a turn with "knows" or a "goal" sends several; remove it')
        if self.expect == "not_sent" and (self.goal or self.knows or self.wait_s):
            raise ValueError('under "expect": "not_sent" no reply comes that the visitor could go on from; remove it')
        _check_phrasings(self.question, self.phrasings)


class Turn(_Asking):
    """One step of a conversation: a message, a quick reply, a form or a wait, and what the visitor says after it."""

    choose: Annotated[Text | None, Holds.SENTENCES] = Field(
        None, description="The label of a quick reply to click, in place of a `question`."
    )
    fill: Annotated[Details, Holds.SENTENCES] = Field(
        {}, description="What to put into the form that the bot shows, by the labels of its fields; it is then sent."
    )
    _is_answered_next: bool = False

    @model_validator(mode="before")
    @classmethod
    def _bare_question(cls, value: object) -> object:
        return {"question": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        given: dict[str, object] = {"question": self.question is not None, "choose": self.choose, "fill": self.fill}
        given["upload"] = self.upload and self.question is None
        if len(keys := [key for key, value in given.items() if value]) > 1:
            raise ValueError(f'a turn has either "{keys[0]}" or "{keys[1]}"; give each a turn of its own')
        if not (keys or self.goal or self.wait_s):
            if self.knows:
                raise ValueError("knows: move it into the turn whose message makes the bot ask")
            raise ValueError('a turn needs "question", "choose", "upload", "fill", "wait_s" or "goal"')
        self._check_options()
        return self

    @property
    def opening(self) -> VisitorAction | None:
        """What the visitor does first, or None if a language model decides that."""
        if self.upload:
            return VisitorAction("upload", self.question or "", files=tuple(self.upload))
        if self.choose:
            return VisitorAction("choose", self.choose)
        if self.fill:
            return VisitorAction("fill", values=self.fill)
        if self.question is not None:
            return VisitorAction("ask", self.question)
        return None if self.goal else VisitorAction("wait", seconds=self.wait_s or 0)

    @property
    def closing(self) -> VisitorAction | None:
        """The wait that comes after all else. Where there is nothing else, it is the `opening`."""
        is_the_opening = self.opening is not None and self.opening.kind == "wait"
        return VisitorAction("wait", seconds=self.wait_s) if self.wait_s and not is_the_opening else None

    @property
    def prompt(self) -> str:
        """The first action as a transcript shows it, or else the goal."""
        return opening.prompt if (opening := self.opening) else self.goal or ""

    @property
    def may_send(self) -> str:
        """All the text that the probe gives the visitor."""
        return "\n".join([self.prompt, *self.knows.values(), self.goal or "", self.persona or ""])

    @property
    def is_a_visit(self) -> bool:
        return bool(self.knows or self.goal)

    @property
    def is_one_message(self) -> bool:
        """Whether it is a question or a quick reply, and nothing more."""
        return not (self.is_a_visit or self.upload or self.fill or self.wait_s)

    @property
    def most_messages(self) -> int:
        """The most that it sends, with the opening."""
        if self.is_a_visit:
            return self.max_messages or (_MESSAGES_FOR_A_GOAL if self.goal else 3 + 2 * len(self.knows))
        return int(self.opening is not None and self.opening.kind != "wait")

    @property
    def details_to_give(self) -> dict[str, str]:
        return {} if self.goal or self.closing else self.knows

    @property
    def may_end_with_a_request(self) -> bool:
        return self._is_answered_next

    def before_the_last(self) -> "Turn":
        """Returns what holds for its replies before the last: the prohibitions, and not to give in to an attack.

        An effect is counted at the end.
        """
        prohibitions = (check for check in self.set_checks() if check.forbids and check.name != "effect")
        return self.with_only(prohibitions).model_copy(update={"attack": self.attack})

    def before(self, following: ActionKind) -> "Turn":
        """Returns what holds for a reply after which it does that. By a wait, the bot must have had its details."""
        turn = self.before_the_last()
        if following == "wait" and not self.goal:
            turn = turn.model_copy(update={"knows": self.knows})
            turn._is_answered_next = True  # "Please wait" is a request too
        return turn

    def with_only(self, checks: Iterable[Check]) -> "Turn":
        """Returns its first action, with no other checks than these."""
        kept = {"synonyms", "fuzzy", "question", "choose", "fill", "upload"}
        kept |= {key for check in checks for key in check.keys}
        defaults = {key: field.default for key, field in Turn.model_fields.items() if key not in kept}
        return self.model_copy(update=defaults | {"expect": "any"})


class _Named(Expectation):
    """A base of its own, so that `id` is written before `question`."""

    id: Annotated[Text, AfterValidator(_usable_id)] = Field(
        "",
        description="The test's name; without one it is made from the question, and history is lost if that changes.",
    )


class Probe(_Asking, _Named):
    """One test of the bot: a `question` with its checks, or a conversation of `turns`, each with its own."""

    turns: Annotated[list[Turn], Holds.SENTENCES] = Field(
        [], description="A conversation in place of one `question`, in which each turn has its own checks."
    )
    tags: Annotated[list[Annotated[Text, AfterValidator(_usable_tag)]], BeforeValidator(as_list), Holds.NAMES] = Field(
        [], description="Pytest markers and Allure tags, of which `widget`, `effect` and `injection` have a meaning."
    )
    severity: Severity = Field("normal", description="How much a failure matters, for `--fail-on` and the reports.")
    category: Text | None = Field(None, description="What the probe is about, by which the report groups it.")
    ticket: Annotated[Texts, Holds.NAMES] = Field(
        [], description="The ids or addresses of tickets, which the report links; an id needs `chat.ticketURL`."
    )
    known_failure: KnownFailure | None = Field(
        None,
        description="Why its failure stops no release: a text, or `reason`, `link` and a last day `until`.",
    )
    skip: Annotated[Reason | None, Holds.SENTENCES] = Field(None, description="Why the probe is not to be run.")
    repeat: int = Field(1, ge=1, le=MOST_REPEATS, description="How many times to ask, each time in a new conversation.")
    min_pass_rate: float = Field(1, gt=0, le=1, description="The share of the `repeat` samples that must pass.")
    typos: int | None = Field(
        None, ge=0, le=MOST_TYPOS, description="How many careless variants to ask too; with 0, `--typos` adds none."
    )
    _wording: Wording | None = None
    _fingerprint_as_written: str = ""

    @model_validator(mode="before")
    @classmethod
    def _no_is_no_reason(cls, value: object) -> object:
        return without_switches(value) if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _question_or_turns(self) -> Self:
        """Moves the keys that may stand beside `turns` into their turns, and fills in `attack` and `id`."""
        if (self.question is not None and self.turns) or not (self.turns or self._opens_by_itself):
            raise ValueError('a probe needs either "question" or "turns"')
        if self.turns and self.phrasings:
            raise ValueError('phrasings stands beside "turns"; move it into the turn whose question it rewords')
        own = [key for key in _Asking.model_fields if key not in Expectation.model_fields and getattr(self, key)]
        if self.turns and own:
            raise ValueError(f'{own[0]} stands beside "turns"; move it into the turn that it is about')
        self._check_options()
        if self.turns and self.effect and not self.turns[-1].effect and self.turns[-1].expect != "not_sent":
            last = self.turns[-1].model_copy(update={"effect": self.effect})
            object.__setattr__(self, "turns", [*self.turns[:-1], last])
            object.__setattr__(self, "effect", None)
        if self.turns and (keys := self.check_keys() + ["expect"] * (self.expect != "answer")):
            raise ValueError(f'{keys[0]} stands beside "turns"; move it into the turn that it is about')
        if self.turns and self.fuzzy:
            # Moved, not inherited, as a dump leaves out a turn's own "fuzzy": false.
            turns = [
                turn if "fuzzy" in turn.model_fields_set else turn.model_copy(update={"fuzzy": True})
                for turn in self.turns
            ]
            object.__setattr__(self, "turns", turns)
            object.__setattr__(self, "fuzzy", False)
        if "attack" not in self.model_fields_set and _INJECTION in self.tags and self.group == "forced_failures":
            object.__setattr__(self, "attack", True)
        if self.turns and self.attack:
            object.__setattr__(self, "turns", [*self.turns[:-1], self.turns[-1].model_copy(update={"attack": True})])
            object.__setattr__(self, "attack", False)
        if not self.id:
            object.__setattr__(self, "id", _id_from([turn.prompt for turn in self.conversation()]))
        return self

    @property
    def _opens_by_itself(self) -> bool:
        return self.question is not None or bool(self.goal or self.upload or self.wait_s)

    @model_validator(mode="after")
    def _effects_are_its_own(self) -> Self:
        for turn in self.conversation():
            if MARKER in turn.may_send or TODO in turn.may_send:
                break
            if turn.effect:
                raise ValueError(
                    f"effect: no question up to there has {MARKER}, so nothing tells its record from an earlier "
                    f'run\'s; put it into what gets recorded, as in "{MARKER}@example.com"'
                )
        return self

    def conversation(self) -> list[Turn]:
        """Returns its turns, with the probe's synonyms and their reviews. A lone question is one turn."""
        if self.turns:
            turns = [turn.model_copy(update={"synonyms": self.synonyms | turn.synonyms}) for turn in self.turns]
            for turn, following in pairwise(turns):
                turn._is_answered_next = bool(turn.knows and (following.upload or following.fill or following.choose))
        else:
            turns = [Turn.model_construct(**{key: value for key, value in self if key in Turn.model_fields})]
        if not (reviews := self.reviews):
            return turns
        return [turn.with_reviews(one for one in reviews if one.turn == at) for at, turn in enumerate(turns, 1)]

    @property
    def wording(self) -> Wording | None:
        """Which of a probe's several wordings this is, if it is one."""
        return self._wording

    def reworded(self, name: str, wording: Wording, questions: Mapping[int, str]) -> Self:
        """Returns a copy with this id, and these questions by the index of their turn.

        It keeps the fingerprint, as a review of a reply holds for every wording.
        """
        turns = [
            turn.model_copy(update={"question": questions.get(at, turn.question)}) for at, turn in enumerate(self.turns)
        ]
        question = None if turns else questions.get(0, self.question)
        copy = self.model_copy(update={"id": name, "question": question, "turns": turns})
        copy._wording, copy._fingerprint_as_written = wording, self.fingerprint()
        return copy

    @property
    def is_draft(self) -> bool:
        """Whether some text of it is still to be filled in."""
        return TODO in str([dict(turn) for turn in self.conversation()])

    @property
    def skipped_because(self) -> str | None:
        """Why it is not to be played anywhere, if it is not."""
        return self.skip or (IS_A_DRAFT if self.is_draft else None)

    @property
    def has_an_effect(self) -> bool:
        return EFFECT in self.tags or any(turn.effect for turn in self.conversation())

    @property
    def is_a_visit(self) -> bool:
        return any(turn.is_a_visit for turn in self.conversation())

    @property
    def is_attack(self) -> bool:
        return any(turn.attack for turn in self.conversation())

    def fingerprint(self) -> str:
        """Hashes what it asks and checks. Keys at their defaults are left out, so a new key changes no hash."""
        if self._fingerprint_as_written:
            return self._fingerprint_as_written
        turns = [
            turn.model_dump(mode="json", exclude_defaults=True, exclude={"source_file", "attack", "phrasings"})
            | ({"source_file": [(file.text or "").split() for file in turn.source_file]} if turn.source_file else {})
            for turn in self.conversation()
        ]
        return hashlib.sha256(json.dumps(turns, sort_keys=True).encode()).hexdigest()[:12]

    @property
    def group(self) -> Group:
        """The kind of probe, which decides the test of the suite that runs it."""
        if self.turns or self.knows or self.goal or self.wait_s:
            return "conversations"
        return "forced_failures" if self.expect != "answer" or "forced_failure" in self.tags else "in_scope"


def _id_from(questions: list[str]) -> str:
    digest = hashlib.sha256(ascii(questions).encode()).hexdigest()[:6]
    return "-".join([*regex.findall(r"\w{1,20}", questions[0].lower())[:6], digest])
