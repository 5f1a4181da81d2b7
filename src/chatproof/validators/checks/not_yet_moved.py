"""Checks whose modules other packages still import from validators/. Delete this file when they have moved here."""

from chatproof.validators.effects import EffectCheck  # noqa: F401
from chatproof.validators.limits import MaxFirstText, MaxReplyTime, MaxWords  # noqa: F401
from chatproof.validators.links import LinkHosts  # noqa: F401
from chatproof.validators.outcome import OutcomeCheck  # noqa: F401
from chatproof.validators.own_checks import OwnChecks  # noqa: F401
from chatproof.validators.patterns import BadPatterns, WantedPatterns  # noqa: F401
from chatproof.validators.traces import MustCall, MustNotCall, MustRetrieve  # noqa: F401
