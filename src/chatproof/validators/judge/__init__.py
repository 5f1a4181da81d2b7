"""A language model as judge. Its SDK is imported only when a verdict is not in the cache."""

from chatproof.validators.judge.judge import Judge

__all__ = ["Judge"]
