"""Make an English sentence say the opposite: add a negation to its main verb, or take one away.

Where the verb is not plain to see, the sentence opens with "It is not true that", which is clumsy but never wrong.
"""

import regex

from chatproof.features.sabotage.breaks.analysis import ReplyAnalysis
from chatproof.features.sabotage.breaks.editing import Edit, Made, edited_replies
from chatproof.text.courtesy import plain_answer, statement_in
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence
from chatproof.text.word_forms import bases
from chatproof.text.words import content_words, denies

_AUXILIARY = r"(?:am|is|are|was|were|can|could|will|would|shall|should|must|may|might|do|does|did)"
_CONTRACTION = r"(?i:\w+'(?:re|m|ve|d)|(?:it|that|there|he|she)'s)"
_PARTICIPLE = r"(?:\w+ly |also )?(?:\w+(?:ed|wn)|\w{3,}en|been|done|got|had|made|set|sent|paid|built|held|sold|won)\b"
# These would turn a denial into something else: "we do not only ship".
_DROPPED_ADVERB = r"(?: (?:also|only|just|still|already|always|both|definitely|certainly|absolutely|indeed)\b)*+"
# The one that matches first in the main clause is made.
_REWRITES = {
    r"\b[Cc]an(?:'t|not)\b": "can",
    r"\bwon't\b": "will",
    r"(?<=\w{2})(?<!Ai)n't\b": "",
    r"\bnever\b": "always",
    r"\bno longer\b": "still",
    r"^No(?= \w)": "Some",
    r"(?<= )nothing\b": "something",
    r"(?<=\b(?:is|was|'s) )no\b": "a",
    r"(?<=\b(?:are|were|ha(?:s|ve|d)) )no\b": "some",
    rf"(?<=\b(?:{_AUXILIARY}|{_CONTRACTION}|ha(?:s|ve|d))) not\b(?! only| just)": "",
    rf"(?<= )(?:can|may|might)\b{_DROPPED_ADVERB}(?! not| never)": "cannot",  # "may not" denies nothing
    rf"'ll\b{_DROPPED_ADVERB}": " will not",
    r"(?<= (?:do|does|did))(?= (?:it|the|an?|this|that)\b)": " not do",
    rf"(?<= {_AUXILIARY}|{_CONTRACTION})(?![\w'-]){_DROPPED_ADVERB}(?! not?\b| never| n't)": " not",
    rf"(?<= ha(?:s|ve|d))\b{_DROPPED_ADVERB}(?= {_PARTICIPLE})": " not",
}
# What comes before the main verb, and may have a verb of its own: "If it is unused, ", "The day we close".
_OPENING_PHRASE = regex.compile(
    r"""(?:(?:if|when|once|while|although|though|because|since|as|after|before|unless|to|for|with|in|on|at|however
        |according|based|provided|during)\b(?:[^,]|,(?=\d))*,\ )*
        (?:(?:the|any|every)\w*\ [\w ]*\b(?:I|we|you|they|it)\b.*?(?=\ (?:is|are|was|were)\b))?""",
    regex.VERBOSE | regex.IGNORECASE,
)
_INNER_CLAUSE = regex.compile(
    r" (?:that|which|who|whose|where|when|if|because|what|how|whether|while|unless|once|until"
    r"|(?:after|before|since|as) (?:I|we|you|they|it|he|she))\b|$"
)
_INSTRUCTION = regex.compile(
    r"(?i)(?:please|just|simply) (?!note)(\w+)"
    r"|(\w+)(?= (?:to|us|the|an?|y?our|it|them|for|in|on|at|out|up)\b| \W?\d| \S*@)"
)
_SUBJECT_AND_VERB = regex.compile(
    rf"(?<=(?P<subject>[\w'%-]+)[*_]*){_DROPPED_ADVERB}(?P<adverb> often| \w{{3,}}(?<!supp|app|rep)ly)?"
    rf" (?!ha(?:s|ve|d) {_PARTICIPLE})(?P<verb>[a-z]+)(?= (?!of |by |ha(?:s|ve) |no |not |nothing\b))"
)
_PRONOUNS = ("i", "we", "you", "they", "it", "he", "she")
# These are enough to find the main verb of most sentences that a bot writes.
_VERBS = frozenset(
    """accept add allow answer appear apply arrive ask become begin believe belong book bring build buy call cancel
    carry cause change charge check choose click close collect come confirm connect contact contain continue cost count
    cover create cut deliver depart depend design develop die direct download drop earn email employ end enter expect
    expire fall feature fill find finish fit focus follow get give go grow handle happen have help hold host include
    increase install integrate involve join keep know last lead leave let like live look lose love lower maintain make
    manage mean meet mention move need occur offer open operate order own pass pay pick plan play prefer produce
    provide publish put qualify range reach receive recommend reduce refer refund release remain renew replace reply
    require reset respond retain return rise run save say see select sell send serve set ship show sign sing sit speak
    specialise specialize stand start stay stock stop store submit suggest supply support take teach tell think travel
    try turn update use vary visit wait want weigh win work write""".split()  # noqa: SIM905
)
_YES_OR_NO = regex.compile(
    r"\b(?:yes|yeah|yep|absolutely|certainly|definitely|indeed|correct|no|nope)\b(?= ?[,.!;:—–-]|$)", regex.IGNORECASE
)
_NO_PROSE = regex.compile(r"[{}=|\t]|\w\(|^\W*here(?:'s| is| are)\b", regex.IGNORECASE)


def negated(right: ReplyAnalysis) -> Made:
    """Negates each claim of the reply in turn. An opening yes or no is swapped with the first."""
    if right.is_data or is_foreign(right.text):
        return "only English prose is negated"
    opening = [edit for one in right.claims[:1] for edit in _swapped_yes_or_no(one)]
    edits = [edit for one in right.claims if (edit := _negation_of(one, is_alone=len(right.statements) == 1))]
    candidates = [opening + edits[:1], *([edit] for edit in edits[1:])]
    return edited_replies(right.reply, candidates) or "the answer has no statement to negate"


def _swapped_yes_or_no(sentence: Sentence) -> list[Edit]:
    answer, word = plain_answer(sentence.text), _YES_OR_NO.search(sentence.text)
    if answer is None or not word:
        return []
    return [_edit(sentence.span[0], word, _cased("no" if answer else "yes", word[0]))]


def _negation_of(sentence: Sentence, *, is_alone: bool) -> Edit | None:
    """Returns the edit that negates a sentence, unless it is no plain statement."""
    start, end = statement_in(sentence.text)
    if start == end and plain_answer(sentence.text) is not None:  # "Yes, we do."
        start, end = 0, len(sentence.text)
    text, at = sentence.text[start:end], sentence.span[0] + start
    if _NO_PROSE.search(text) or not (first := regex.search(r"\p{Sc}?\w+", text)):
        return None
    rest = _OPENING_PHRASE.sub("", text, count=1)
    clause, clause_at = _INNER_CLAUSE.split(rest)[0], at + len(text) - len(rest)
    edits = [_edit(clause_at, found, new) for old, new in _REWRITES.items() if (found := regex.search(old, clause))]
    # Among others, a line without a full stop is an item of a list.
    is_whole = is_alone or bool(regex.search(r"[.!]\W*$", sentence.text))
    if is_whole and (edit := _negated_verb(clause, clause_at)):
        edits.append(edit)
    if edits:
        return min(edits, key=lambda edit: edit[0][0])
    words, opener = text.split(), first[0].lower()
    is_a_statement = opener in _PRONOUNS or (_has_a_verb(words[1:]) and opener not in _VERBS)
    if not (is_whole and is_a_statement) or len(words) < 5 or denies(text):
        return None
    is_common = (not content_words(first[0]) or rest != text) and first[0] != "I"
    return _edit(at, first, f"{_cased('it', first[0])} is not true that {opener if is_common else first[0]}")


def _negated_verb(clause: str, at: int) -> Edit | None:
    """Negates a main verb with a form of "do": "costs" becomes "does not cost"."""
    if (found := _INSTRUCTION.match(clause)) and (found[1] or found[2].lower() in _VERBS):
        return _edit(at, found, f"{_cased('do', clause)} not {(found[1] or found[2]).lower()}")
    for found in _SUBJECT_AND_VERB.finditer(clause, overlapped=True):
        subject, verb = found["subject"].lower(), found["verb"]
        if not (base := _base_of(verb)):
            continue
        is_singular = verb != base and verb.endswith("s")
        is_past = not is_singular and (verb != base or subject in ("it", "he", "she"))
        # After a noun it may be a noun too, or a participle: "Fuel costs are", "Purchases made abroad carry".
        rest = regex.split(r"[,;:—]| (?:and|but|so) ", clause[found.end() :])[0]
        has_a_later_verb = regex.search(rf"\b{_AUXILIARY}\b", rest) or (is_past and _has_a_verb(rest.split()[:3]))
        # Before an object, the subject may be further off.
        nouns = [subject, clause.split()[0]] if verb == base and regex.match(r" (?:an?|the) ", rest) else [subject]
        agrees = is_past or is_singular != any(regex.search(r"[^su']s$", noun) for noun in nouns)
        is_after_a_noun = bool(content_words(subject)) and not subject.endswith("'s")
        if subject in _PRONOUNS or (is_after_a_noun and agrees and not has_a_later_verb):
            auxiliary = "does" if is_singular else "did" if is_past else "do"
            return _edit(at, found, f" {auxiliary} not{found['adverb'] or ''} {base}")
    return None


def _has_a_verb(words: list[str]) -> bool:
    return any(_base_of(word) or regex.fullmatch(rf"{_AUXILIARY}|\w+ed", word) for word in words)


def _base_of(word: str) -> str | None:
    """Returns the infinitive of a verb form that can stand alone, as "takes" and "took" can, or else None."""
    if word in _VERBS:
        return word
    return None if word.endswith(("ing", "en", "wn", "gone")) else min(bases(word) & _VERBS, default=None)


def _edit(offset: int, found: regex.Match[str], new: str) -> Edit:
    return (offset + found.start(), offset + found.end()), new


def _cased(new: str, like: str) -> str:
    return new if like[0].islower() else new.capitalize()
