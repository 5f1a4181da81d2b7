"""Turns a language model's rulings into check results, and keeps the rulings on disk."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import regex
from pydantic import BaseModel

from chatproof.errors import BrokenError
from chatproof.model.judging import DEFAULT_CACHE_DIR, JudgeSettings
from chatproof.model.result import CheckResult
from chatproof.redaction.credentials import random_runs
from chatproof.redaction.secrets import REDACTED, redact_known
from chatproof.system.writing import replacing
from chatproof.validators.check import CloseCall, JudgeRequest, PendingResult
from chatproof.validators.judge.client import JudgeClient
from chatproof.validators.judge.prompt import Prompt, Ruling, prompt_for

_NOT_CONFIGURED = 'no judge is configured; add "judge": {"model": "..."} under "chat" in playwright.config.json'
# openai/gpt-4o, openai:gpt-4o, us.anthropic.claude-sonnet-4
_PREFIX = regex.compile(
    r"^(?:.*[/\\])?(?:(?:[a-z-]+\.)?(?:openai|anthropic|azure|bedrock|vertex|google|meta|amazon|ollama|groq)[.:])*"
)
# -2024-08-06, @20250514, -0613, -v1:0, :latest, -Q4_K_M.gguf
_SUFFIX = regex.compile(
    r"(?:[-@:](?:20\d\d-?\d\d-?\d\d|\d{4}|latest|v\d+:\d+)|[-.](?:q\d\w*|b?f16)|\.gguf)+$",
)


class Judge:
    """Decides criteria and close calls. It may be called from several threads at once."""

    def __init__(self, settings: JudgeSettings | None, bot_model: str | None, root: Path) -> None:
        self._client = JudgeClient(settings) if settings else None
        self._cache = _RulingCache(root, settings.cache_dir if settings else None)
        self._bot_model = bot_model

    def decide(self, pending: PendingResult, question: str) -> list[CheckResult]:
        """Returns the final results for what a check has yielded. Without a judge, a close call stands as it is."""
        if isinstance(pending, JudgeRequest):
            return self.check(pending.criteria, question, pending.text, pending.reference)
        if not isinstance(pending, CloseCall):
            return [pending]
        if not self._client:
            return [pending.result]
        return [self.settle(pending.result, pending.criterion, question, pending.text, pending.reference)]

    def check(
        self, criteria: Mapping[str, str], question: str, text: str, reference: str | None = None
    ) -> list[CheckResult]:
        """Returns a result for each criterion. Each is asked alone, so that none colours another."""
        results = []
        for name, criterion in criteria.items():
            if excess := self._excess(text):
                result = CheckResult(verdict="failed", code="too_long", reason=excess)
            else:
                result = self._ask(prompt_for(criterion, question, text, reference))
            label = name if name.endswith(("?", ".", ":")) else f"{name}:"  # a criterion may be its own name
            named = {"name": "judge", "subject": name, "reason": f"{label} {result.reason}"}
            results.append(result.model_copy(update=named))
        return results

    def settle(
        self, close_call: CheckResult, criterion: str, question: str, text: str, reference: str | None
    ) -> CheckResult:
        """Decides a local check that was close. `criterion` is that check as a question, to which yes passes."""
        if excess := self._excess(text):
            reason = f"{close_call.reason}; the judge did not settle this close call: {excess}"
            return close_call.model_copy(update={"reason": reason})
        result = self._ask(prompt_for(criterion, question, text, reference))
        if result.verdict == "broken":
            reason = f"a close call could not be settled: {result.reason}"
        else:
            reason = f"the judge settled a close call: {result.reason} (local grader: {close_call.reason})"
        agrees = result.verdict == close_call.verdict
        return CheckResult(
            name=close_call.name,
            verdict=result.verdict,
            code=close_call.code if agrees and result.verdict != "broken" else result.code,
            subject=close_call.subject,
            reason=reason,
            score=close_call.score,
            highlights=close_call.highlights if agrees else [],
            warnings=[*close_call.warnings, *result.warnings],
        )

    def _excess(self, text: str) -> str | None:
        if not self._client or len(text) <= (limit := self._client.settings.max_reply_chars):
            return None
        return f"the reply has {len(text)} characters, at most {limit} allowed by chat.judge.maxReplyChars"

    def _ask(self, prompt: Prompt) -> CheckResult:
        if not self._client:
            return CheckResult(verdict="broken", code="no_ruling", reason=_NOT_CONFIGURED)
        model = self._client.settings.model
        try:
            key = self._client.fingerprint(prompt)
            if not (ruling := self._cache.get(key)):
                ruling = self._client.ask(prompt)
                self._cache.put(key, ruling)
        except BrokenError as error:
            return CheckResult(verdict="broken", code="no_ruling", reason=str(error), warnings=self._warnings(model))
        is_right = ruling.verdict == "yes"
        return CheckResult(
            verdict="passed" if is_right else "failed",
            code="judged_right" if is_right else "judged_wrong",
            reason=ruling.reason,
            warnings=self._warnings(model, ruling.model),
        )

    def _warnings(self, *judge_names: str) -> list[str]:
        if self._bot_model and any(is_same_model(name, self._bot_model) for name in judge_names):
            return [
                f"the judge is the model under test ({self._bot_model}), and a model favours its own replies; "
                "set chat.judge.model to another"
            ]
        return []


def is_same_model(first: str, second: str) -> bool:
    """Whether two names are one model's, as hosts and gateways each spell them."""
    return _bare(first) == _bare(second) != ""


class _Entry(BaseModel):
    key: str
    ruling: Ruling


class _RulingCache:
    """Rulings on disk, a file each. Whatever goes wrong here costs only another request."""

    def __init__(self, root: Path, folder: str | None) -> None:
        self._folder = root / folder if folder else None
        # A folder of the team's choice may be meant for git.
        self._hides_from_git = folder == DEFAULT_CACHE_DIR

    def get(self, key: str) -> Ruling | None:
        if self._folder:
            with suppress(OSError, ValueError):
                entry = _Entry.model_validate_json((self._folder / f"{key}.json").read_bytes())
                return entry.ruling if entry.key == key else None
        return None

    def put(self, key: str, ruling: Ruling) -> None:
        if not self._folder:
            return
        ruling = ruling.model_copy(update={"reason": _without_secrets(ruling.reason)})
        with suppress(OSError, ValueError):
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._hides_from_git and not (self._folder / ".gitignore").exists():
                _write_whole(self._folder / ".gitignore", "*\n")
            _write_whole(self._folder / f"{key}.json", _Entry(key=key, ruling=ruling).model_dump_json() + "\n")


def _without_secrets(reason: str) -> str:
    """Redacts a reason, which may quote the reply. Its cookie is not known yet, so all that looks like one goes."""
    reason = redact_known(reason)
    for run in random_runs(reason):
        reason = reason.replace(run, REDACTED)
    return reason


def _write_whole(path: Path, text: str) -> None:
    """Writes so that another thread or process sees all of the file, or none."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _bare(name: str) -> str:
    return regex.sub(r"[\W_]", "", _SUFFIX.sub("", _PREFIX.sub("", name.strip().lower())))
