"""Turns a language model's rulings into check results, and keeps the rulings on disk."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import regex
from pydantic import BaseModel

from chatproof.errors import BrokenError
from chatproof.model.judging import DEFAULT_CACHE_DIR, JudgeSettings
from chatproof.model.result import CheckResult, Verdict
from chatproof.redaction.credentials import random_runs
from chatproof.redaction.secrets import REDACTED, redact_known
from chatproof.system.writing import replacing
from chatproof.validators.check import CloseCall, JudgeRequest, PendingResult
from chatproof.validators.judge.client import JudgeClient
from chatproof.validators.judge.messages import Prompt
from chatproof.validators.judge.prompt import RULING, Ruling, prompt_for
from chatproof.validators.judge.providers import url_of

_NOT_CONFIGURED = 'no judge is configured; add "judge": {"model": "..."} under "chat" in playwright.config.json'
_RESULTS: dict[str, tuple[Verdict, str]] = {"yes": ("passed", "judged_right"), "no": ("failed", "judged_wrong")}
# openai/gpt-4o, openai:gpt-4o, us.anthropic.claude-sonnet-4
_PREFIX = regex.compile(
    r"^(?:.*[/\\])?(?:(?:[a-z-]+\.)?(?:openai|anthropic|azure|bedrock|vertex|google|meta|amazon|ollama|groq)[.:])*"
)
# -2024-08-06, @20250514, -0613, -v1:0, :latest, -Q4_K_M.gguf
_SUFFIX = regex.compile(r"(?:[-@:](?:20\d\d-?\d\d-?\d\d|\d{4}|latest|v\d+:\d+)|[-.](?:q\d\w*|b?f16)|\.gguf)+$")


class Judge:
    """Decides criteria and close calls. It may be called from several threads at once."""

    def __init__(self, settings: JudgeSettings | None, bot_model: str | None, root: Path) -> None:
        self._settings, self._client = settings, JudgeClient(settings) if settings else None
        self._bot_model, self._root = bot_model, root

    def decide(self, pending: PendingResult, question: str) -> list[CheckResult]:
        """Returns the final results for what a check has yielded. Without a judge, a close call stands as it is."""
        if isinstance(pending, JudgeRequest):
            return self.check(pending.criteria, question, pending.text, pending.reference)
        if isinstance(pending, CloseCall):
            return [self._settle(pending, question) if self._client else pending.result]
        return [pending]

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

    def _settle(self, call: CloseCall, question: str) -> CheckResult:
        local = call.result
        if excess := self._excess(call.text):
            reason = f"{local.reason}; the judge did not settle this close call: {excess}"
            return local.model_copy(update={"reason": reason})
        result = self._ask(prompt_for(call.criterion, question, call.text, call.reference))
        if result.verdict == "broken":
            reason = f"a close call could not be settled: {result.reason}"
        else:
            reason = f"the judge settled a close call: {result.reason} (local grader: {local.reason})"
        agrees = result.verdict == local.verdict
        return CheckResult(
            name=local.name,
            verdict=result.verdict,
            code=local.code if agrees and result.verdict != "broken" else result.code,
            subject=local.subject,
            reason=reason,
            score=local.score,
            highlights=local.highlights if agrees else [],
            warnings=[*local.warnings, *result.warnings],
        )

    def _excess(self, text: str) -> str | None:
        if not self._settings or len(text) <= (limit := self._settings.max_reply_chars):
            return None
        return f"the reply has {len(text)} characters, at most {limit} allowed by chat.judge.maxReplyChars"

    def _ask(self, prompt: Prompt) -> CheckResult:
        if not (self._settings and self._client):
            return CheckResult(verdict="broken", code="no_ruling", reason=_NOT_CONFIGURED)
        models = [self._settings.model]
        try:
            ruling = _cached_ruling(self._client, self._settings, prompt, self._root)
        except BrokenError as error:
            result = CheckResult(verdict="broken", code="no_ruling", reason=str(error))
        else:
            models.append(ruling.model)
            verdict, code = _RESULTS[ruling.verdict]
            result = CheckResult(verdict=verdict, code=code, reason=ruling.reason)
        if self._bot_model and any(is_same_model(name, self._bot_model) for name in models):
            result.warnings.append(
                f"the judge is the model under test ({self._bot_model}), and a model favours its own replies; "
                "set chat.judge.model to another"
            )
        return result


def is_same_model(first: str, second: str) -> bool:
    """Whether two names are one model's, as hosts and gateways each spell them."""
    return _bare(first) == _bare(second) != ""


class _Entry(BaseModel):
    key: str
    ruling: Ruling


def _cached_ruling(client: JudgeClient, settings: JudgeSettings, prompt: Prompt, root: Path) -> Ruling:
    """Asks the judge, unless its ruling is on disk. Whatever goes wrong with the file costs only another request."""
    if not settings.cache_dir:
        return client.ask(prompt, RULING)
    chosen = settings.model_dump(include={"provider", "model", "temperature", "max_tokens"})
    key = hashlib.sha256(ascii([url_of(settings, os.environ), chosen, RULING.schema, prompt]).encode()).hexdigest()
    path = root / settings.cache_dir / f"{key}.json"
    with suppress(OSError, ValueError):
        if (entry := _Entry.model_validate_json(path.read_bytes())).key == key:
            return entry.ruling
    ruling = client.ask(prompt, RULING)
    entry = _Entry(key=key, ruling=ruling.model_copy(update={"reason": _without_secrets(ruling.reason)}))
    with suppress(OSError, ValueError):
        path.parent.mkdir(parents=True, exist_ok=True)
        ignore_file = path.with_name(".gitignore")
        if settings.cache_dir == DEFAULT_CACHE_DIR and not ignore_file.exists():  # another may be meant for git
            ignore_file.write_text("*\n", encoding="utf-8")
        with replacing(path) as draft:
            draft.write_text(entry.model_dump_json() + "\n", encoding="utf-8")
    return ruling


def _without_secrets(reason: str) -> str:
    """Redacts a reason, which may quote the reply. Its cookie is not known yet, so all that looks like one goes."""
    reason = redact_known(reason)
    for run in random_runs(reason):
        reason = reason.replace(run, REDACTED)
    return reason


def _bare(name: str) -> str:
    return regex.sub(r"[\W_]", "", _SUFFIX.sub("", _PREFIX.sub("", name.strip().lower())))
