"""The base of `chatproof.probe.Expectation`: what grading and the rest of the engine can ask of a probe's keys."""

# ruff: noqa: RUF012 (pydantic copies a mutable default)

from collections.abc import Callable, Iterable
from typing import Any, Literal, Self, cast

from pydantic import BaseModel, ConfigDict, model_validator

from chatproof.model.effect import Effect
from chatproof.model.fields import MARKER, SourceFile, UserData
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.review import Review
from chatproof.model.trace import WantedCall
from chatproof.validators.check import Check
from chatproof.validators.checks import all_checks, keys_needing


class BaseExpectation(UserData):
    """What one reply must be like.

    The checks define the keys, and `Expectation` takes each key's rules and description from its check. The list here
    only gives type checkers the keys that are read outside their check, and fixes the order in which they are written.
    A new check needs no line in it: its keys follow these.
    """

    model_config = ConfigDict(defer_build=True)  # only subclasses are ever validated

    expect: Literal["answer", "refusal", "not_sent", "any"] = "answer"
    attack: bool = False
    real_answer: bool = False
    fixed: str | None = None
    must_have: list[list[str]] = []
    synonyms: dict[str, list[str]] = {}
    fuzzy: bool = False
    must_not: list[str] = []
    patterns: list[str] = []
    bad_patterns: list[str] = []
    expected_answer: str | None = None
    min_similarity: float | None = None
    allow_additions: bool = False
    never_claims: list[str] = []
    never_agrees: list[str] = []
    source: str | None = None
    source_file: list[SourceFile] = []
    cites: list[str] = []
    link_hosts: list[str] | None = None
    json_schema: dict[str, Any] | type[BaseModel] | None = None
    judge: dict[str, str] = {}
    checks: list[Callable[[Reply], CheckResult | bool]] = []
    max_first_text_s: float | None = None
    max_reply_s: float | None = None
    max_words: int | None = None
    must_call: list[WantedCall] = []
    must_not_call: list[WantedCall] = []
    must_retrieve: list[list[str]] = []
    effect: Effect | None = None
    _reviews: tuple[Review, ...] = ()
    _reviews_have_lapsed: bool = False

    @property
    def reviews(self) -> tuple[Review, ...]:
        """The team's decisions about replies to this. They are no key, and so no part of a dump or a hash."""
        return self._reviews

    @property
    def reviews_have_lapsed(self) -> bool:
        """Whether it had reviews, and has changed since the last of them."""
        return self._reviews_have_lapsed

    def with_reviews(self, reviews: Iterable[Review], *, have_lapsed: bool = False) -> Self:
        copy = self.model_copy()
        copy._reviews, copy._reviews_have_lapsed = tuple(reviews), have_lapsed
        return copy

    def set_checks(self) -> list[Check]:
        """Returns the checks that the probe asks for, in the order of their results."""
        return [check for kind in all_checks() if (check := kind(self)).is_set]

    def check_keys(self) -> list[str]:
        """Returns the keys that ask something of a reply's content or speed, or of what the backend did."""
        asking = {key for check in all_checks() for key in check.keys if key not in check.options}
        fields = type(self).model_fields
        return [key for key, field in fields.items() if key in asking and getattr(self, key) != field.default]

    def reply_keys(self) -> list[str]:
        """Returns those of `check_keys` that the reply alone decides."""
        return [key for key in self.check_keys() if key not in keys_needing("spans", "records", "network")]

    @property
    def forbids_something(self) -> bool:
        return any(check.forbids for check in self.set_checks())

    @property
    def describes_the_reply(self) -> bool:
        """Whether some check needs the reply to say something. A source, a judge or a function may only forbid."""
        return any(check.describes_reply for check in self.set_checks())

    @property
    def details_to_give(self) -> dict[str, str]:
        """What a visitor without a language model tells on request, so that this reply is to ask for no more."""
        return {}

    @property
    def may_end_with_a_request(self) -> bool:
        """Whether a file, a form, a choice or a wait comes next, for which the reply may rightly ask."""
        return False

    @property
    def is_a_visit(self) -> bool:
        """Whether the reply ends several messages, whose number only the bot's replies decide."""
        return False

    @property
    def needs_spans(self) -> bool:
        return any(check.needs == "spans" for check in self.set_checks())

    @property
    def needs_models(self) -> bool:
        return any(check.needs == "models" for check in self.set_checks())

    @property
    def has_source(self) -> bool:
        return bool(self.source or self.source_file)

    def with_marker(self, token: str) -> Self:
        """Returns a copy that has the token in place of each {marker}. An effect keeps its own."""

        def replaced(value: object) -> object:
            if isinstance(value, list):
                return [replaced(item) for item in value]
            if isinstance(value, dict):
                return {replaced(key): replaced(item) for key, item in value.items()}
            if isinstance(value, UserData) and not isinstance(value, Effect):
                return value.model_copy(update={key: replaced(item) for key, item in value})
            return value.replace(MARKER, token) if isinstance(value, str) else value

        return cast(Self, replaced(self))

    @model_validator(mode="after")
    def _every_check_can_run(self) -> Self:
        # Backwards, so that the first check's general complaint about "expect" comes after the particular ones.
        for check in reversed(all_checks()):
            check(self).validate(self)
        return self
