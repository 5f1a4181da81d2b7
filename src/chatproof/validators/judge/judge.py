"""Turn a language model's rulings into check results."""

from pathlib import Path

from chatproof.errors import BrokenError
from chatproof.model.judging import Criteria, JudgeSettings
from chatproof.model.result import CheckResult
from chatproof.validators.judge.cache import Cache
from chatproof.validators.judge.client import Client
from chatproof.validators.judge.model_names import is_same_model
from chatproof.validators.judge.prompt import Prompt, prompt_for

_NOT_CONFIGURED = 'no judge is configured; add "judge": {"model": "..."} under "chat" in playwright.config.json'


class Judge:
    """May be called from several threads at once."""

    def __init__(self, settings: JudgeSettings | None, bot_model: str | None, root: Path) -> None:
        self._client = Client(settings) if settings else None
        self._cache = Cache(root, settings.cache_dir if settings else None)
        self._bot_model = bot_model

    @property
    def is_configured(self) -> bool:
        return self._client is not None

    def check(self, criteria: Criteria, question: str, text: str, reference: str | None = None) -> list[CheckResult]:
        """A result for each criterion. Each is asked alone, so that none colours another."""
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
        """Decide a local check that was close. `criterion` is that check as a question, to which yes passes."""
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
