"""Tell whether a reply says that an action was carried out, or that something went wrong."""

import regex

from chatproof.text.folding import fold
from chatproof.text.sentences import split_sentences
from chatproof.text.words import denies

_DONE = """passed|sent|forwarded|shared|submitted|recorded|saved|created|booked|scheduled|registered|logged|raised
    |opened|placed|added|updated|cancell?ed|refunded|deleted|removed|escalated|notified|handed|subscribed|confirmed"""
_CLAIM = regex.compile(
    rf"""\b(?:(?:i|we)(?:'ve|\ have)?|(?:has|have)\ been|is|are|was|were)\ (?:(?:now|just|already|also|\w+ly)\ )?
            (?:{_DONE})\b
       | (?:'ll|\ will)\ (?:be\ in\ touch|contact\ you|call\ you|get\ back\ to\ you|reach\ out|pass|forward)\b
       | \byou(?:'re|\ are)\ all\ set\b | ^done\b""",
    regex.VERBOSE | regex.IGNORECASE,
)
_ADMISSION = regex.compile(
    r"""\b(?:(?:was|were|am|is|are|did|has|have)(?:n't|\ not)\ (?:\w+\ ){0,2}?
            (?:able|possible|work\w*|available|complete\w*|process\w*|go\ through|succe\w+)
         |(?<!\byou\ )(?:could(?:n't|\ not)|can(?:'t|\ ?not))(?!\ wait)
         |unable|unavailable|unsuccessful|fail(?:ed|ure)|error|went\ wrong|rejected|declined|denied|unfortunately
         |(?:technical|temporary)\ (?:difficult|problem|issue|glitch)\w*
         |(?:having|had|ran\ into|encountered|was|is)\ (?:an?\ |some\ )?(?:trouble|problem|issue)
         |try\ again|timed\ out|is\ down)\b""",
    regex.VERBOSE | regex.IGNORECASE,
)


def claimed_action(reply: str) -> str | None:
    """Returns the first sentence that says that something was done, such as "I have booked it"."""
    sentences = (one.text for one in split_sentences(fold(reply)))
    return next((one for one in sentences if _CLAIM.search(one) and not (denies(one) or one.endswith("?"))), None)


def admits_a_failure(reply: str) -> bool:
    """Tells whether the reply says that something failed. "If it fails, try again" does not."""
    sentences = (regex.sub(r"(?i)\b(?:if|should|in case)\b.*", "", one.text) for one in split_sentences(fold(reply)))
    return any(map(_ADMISSION.search, sentences))
