"""Tell from a link's address and text what it leads to: help, a topic, a translation, an action or a file."""

import re
from dataclasses import dataclass
from functools import lru_cache

from chatproof.features.draft.site.addresses import Address


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({words})\b")


# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_FAQ = _any_of(
    r"\w*faqs?|q a|questions|frequently asked|fragen|preguntas|domande|perguntas|d[uú]vidas|(veelgestelde ?)?vragen"
)
_HELP = _any_of(
    r"help( ?(cent(er|re)|desk))?|support|hc|kb|knowledge( ?base)?|customer (service|care)|hilfe|kunden(service|dienst)"
    r"|aide|assistance|service client|ayuda|soporte|aiuto|assistenza|ajuda|suporte|hulp|klantenservice"
)
# "Help and support" is a help page, and "Unicode support" is none.
_BESIDE_HELP = _any_of(
    r"and|get(ting)?|need|our|the|visit|go|to|advice|info\w*|customer|online|cent(er|re)|centro|d[e]?|und|et|y|e|en|\d+"
)
_TOPICS = {
    "prices": _any_of(r"prices?|pricing|plans|fees|rates|preise?|tarif\w*|prix|precios|prezzi|pre[cç]os|prijzen"),
    "delivery": _any_of(
        r"delivery|shipping|versand\w*|lieferung|livraisons?|env[ií]os?|entregas?|spedizion[ei]|verzending|bezorg\w+"
    ),
    "returns": _any_of(
        r"returns?|refunds?|cancellations?|warranty|guarantee|r(ü|ue?)ckgabe|widerruf\w*|retour\w*|remboursements?"
        r"|garant[ií][ea]|devoluci[oó]n(es)?|resi|devolu[cç][oõ]es"
    ),
    "payment": _any_of(r"payments?|billing|zahlung\w*|paiements?|pagos?|pagament[io]s?|betalen"),
    "contact": _any_of(r"contact(s|o|os|ez|er)?|kontakt|contatti|contato"),
    "hours": _any_of(r"hours|opening times|(ö|oe?)ffnungszeiten|horaires|hor[aá]rios?|orari|openingstijden"),
}
_DATED = _any_of(
    r"blogs?|news(room)?|press[e]?|archives?|archiv|tags?|authors?|search|suche|recherche|buscar|events|careers|jobs"
    r"|changelog|release ?(notes|log)|releases|whatsnew|forums?|community|aktuelles|actualit[eé]s|noticias|nieuws"
)
_GOODS = _any_of(r"products?|produkte?|produits?|productos?|collections|items?|p|dp")
_LISTING_KEYS = {"q", "s", "query", "search", "sort", "order", "orderby", "filter", "tag", "print", "replytocom"}
_LANGUAGE_KEYS = {"lang", "language", "locale", "hl"}
_LANGUAGE = re.compile(
    r"(ar|bg|cs|da|de|el|en|es|et|fi|fr|he|hr|hu|id|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sv|th|tr|uk|vi|zh)"
    r"([-_][a-z]{2,4})?"
)
_VERB = (
    r"(log|sign) ?(out|off)|delete|remove|destroy|unsubscribe|subscribe|opt out|cancel|deactivate|revoke|clear|empty"
    r"|add ?to ?\w+|add|buy|checkout|confirm|approve|vote|like|follow|reset|abmelden|ausloggen|l(ö|oe)schen|abbestellen"
    r"|in den warenkorb|(se )?d[eé]connecter|d[eé]connexion|supprimer|ajouter|cerrar sesi[oó]n|eliminar|añadir"
    r"|uitloggen"
)
_ACTION = re.compile(rf"((do|user|account) )?({_VERB})(?P<object>( \w+){{1,3}})?")
_ACCOUNT = re.compile(r"(wp |user )?(log|sign) ?(in|on|up)|register|sso|anmelden|connexion|cart|basket|warenkorb")
_NO_PAGE = re.compile(
    r"\.(a?png|avif|bmp|gif|ico|jpe?g|svg|tiff?|webp|avi|m4[av]|mov|mp[34]|ogg|wav|webm|7z|apk|bz2|deb|dmg|exe|gz|iso"
    r"|msi|pkg|rar|rpm|tar|tgz|xz|zip|atom|css|csv|doc|epub|ics|js|json|pptx?|rss|txt|vcf|woff2?|xlsx?|xml)"
)
# A longer name is a headline, in which a word such as "support" says little about the page.
_MOST_WORDS = 4


@dataclass(frozen=True)
class Link:
    """A link of a page or an entry of a sitemap. `is_in_content` is false in a menu, a header or a footer."""

    address: Address
    text: str = ""
    is_in_content: bool = False
    language: str = ""

    @property
    def is_to_follow(self) -> bool:
        """False for a link that acts, or leads to a log-in, a cart or a file that cannot be read."""
        if _NO_PAGE.fullmatch(self.address.suffix) or acts(self.address):
            return False
        if not self.text.endswith("?") and _is_action(_words(self.text), self.address):
            return False
        return not any(map(_ACCOUNT.fullmatch, _names(self.address)[-1:])) or is_under_help(self.address)

    @property
    def subject(self) -> str | None:
        """What the page is named for: "faq", "help" or a topic such as "prices"."""
        names = _names(self.address)
        if any(map(_GOODS.fullmatch, names[:-1])) and not any(map(_FAQ.fullmatch, names)):
            return None
        short = [name for name in (*names[-1:], _words(self.text)) if name.count(" ") < _MOST_WORDS]
        named = (subject for subject, words in {"faq": _FAQ, **_TOPICS}.items() if any(map(words.search, short)))
        return next(named, "help" if any(map(_is_help, short)) else None)


def acts(address: Address) -> bool:
    """Tell whether a GET of this address may change something, as /logout or ?add-to-cart=7 does."""
    in_query = [_words(value if key in ("action", "do", "cmd", "op") else key) for key, value in address.query]
    return any(map(_ACTION.fullmatch, in_query)) or any(_is_action(name, address) for name in _names(address))


def is_under_help(address: Address) -> bool:
    folders = (*_names(address)[:-1], address.site.partition(".")[0])
    return any(_is_help(name) or (name.count(" ") < _MOST_WORDS and _FAQ.search(name)) for name in folders)


def is_dated_or_listing(address: Address, skipped: int) -> bool:
    """Tell whether it is a blog, news, an archive or a search, leaving aside the first `skipped` segments."""
    has_listing_key = any(key.lower() in _LISTING_KEYS for key, _ in address.query)
    names = _names(address)[skipped:]
    return has_listing_key or any(_DATED.fullmatch(name) or re.fullmatch(r"(19|20)\d\d", name) for name in names)


def language_in(address: Address) -> str:
    """Return the language that the address names, as /de/hilfe, faq.de.html and ?lang=de do, or else ""."""
    in_query = [value for key, value in address.query if key.lower() in _LANGUAGE_KEYS]
    in_file_name = [part for name in address.segments[-1:] for part in name.split(".")[1:-1]]
    codes = (code.lower() for code in (*in_query, *address.segments[:2], *in_file_name))
    return next((code.replace("_", "-") for code in codes if _LANGUAGE.fullmatch(code)), "")


def _is_action(name: str, address: Address) -> bool:
    """Among help pages, a verb with an object, such as "Cancel an order", is the title of an article."""
    action = _ACTION.fullmatch(name)
    return bool(action and not (action["object"] and is_under_help(address)))


def _is_help(name: str) -> bool:
    return bool(_HELP.search(name)) and not _BESIDE_HELP.sub("", _HELP.sub("", name)).strip()


def _names(address: Address) -> list[str]:
    return list(map(_name_of, address.segments))


@lru_cache(maxsize=4096)
def _name_of(segment: str) -> str:
    return _words(re.sub(r"(\.[a-z]{2})?\.[a-zA-Z]{2,5}$", "", segment))


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
