"""Whether two English words are forms of one word. Only inflections count: a stemmer would also join derived words."""

from functools import lru_cache

import regex


def _table(groups: str) -> dict[str, str]:
    return {form: group.split("/")[0] for group in groups.split() for form in group.split("/")[1:]}


_PLURALS = _table(
    """child/children person/people man/men woman/women foot/feet tooth/teeth mouse/mice goose/geese penny/pence
    criterion/criteria phenomenon/phenomena index/indices matrix/matrices appendix/appendices vertex/vertices
    analysis/analyses diagnosis/diagnoses crisis/crises thesis/theses hypothesis/hypotheses curriculum/curricula
    bacterium/bacteria formula/formulae cactus/cacti fungus/fungi radius/radii stimulus/stimuli alumnus/alumni
    leaf/leaves life/lives knife/knives wife/wives half/halves shelf/shelves wolf/wolves loaf/loaves thief/thieves
    calf/calves scarf/scarves quiz/quizzes bus/buses/busses gas/gases lens/lenses ad/ads id/ids ox/oxen
    salesman/salesmen businessman/businessmen chairman/chairmen gentleman/gentlemen salesperson/salespeople"""
)
# Without forms that are more often another word: left, ground, wound, rose, bit, lay, bore.
_VERBS = _table(
    """add/added/adding age/aged/aging/ageing agree/agreed bathe/bathed/bathing begin/began/begun bend/bent
    bite/bitten bleed/bled blow/blew/blown break/broke/broken breathe/breathed/breathing bring/brought build/built
    burn/burnt buy/bought catch/caught choose/chose/chosen come/came deal/dealt die/died/dying dig/dug
    disagree/disagreed do/does/did/done/doing draw/drew/drawn dream/dreamt drink/drank/drunk drive/drove/driven
    eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found flee/fled fly/flew/flown
    forbid/forbade/forbidden forget/forgot/forgotten forgive/forgave/forgiven founded/founded/founding free/freed
    freeze/froze/frozen get/got/gotten give/gave/given go/goes/went/gone/going grow/grew/grown guarantee/guaranteed
    hang/hung have/has/had hear/heard hide/hid/hidden hold/held keep/kept know/knew/known lay/laid lead/led
    learn/learnt lend/lent lie/lied/lying lose/lost make/made mean/meant meet/met overpay/overpaid owe/owed/owing
    paste/pasted/pasting pay/paid premiere/premiered prepay/prepaid range/ranged/ranging rebuild/rebuilt
    repay/repaid resend/resent rewrite/rewrote/rewritten ride/rode/ridden ring/rang/rung rise/risen run/ran say/said
    see/saw/seen seek/sought sell/sold send/sent shake/shook/shaken shoot/shot show/shown sing/sang/sung/singing
    sink/sank/sunk sit/sat sleep/slept speak/spoke/spoken speed/sped spell/spelt spend/spent stand/stood
    steal/stole/stolen stick/stuck strike/struck sue/sued/suing suit/suited/suiting swim/swam/swum take/took/taken
    teach/taught tear/tore/torn tell/told think/thought throw/threw/thrown tie/tied/tying understand/understood
    undertake/undertook/undertaken unite/united/uniting use/used/using wake/woke/woken wear/wore/worn win/won
    withdraw/withdrew/withdrawn withhold/withheld write/wrote/written"""
)
# These only look like a form of a shorter word.
_NO_FORM = frozenset(
    """news goods means arms customs premises species series lens odds ours yours hers theirs this thus plus yes his its
    canvas alias atlas bias chaos corps https sometimes besides always perhaps economics politics physics
    evening morning wedding ceiling herring earring pudding during nothing something anything everything willing
    interesting outstanding marketing engineering accounting clothing housing boring stocking pending inning outing
    hundred sacred naked wicked rugged crooked""".split()  # noqa: SIM905
)
_ENDING = regex.compile(r"([^aeiouy]*+[aeiouy].*)(ing|(?<!e)ed)")
_SHORT = regex.compile(r"(?:[^aeiou]|qu)*[aeiou][^aeiouwxy]")


@lru_cache(maxsize=20_000)
def singulars(word: str) -> frozenset[str]:
    """The word, in lower case, and those of which it may be the plural."""
    found = {word, _PLURALS.get(word, word)}
    if word.endswith("s") and len(word) > 3 and not word.endswith("ss") and word not in _NO_FORM:
        found.add(word[:-1])
        if word.endswith("ies") and len(word) > 4:
            found.add(f"{word[:-3]}y")
        if regex.search(r"..(?:ss|us|x|z|ch|sh|.o)es$|^.[aeiou](?:x|ss|sh|ch)es$|^ashes$|aliases$", word):
            found.add(word[:-2])
    return frozenset(found)


@lru_cache(maxsize=20_000)
def bases(word: str) -> frozenset[str]:
    """As `singulars`, with the forms of verbs. Some of these are no word, which does no harm."""
    if word in _VERBS:
        return frozenset({word, _VERBS[word]})
    parts = _ENDING.fullmatch(word)
    if not parts or len(parts[1]) < 3 or word in _NO_FORM:
        return singulars(word)
    stem, ending = parts.groups()
    found = {word, f"{stem}e"}
    if not _SHORT.fullmatch(stem):  # "car" would give "carring"
        found.add(stem)
    if stem[-1] == stem[-2] and not (stem[-1] in "lsfz" and _SHORT.fullmatch(stem[:-1])):  # shipped, but not filled
        found.add(stem[:-1])
    if ending == "ed" and stem.endswith("i"):
        found.add(f"{stem[:-1]}y")
    return frozenset(found)
