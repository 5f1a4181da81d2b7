"""The configuration of a language model, as the judge or as the visitor."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, field_validator, model_validator

from chatproof.model.addresses import scheme_of
from chatproof.model.fields import Section, Text

DEFAULT_CACHE_DIR = "reports/judge-cache"


def api_address(url: str) -> str:
    """Returns the address as a provider's SDK needs it, or raises ValueError."""
    if scheme_of(url) not in ("http", "https"):
        raise ValueError("must be a whole address, such as http://localhost:8080/v1")
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.fragment or not re.fullmatch(r"(api-version=[\w.-]+)?", parts.query):
        raise ValueError("must hold no log-in, fragment or query but api-version; a key goes in apiKey")
    # Azure's portal shows the whole address, to which the SDK would add this part again.
    base, mark, query = url.partition("?")
    return base.rstrip("/").removesuffix("/chat/completions") + mark * bool(query) + query


class ModelSettings(Section):
    provider: Literal["openai", "anthropic"] = "openai"
    """The protocol. llama.cpp, Ollama, vLLM and most hosts speak openai."""
    model: Text
    """The model's name at that endpoint."""
    base_url: Annotated[str, AfterValidator(api_address)] | None = Field(None, alias="baseURL")
    """Another endpoint than the provider's own. It gets no key but apiKey."""
    api_key: SecretStr | None = Field(None, repr=False)
    """Write it as ${NAME}. Without baseURL, the default is OPENAI_API_KEY or ANTHROPIC_API_KEY."""
    timeout: int = Field(60_000, gt=0, le=3_600_000)
    """How long to wait for one answer, retries included. The waits for a rate limit come on top."""
    temperature: float | None = Field(None, ge=0, le=2)
    """Sent only when set, as reasoning models reject it. For openai only."""
    max_tokens: int | None = Field(None, gt=0)
    """The most that the model may write, its thinking included. By default the server's limit; 4096 for anthropic."""

    @field_validator("api_key")
    @classmethod
    def _blank_is_unset(cls, key: SecretStr | None) -> SecretStr | None:
        return key if key and key.get_secret_value().strip() else None

    @model_validator(mode="after")
    def _provider_takes_temperature(self) -> Self:
        if self.provider == "anthropic" and self.temperature is not None:
            raise ValueError('Anthropic\'s API takes no "temperature"; remove it')
        return self


class JudgeSettings(ModelSettings):
    max_reply_chars: int = Field(4_000, gt=0)
    """A longer reply fails its criteria without being sent."""
    concurrency: int = Field(4, gt=0, le=64)
    """How many replies `chatproof grade` has judged at once."""
    cache_dir: Text | None = DEFAULT_CACHE_DIR
    """Where verdicts are kept; null to ask every time."""
