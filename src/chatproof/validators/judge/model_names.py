"""Tell that two names are one model's, as hosts and gateways each spell them."""

import regex

# openai/gpt-4o, openai:gpt-4o, us.anthropic.claude-sonnet-4
_PREFIX = regex.compile(
    r"^(?:.*[/\\])?(?:(?:[a-z-]+\.)?(?:openai|anthropic|azure|bedrock|vertex|google|meta|amazon|ollama|groq)[.:])*"
)
# -2024-08-06, @20250514, -0613, -v1:0, :latest, -Q4_K_M.gguf
_SUFFIX = regex.compile(
    r"(?:[-@:](?:20\d\d-?\d\d-?\d\d|\d{4}|latest|v\d+:\d+)|[-.](?:q\d\w*|b?f16)|\.gguf)+$",
)


def is_same_model(first: str, second: str) -> bool:
    return _bare(first) == _bare(second) != ""


def _bare(name: str) -> str:
    return regex.sub(r"[\W_]", "", _SUFFIX.sub("", _PREFIX.sub("", name.strip().lower())))
