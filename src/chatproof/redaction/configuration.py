"""Finds the secrets in the configuration, the environment and the command line."""

import base64
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from chatproof.model.backends import PLACEHOLDER
from chatproof.model.settings import Settings
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.tokens import tokens_in_path

_VARIABLE = re.compile(r"(?<!\$)\$\{([A-Za-z_]\w*)")
_NAMES_A_PASSWORD = re.compile(r"(?i)(password|passwd|passphrase|_pass|_pwd)(_?\d+)?$")
_NAMES_A_SECRET = re.compile(r"(?i)(key|token|secret|password|passwd|credential|cookie)s?(?![a-z])")
_NAMES_SOMETHING_ELSE = re.compile(r"(?i)_(file|path|dir|name|header|env|type|domain)$")
_TYPED_ADDRESS = re.compile(r"(?:--[\w-]+=)?(\w+://\S+|[\w-]+(?:\.[\w-]+)*(?:\.[a-z]{2,}|:\d+)/\S*)")
_SWITCH = re.compile(r"(?i)true|false|yes|no|on|off|none|null|(en|dis)abled|required|optional|[01]")
_DESCRIPTIVE_HEADER = re.compile(r"(?i)accept(-.*)?|content-.*|user-agent|cache-control|pragma|origin|referer")


def note_secrets(secrets: Secrets, settings: Settings, storage_state: Any, written: Any) -> None:
    """Adds all that is secret before a run. `written` is the configuration before its variables were replaced."""
    use, chat = settings.use, settings.chat
    tables = [use.extra_http_headers, use.connect_options.headers if use.connect_options else None]
    tables += [chat.signalr.headers, chat.http.headers, chat.effects.headers]
    for name, value in (header for table in tables for header in (table or {}).items()):
        if not _DESCRIPTIVE_HEADER.fullmatch(name):
            secrets.header_names.add(name.lower())
            secrets.add(*([] if PLACEHOLDER.search(value) else _of_a_header(name, value)))
    secrets.add(*_of_settings(settings), *_of_variables_in(written), *secrets_in_arguments(sys.argv[1:]))
    for variables in [*(server.env for server in settings.web_server), use.launch_options.env or {}, os.environ]:
        note_environment(secrets, variables)
    secrets.add(*credentials.in_storage_state(storage_state))


def note_environment(secrets: Secrets, variables: Mapping[str, str]) -> None:
    """Adds the secrets among these variables. Call it again after a suite's own code, which may load a .env file."""
    for name, value in variables.items():
        if credentials.is_address(value):
            secrets.add(*credentials.in_address(value))
        elif _SWITCH.fullmatch(value) or _NAMES_SOMETHING_ELSE.search(name):
            continue
        elif _NAMES_A_PASSWORD.search(name):
            secrets.add(value)
        elif _NAMES_A_SECRET.search(name) and not (value.startswith(("/", "~/")) and os.path.exists(value)):  # noqa: PTH110 (never raises)
            if value.startswith("{"):
                secrets.add(*credentials.in_value("", value))
            elif len(value) >= 8 or not credentials.is_plain(value):
                secrets.add(*credentials.with_its_token(value))


def secrets_in_address(url: str) -> Iterator[str]:
    """Yields the log-in and the tokens of an address that a user gave."""
    url = url if "://" in url else f"//{url}"
    yield from credentials.in_address(url)
    yield from tokens_in_path(url)
    for name, value in credentials.parameters(url):
        yield from credentials.in_value(name, value)
        if _NAMES_A_PASSWORD.search(name):
            yield unquote(value)
    with suppress(ValueError):
        parts = urlsplit(url)
        yield from _of_a_login(unquote(parts.username or ""), unquote(parts.password or ""))


def secrets_in_arguments(arguments: list[str]) -> Iterator[str]:
    """Yields the secrets of each address, also of one that follows a mistyped flag or lacks its scheme."""
    for argument in arguments:
        if address := _TYPED_ADDRESS.fullmatch(argument):
            yield from secrets_in_address(address[1])


def _of_settings(settings: Settings) -> Iterator[str]:
    """Yields the secrets of every key but the headers. A new key that may hold one belongs here."""
    use = settings.use
    hub, api, remote, proxy = settings.chat.signalr, settings.chat.http, use.connect_options, use.proxy
    for login in filter(None, [*(use.http_credentials or []), proxy]):
        yield from _of_a_login(login.username or "", login.password or "")
    yield from (one.passphrase for one in use.client_certificates or [] if one.passphrase)
    urls = [use.base_url, remote and remote.ws_endpoint, proxy and proxy.server]
    urls += [server.url for server in settings.web_server]
    for url in filter(None, [*urls, hub.url, api.url, settings.chat.effects.url, *(call.url for call in api.start)]):
        yield from secrets_in_address(PLACEHOLDER.sub("", str(url)))
    if remote:  # the path of a browser server is its only lock
        yield from credentials.random_runs(remote.ws_endpoint.partition("//")[2].partition("/")[2])
    if hub.access_token:
        yield from credentials.with_its_token(hub.access_token)
    for body in [api.body, hub.arguments, *(call.body for call in api.start), *(call.arguments for call in hub.start)]:
        yield from (value for value in credentials.in_value("", body) if not PLACEHOLDER.search(value))
    for model in filter(None, [settings.chat.judge, settings.chat.visitor]):
        if model.api_key and len(key := model.api_key.get_secret_value()) >= 8:  # else a local server's dummy
            yield key
    for value in settings.chat.secrets:
        yield from (credentials.is_address(value) and list(secrets_in_address(value))) or [value]


def _of_a_login(username: str, password: str) -> list[str]:
    basic = base64.b64encode(f"{username}:{password}".encode(errors="replace")).decode()
    return [password, basic] if password else []


def _of_a_header(name: str, value: str) -> Iterator[str]:
    yield from credentials.in_header(name, value)
    if name.lower() == "cookie" or _SWITCH.fullmatch(value):
        return
    if credentials.is_address(value):
        yield from secrets_in_address(value)
    elif credentials.is_credential_header(name) or not credentials.is_plain(value):
        yield from credentials.with_its_token(value)


def _of_variables_in(written: Any, key: str = "") -> Iterator[str]:
    """Yields what a header or a query takes from the environment, as it was kept out of the file for a reason."""
    if isinstance(written, dict) and key in ("extraHTTPHeaders", "headers"):
        texts = [text for name, text in written.items() if not _DESCRIPTIVE_HEADER.fullmatch(name)]
        for value in _values_in(texts):
            if len(value) >= (6 if value.isdigit() else 4) and not _SWITCH.fullmatch(value):
                is_address = credentials.is_address(value)
                yield from secrets_in_address(value) if is_address else credentials.with_its_token(value)
    elif isinstance(written, dict | list):
        for name, item in written.items() if isinstance(written, dict) else ((key, item) for item in written):
            yield from _of_variables_in(item, name)
    elif isinstance(written, str) and key in ("baseURL", "wsEndpoint", "url"):
        values = _values_in([written.partition("?")[2]])
        yield from (value for value in values if not credentials.is_plain(value, is_named_so=False))


def _values_in(texts: list[Any]) -> list[str]:
    return [os.environ.get(name, "") for text in texts for name in _VARIABLE.findall(str(text))]
