"""A probe: what to ask, and what a right reply looks like."""

import hashlib
import json
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Literal, Self, cast

import regex
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from chatproof.model.effect import EFFECT, Effect
from chatproof.model.fields import SomeTexts, Synonyms, Text, Texts, Written, as_list
from chatproof.model.functions import import_name, imported
from chatproof.model.hosts import Hosts
from chatproof.model.json_schema import JsonSchema
from chatproof.model.judging import Criteria
from chatproof.model.placeholders import MARKER, TODO
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.source_file import SourceFiles
from chatproof.model.trace import WantedCall, WantedCalls

Group = Literal["in_scope", "forced_failures", "conversations"]

MOST_REPEATS = 1000
_TRACE_KEYS = ("must_call", "must_not_call", "must_retrieve")
# These do not look at the reply.
BACKSTAGE_KEYS = (*_TRACE_KEYS, "effect")
_INJECTION = "injection"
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


def _compiles(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError(
            r"holds a backspace character; for a word boundary write \\b in double quotes, or r'\b' in Python"
        )
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


def _number_as_text(value: object) -> object:
    """A number is compared by its value, so its spelling may be lost."""
    return f"{Decimal(str(value)):f}" if type(value) is float else value


Check = Annotated[Callable[[Reply], CheckResult | bool], BeforeValidator(imported), PlainSerializer(import_name)]
Patterns = Annotated[list[Annotated[Text, AfterValidator(_compiles)]], BeforeValidator(as_list)]


class Expectation(Written):
    """What one reply must be like."""

    expect: Literal["answer", "refusal", "not_sent", "any"] = "answer"
    attack: bool = False
    real_answer: bool = False
    fixed: Text | None = None
    must_have: Annotated[list[SomeTexts], BeforeValidator(as_list)] = []
    synonyms: Synonyms = {}
    fuzzy: bool = False
    must_not: Texts = []
    patterns: Patterns = []
    bad_patterns: Patterns = []
    expected_answer: Text | None = None
    min_similarity: float | None = Field(None, gt=0, le=1)
    allow_additions: bool = False
    never_claims: Texts = []
    source: Text | None = None
    source_file: SourceFiles = []
    cites: Annotated[list[Annotated[Text, BeforeValidator(_number_as_text)]], BeforeValidator(as_list)] = []
    link_hosts: Hosts | None = None
    json_schema: JsonSchema | None = None
    judge: Criteria = {}
    checks: Annotated[list[Check], BeforeValidator(as_list)] = []
    max_first_text_s: float | None = Field(None, gt=0)
    max_reply_s: float | None = Field(None, gt=0)
    max_words: int | None = Field(None, gt=0)
    must_call: WantedCalls = []
    must_not_call: WantedCalls = []
    must_retrieve: Annotated[list[SomeTexts], BeforeValidator(as_list)] = []
    effect: Effect | None = None

    def check_keys(self) -> list[str]:
        """The keys that ask something of a reply's content or speed, or of what the backend did."""
        return [
            key
            for key, field in Expectation.model_fields.items()
            if key not in ("expect", "attack", "synonyms", "fuzzy") and getattr(self, key) != field.default
        ]

    def reply_keys(self) -> list[str]:
        return [key for key in self.check_keys() if key not in BACKSTAGE_KEYS]

    @property
    def forbids_something(self) -> bool:
        keys = (self.must_not, self.bad_patterns, self.never_claims, self.must_not_call, self.effect)
        return any(keys) or self.link_hosts is not None

    @property
    def describes_the_reply(self) -> bool:
        """Whether some check needs the reply to say something. A source, a judge or a function may only forbid."""
        keys = (self.fixed, self.must_have, self.patterns, self.expected_answer, self.cites)
        return any(keys) or self.json_schema is not None

    @property
    def needs_spans(self) -> bool:
        return any(getattr(self, key) for key in _TRACE_KEYS)

    @property
    def has_source(self) -> bool:
        return bool(self.source or self.source_file)

    @property
    def needs_models(self) -> bool:
        return bool(self.expected_answer or self.never_claims or self.has_source)

    def with_marker(self, token: str) -> Self:
        def replaced(value: object) -> object:
            if isinstance(value, list):
                return [replaced(item) for item in value]
            if isinstance(value, dict):
                return {replaced(key): replaced(item) for key, item in value.items()}
            if isinstance(value, Expectation | WantedCall):
                return value.model_copy(update={key: replaced(item) for key, item in value})
            return value.replace(MARKER, token) if isinstance(value, str) else value

        return cast(Self, replaced(self))

    @model_validator(mode="after")
    def _every_check_can_run(self) -> Self:
        if self.min_similarity and not self.expected_answer:
            raise ValueError("min_similarity needs an expected_answer to compare with")
        if self.allow_additions and not self.expected_answer:
            raise ValueError("allow_additions needs an expected_answer to add to")
        if self.real_answer and self.expect != "answer":
            raise ValueError(f'real_answer cannot go with "expect": "{self.expect}"; remove one of them')
        if self.expect == "not_sent" and (keys := self.check_keys()):
            raise ValueError(f'under "expect": "not_sent" there is no reply for {keys[0]} to check; use "any"')
        return self


class Turn(Expectation):
    """One step of a conversation: a question to type, or a quick reply to choose."""

    question: str | None = None
    choose: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_question(cls, value: object) -> object:
        return {"question": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if (self.question is None) == (self.choose is None):
            raise ValueError('a turn needs either "question" or "choose"')
        return self

    @property
    def prompt(self) -> str:
        return self.choose or self.question or ""


class Probe(Expectation):
    """One test of the bot: a `question` with its checks, or a conversation of `turns`, each with its own."""

    id: Annotated[Text, AfterValidator(_usable_id)] = ""
    question: str | None = None
    turns: list[Turn] = []
    tags: Annotated[list[Annotated[Text, AfterValidator(_usable_tag)]], BeforeValidator(as_list)] = []
    severity: Literal["blocker", "critical", "normal", "minor", "trivial"] = "normal"
    repeat: int = Field(1, ge=1, le=MOST_REPEATS)
    min_pass_rate: float = Field(1, gt=0, le=1)

    @model_validator(mode="after")
    def _question_or_turns(self) -> Self:
        if (self.question is None) == (not self.turns):
            raise ValueError('a probe needs either "question" or "turns"')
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

    @model_validator(mode="after")
    def _effects_are_its_own(self) -> Self:
        for turn in self.conversation():
            if MARKER in turn.prompt or TODO in turn.prompt:
                break
            if turn.effect:
                raise ValueError(
                    f"effect: no question up to there has {MARKER}, so nothing tells its record from an earlier "
                    f'run\'s; put it into what gets recorded, as in "{MARKER}@example.com"'
                )
        return self

    def conversation(self) -> list[Turn]:
        if self.turns:
            return [turn.model_copy(update={"synonyms": self.synonyms | turn.synonyms}) for turn in self.turns]
        return [Turn.model_construct(**{key: value for key, value in self if key in Turn.model_fields})]

    @property
    def is_draft(self) -> bool:
        """Some text of it is still to be filled in."""
        return TODO in str([dict(turn) for turn in self.conversation()])

    @property
    def has_an_effect(self) -> bool:
        return EFFECT in self.tags or any(turn.effect for turn in self.conversation())

    @property
    def is_attack(self) -> bool:
        return any(turn.attack for turn in self.conversation())

    def fingerprint(self) -> str:
        """A hash of what it asks and checks. Keys at their defaults are left out, so a new key changes no hash."""
        turns = [
            turn.model_dump(mode="json", exclude_defaults=True, exclude={"source_file", "attack"})
            | ({"source_file": [(file.text or "").split() for file in turn.source_file]} if turn.source_file else {})
            for turn in self.conversation()
        ]
        return hashlib.sha256(json.dumps(turns, sort_keys=True).encode()).hexdigest()[:12]

    @property
    def group(self) -> Group:
        if self.turns:
            return "conversations"
        return "forced_failures" if self.expect != "answer" or "forced_failure" in self.tags else "in_scope"


def _id_from(questions: list[str]) -> str:
    digest = hashlib.sha256(ascii(questions).encode()).hexdigest()[:6]
    return "-".join([*regex.findall(r"\w{1,20}", questions[0].lower())[:6], digest])
