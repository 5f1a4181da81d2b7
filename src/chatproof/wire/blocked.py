"""Recognise a log-in wall, a captcha or a rate limit, and say how a team gets its tests past it."""

import re
from typing import Literal
from urllib.parse import urlsplit

BlockerKind = Literal["captcha", "challenge", "password", "form", "providers", "button"]

_CAPTCHAS = ("captcha", "challenge")
_LOG_IN = "run `chatproof login`, or write the page object's log_in()"
ALLOW_LIST = "have the test traffic allow-listed by a header in use.extraHTTPHeaders"
_SIGN_IN_ADDRESS = re.compile(
    r"(?<![a-z])((log|sign)[-_]?(in|on)|sso|saml2?|oauth2?|authori[sz]e|auth|authenticate|anmeld\w*|connexion)(?![a-z])"
)

_SIGN_IN = (
    r"(be )?(sign|log)(g?ed)?[ -]?(back )?(in|on)( again| first)?"
    r"( or (sign up|register|create an? (free )?account))?"
)
_GO_ON = (
    r"to (continue|proceed|(continue|keep|start) (chatting|using (the|this) \w+|(the|this|your) (chat|conversation))"
    r"|chat( with [\w ]{1,25})?|use (the|this|our) (chat|assistant|chatbot)"
    r"|(send|ask) (a |more )?(messages?|questions?))"
)
_PLEASE = r"((sorry|oops)\W+)?(please |you (must|need to|have to) )?"
_PROVE = (
    r"((verify|confirm|prove) (that )?you(['’]re| are) (a human|human|not a (ro)?bot)"
    r"|(complete|solve) (the|this) (captcha|security check))( below)?"
)
# A whole sentence about the chat itself. "Sign in to see your orders" is an answer.
_DEMANDS: dict[BlockerKind, re.Pattern[str]] = {
    "captcha": re.compile(rf"({_GO_ON}, )?{_PLEASE}{_PROVE}( {_GO_ON}| before (you continue|continuing))?"),
    "form": re.compile(
        rf"(your session (has )?(expired|timed out)\W+)?({_PLEASE}{_SIGN_IN} {_GO_ON}|{_GO_ON},? {_PLEASE}{_SIGN_IN})"
        rf"|(your )?session (has )?(expired|timed out)\W+{_PLEASE}{_SIGN_IN}"
        r"|(log.?in|sign.?in|authentication) (is )?required|bitte melden sie sich an, um fortzufahren"
        r"|(veuillez vous connecter|connectez-vous) pour continuer|inicia sesión para continuar"
    ),
}
# Looser than _DEMANDS, for a text that is known to be no reply.
_HINTS: dict[BlockerKind, re.Pattern[str]] = {
    "captcha": re.compile(rf"{_PROVE}|captcha.{{0,20}}(required|failed|invalid)|(invalid|missing).captcha"),
    "form": re.compile(
        rf"(please|must|need to|have to) {_SIGN_IN}|{_SIGN_IN} {_GO_ON}|session.(has )?(expired|timed out)"
        r"|(log.?in|sign.?in|auth\w*).(is )?required|not (signed|logged) in|unauthenticated"
    ),
}
_DOCUMENT = re.compile(r"\s*<(!doctype html|html)")
_IN_HTML: dict[BlockerKind, re.Pattern[str]] = {
    "password": re.compile(r"type=.?password"),
    "form": re.compile(r"<(title|h1)[^>]{0,200}>[^<]{0,80}\b(sign|log).?(in|on)\b"),
    "captcha": re.compile(rf"{_PROVE}|checking your browser|(class|id)=.?[\w -]{{0,40}}(captcha|turnstile|challenge)"),
}
_LONGEST_DEMAND = 200


def blocker_cause(kind: BlockerKind, what_happened: str) -> str:
    return f"{'a captcha or bot challenge' if kind in _CAPTCHAS else 'a log-in wall'}: {what_happened}"


def blocker_reason(kind: BlockerKind, what_happened: str) -> str:
    """Returns the message for a blocker, with the remedy."""
    fix = f"chatproof does not solve or evade these, so {ALLOW_LIST}" if kind in _CAPTCHAS else _LOG_IN
    return f"{blocker_cause(kind, what_happened)}; {fix}"


def demand_of(kind: BlockerKind) -> str:
    """Returns in words what a page or a widget with this blocker asks for."""
    if kind in _CAPTCHAS:
        return "asks for proof of a human visitor"
    return "asks for a password" if kind == "password" else "asks to sign in"


def fix_for_status(status: int) -> str:
    """Returns the meaning and the remedy of HTTP 401, 403 or 429."""
    if status == 429:
        return f"that is a rate limit: lower workers or chat.messagesPerMinute, or {ALLOW_LIST}"
    if status == 401:
        return f"that is a log-in wall: set use.httpCredentials, {_LOG_IN}"
    return f"access is forbidden: {_LOG_IN}, or {ALLOW_LIST}"


def is_sign_in_address(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_SIGN_IN_ADDRESS.search(f"{parts.hostname} {parts.path} {parts.fragment.partition('?')[0]}".lower()))


def leads_to_sign_in(asked: str, reached: str) -> bool:
    """Tells whether a redirect went to a log-in page from an address that is none."""
    return is_sign_in_address(reached) and not is_sign_in_address(asked)


def blocker_demanded(text: str) -> BlockerKind | None:
    """Returns the kind of blocker if a text that came like a reply only demands a log-in or a captcha."""
    if len(text) > _LONGEST_DEMAND:
        return None
    whole = " ".join(text.lower().split()).strip(" .!")
    sentences = [one for part in re.split(r"[.!]\s|\n", text.lower()) if (one := re.sub(r"^\W+|\W+$", "", part))]
    wordings = [whole, *sentences] if len(sentences) <= 2 else [whole]
    return next((kind for kind, demand in _DEMANDS.items() if any(map(demand.fullmatch, wordings))), None)


def blocker_hinted(text: str) -> BlockerKind | None:
    """Returns the kind of blocker that a text mentions. It is looser, for a text that is known to be no reply."""
    short = text.lower() if len(text) <= 2 * _LONGEST_DEMAND else ""
    return next((kind for kind, hint in _HINTS.items() if hint.search(short)), None)


def blocker_in_html(body: str) -> BlockerKind | None:
    """Returns the kind of blocker that a whole HTML page shows, if any."""
    page = body[:200_000].lower()
    return next((kind for kind, sign in _IN_HTML.items() if sign.search(page)), None) if _DOCUMENT.match(page) else None
