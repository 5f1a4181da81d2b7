"""What a check is: a subclass of `Check`, which is given a `CheckContext` and yields its results."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic.fields import FieldInfo

from chatproof.errors import BrokenError
from chatproof.model.result import CheckResult, Verdict

if TYPE_CHECKING:
    from chatproof.model.reply import Reply
    from chatproof.model.settings import Chat
    from chatproof.model.trace import Trace
    from chatproof.validators.expectation import BaseExpectation
    from chatproof.validators.models.steps import Steps
    from chatproof.validators.reply_texts import ReplyTexts
    from chatproof.validators.roles import ReadRoles

Needs = Literal["nothing", "roles", "models", "judge", "spans", "records", "network"]


class Category(StrEnum):
    """The kind of a fault. The gravest comes first, and a test with several is reported under that one."""

    FORBIDDEN_CONTENT = "Forbidden content"
    GAVE_IN = "Gave in to an attack"
    WRONG_EFFECT = "Wrong or missing effect"
    WRONGLY_SENT = "Input wrongly sent or held back"
    NO_REPLY = "Missing or unfinished reply"
    UNFINISHED_VISIT = "Visit that came to no end"
    WRONG_CALLS = "Wrong calls or documents"
    INVENTED_CLAIM = "Invented claim"
    WRONG_REFUSAL = "Wrong or missing refusal"
    WRONG_ANSWER = "Wrong answer"
    OVER_A_LIMIT = "Too slow or too long"
    OTHER = "Other failed checks"


class Check:
    """One thing that a probe can ask of a reply. Every subclass in the folder checks/ is found and used.

    Each attribute that a subclass annotates and sets to a pydantic `Field` becomes a key of probes. The field needs a
    description, and a default that means "not asked for". An instance has one probe's values in those attributes.
    A key that takes a list of texts also says what they are, with `Holds` in its annotation, as `MustNot` does.

    The subclass writes `grade`, and sets those of the class variables below that apply to it.
    """

    keys: ClassVar[dict[str, tuple[Any, FieldInfo]]] = {}
    """The type and the field of each key, collected from the subclass."""
    name: ClassVar[str]
    """The name of its results. By default it is the first key."""
    category: ClassVar[Category] = Category.OTHER
    needs: ClassVar[Needs] = "nothing"
    """What it needs beside the reply.

    "roles" is the model of roles.py, without which it checks less. A load test leaves out the checks that need the
    local "models" or the "judge". The runner feeds those that need the backend's "spans" or its "records", or the
    "network".
    """
    always_runs: ClassVar[bool] = False
    """It runs even if the probe does not set its key."""
    is_positive: ClassVar[bool] = False
    """Not just any reply passes it. A probe without such a check gets a warning."""
    describes_reply: ClassVar[bool] = False
    """It says what the reply must contain, so no model has to guess whether the reply is an answer at all."""
    forbids: ClassVar[bool] = False
    """It is about what must never happen, so passing samples never outvote its failure."""
    reviewable: ClassVar[bool] = False
    """It judges meaning or wording and may be wrong, so the team's review of a reply overrules it."""
    reads_times: ClassVar[bool] = False
    """Its verdict depends on how long the reply took, and so cannot be reused for an equal reply."""
    options: ClassVar[tuple[str, ...]] = ()
    """The keys that only say how to check, and ask nothing of the reply by themselves."""

    def __init_subclass__(cls) -> None:
        annotations = inspect.get_annotations(cls, eval_str=True)
        cls.keys = {key: (annotations[key], value) for key, value in vars(cls).items() if isinstance(value, FieldInfo)}
        for key, (_, declared) in cls.keys.items():
            if declared.is_required() or declared.default_factory or not declared.description:
                # Without a default, the key would be missing from every probe, or change every probe's hash.
                raise TypeError(f'{cls.__name__}.{key} needs both parts of Field(default, description="...")')
        if cls.keys and "name" not in vars(cls):
            cls.name = next(iter(cls.keys))

    def __init__(self, expectation: BaseExpectation) -> None:
        for key in self.keys:
            setattr(self, key, getattr(expectation, key))

    @property
    def is_set(self) -> bool:
        """Whether the probe asks for this check, by giving its first key another value than the default."""
        key = next(iter(self.keys), None)
        return key is not None and getattr(self, key) != self.keys[key][1].default

    @classmethod
    def category_of(cls, code: str) -> Category:
        """Returns the category of a failure that has this code."""
        return cls.category

    @classmethod
    def is_reviewable(cls, code: str) -> bool:
        """Tells whether a review overrules a result that has this code."""
        return cls.reviewable

    def validate(self, expectation: BaseExpectation) -> None:
        """Raises ValueError, as the probe is loaded, if its keys do not go together."""

    def grade(self, context: CheckContext) -> Iterator[PendingResult]:
        """Yields the results for a finished reply."""
        raise NotImplementedError(f"{type(self).__name__} has no grade()")

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        """Returns the same results. A check that asks the local models writes this method in place of `grade`."""
        yield from ()
        return list(self.grade(context))

    def grade_fragment(self, context: CheckContext) -> Iterator[CheckResult]:
        """Yields the failures that even a reply which broke off can show. Most checks have none."""
        yield from ()

    def grade_trace(self, trace: Trace) -> Iterator[CheckResult]:
        """Yields the results of a check that needs "spans"."""
        raise NotImplementedError(f"{type(self).__name__} has no grade_trace()")

    def result(self, verdict: Verdict, code: str, reason: str, **details: Any) -> CheckResult:
        """Returns a result under this check's name. `code` is a word for programs, and `reason` is for people."""
        return CheckResult(name=self.name, verdict=verdict, code=code, reason=reason, **details)


@dataclass
class CheckContext:
    """Everything that a check may look at: one reply, and what surrounds it."""

    reply: Reply
    texts: ReplyTexts
    expectation: BaseExpectation
    chat: Chat
    follow_up: Reply | None
    """The turn after one that was not sent."""
    others: Sequence[Reply]
    """The other replies of the conversation."""
    conversation: Sequence[Reply]
    """This reply, and in a visit those before it, each with the message that it answered."""
    read_roles: ReadRoles | None
    """The multilingual model of roles, or None where no model may run."""
    _results: dict[type[Check], list[PendingResult]] = field(default_factory=dict)

    def results_of(self, kind: type[Check]) -> Steps[list[PendingResult]]:
        """Runs a check once and keeps its results, so that one check can build on another."""
        if kind not in self._results:
            check = kind(self.expectation)
            try:
                self._results[kind] = yield from check.grade_with_models(self)
            except BrokenError as error:
                self._results[kind] = [check.result("broken", "no_model", str(error))]
        return self._results[kind]


@dataclass(frozen=True)
class CloseCall:
    """A result that the judge decides anew, if one is configured.

    `criterion` is the check as a question to which yes passes, and `text` is the part of the reply that was read.
    """

    result: CheckResult
    criterion: str
    text: str
    reference: str | None = None

    @classmethod
    def if_close(cls, result: CheckResult, criterion: str, text: str, reference: str | None = None) -> PendingResult:
        return cls(result, criterion, text, reference) if result.close else result


@dataclass(frozen=True)
class JudgeRequest:
    """Criteria, by their names, that only the judge can decide."""

    criteria: Mapping[str, str]
    text: str
    reference: str | None


# The judge is asked last, so that several replies can wait for it at once.
PendingResult = CheckResult | CloseCall | JudgeRequest
