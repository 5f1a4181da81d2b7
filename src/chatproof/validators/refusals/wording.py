"""Whether English words turn a question down. No neural model is needed."""

from functools import lru_cache

from chatproof.validators.refusals.reading import read_clauses
from chatproof.validators.roles import REFUSING, Role, SentenceRoles

_LIKELY, _SURE = 0.5, 0.9


def declines(text: str) -> bool:
    """Whether a clause or a sentence only declines, or says that the bot or its documents do not know."""
    return _refuses_beside(text, ("stock", "describes", "needs", "warns"), _LIKELY)


def only_declines(text: str) -> bool:
    """Whether a reply surely declines, with nothing but courtesies, offers of help and referrals."""
    return _refuses_beside(text, ("stock", "offers", "redirects"), _SURE)


def declining_clause(text: str) -> str | None:
    """Returns the first clause that declines, whatever the others do."""
    return next((one.sentence.text for one in _read(text) if one.chance(*REFUSING) > _LIKELY), None)


def _refuses_beside(text: str, harmless: tuple[Role, ...], least: float) -> bool:
    return bool(declining_clause(text)) and all(one.chance(*REFUSING, *harmless) > least for one in _read(text))


@lru_cache(maxsize=4096)
def _read(text: str) -> list[SentenceRoles]:
    return read_clauses(text)[1]
