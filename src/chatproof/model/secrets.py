"""The values that no output may show."""

from chatproof.model.result import Result


class Secrets:
    def add(self, value: str) -> None:
        raise NotImplementedError

    def redact(self, text: str) -> str:
        return text

    def redact_result(self, result: Result) -> Result:
        return result
