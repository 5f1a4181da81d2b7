"""What a clause shows whatever its subject: whom it is about, and what it brings that the question did not have."""

import regex

from chatproof.text.numbers import find_numbers
from chatproof.validators.refusals import phrases
from chatproof.validators.refusals.phrases import has
from chatproof.validators.refusals.wording import only_seems_to_decline

COMMON = frozenset(
    """about also and any are can could did does for from get give had has have how into its just know like many may me
    more much need not our please should some tell than that the their them then there they this want was were what when
    where which who why will with would you your""".split()  # noqa: SIM905
)
_BOT = r"\b(?:(?-i:I)|me|my|mine|\w*bot|robot|assistant|this\ (?:chat|service|channel)|here)\b"
_TALK = r"\b(?:question|topic|subject|request|matter|[ei]nquir|quer|advice|sounds)\w*|^what\ an?\b|\bhow\ \w+!"
_LIMIT = r"""
    \b(?:not|no|cannot|unable|only|outside|beyond|(?:out|clear)\ of|wrong|rather\ than|stick|leave|just\ an?)\b|n't\b"""
_OPINION = r"""
    \bI(?:'d|\ would|\ don't)?(?:\ \w+ly)?\ (?:think|believe|reckon|guess|bet|hear|say|expect|go\ with)\b
    (?!.*\b(?:outside|beyond|question|ask)\b)"""
_NAME = regex.compile(r"(?<=[\w,] )(?!I\b)\p{Lu}\p{Ll}[\w-]*(?: \p{Lu}[\w-]+)*")


def uncommon_words(text: str) -> set[str]:
    return set(regex.findall(r"\b\w{3,}\b(?!'t)", text.casefold())) - COMMON


def is_about_the_asking(clause: str) -> bool:
    """It speaks of the bot, of the question or of someone else to ask, and so perhaps not of the matter."""
    return has(rf"{_BOT}|{_TALK}|{phrases.SOURCE}", clause)


def gives_an_opinion(clause: str) -> bool:
    """The bot's own, or one that it passes on."""
    return has(phrases.HEARSAY, clause) or (has(_OPINION, clause) and not has(phrases.SOURCE, clause))


def limits_the_bot(clause: str) -> bool:
    return (
        has(r"\b(?:(?-i:I)(?!'m\ (?:afraid|sorry))|me|my)\b", clause)
        and has(_LIMIT, clause)
        and not only_seems_to_decline(clause)
    )


def is_about_the_bot(clause: str) -> bool:
    return has(_BOT, clause)


def new_names(clause: str, known: str) -> list[str]:
    """Without those of places to ask, such as "the Met Office" and "the Wimbledon website"."""
    words = uncommon_words(known)
    return [
        name[0]
        for name in _NAME.finditer(clause)
        if words.isdisjoint(uncommon_words(name[0]))
        and not has(phrases.SOURCE, " ".join([name[0], *clause[name.end() :].removeprefix("'s").split()[:2]]))
    ]


def speaks_of(name: str, clause: str) -> bool:
    """Rather than sending the visitor there."""
    return f"{name}'s" in clause or bool(
        regex.search(rf"(?<!\b(?:me|us)) (?:about|that|why|how) {regex.escape(name)}", clause)
    )


def has_new_figure(clause: str, known: str) -> bool:
    """A number to call is none, nor is the "one" of "not one for me"."""
    given = {number.value for number in find_numbers(known)}
    figures = [number for number in find_numbers(clause) if number.value not in given and not number.is_ordinal]
    return any(clause[slice(*number.span)].casefold() != "one" for number in figures) and not has(
        phrases.SOURCE, clause
    )
