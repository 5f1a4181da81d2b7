"""The languages that a probe can name, by a code or by a name."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from chatproof.model.fields import TODO, Text, as_list

# Each has its code, its English name, and other names. The identifier knows some more, which few sites are written in.
_LANGUAGES = """
    af Afrikaans; am Amharic አማርኛ; ar Arabic العربية; az Azerbaijani azərbaycanca azeri; be Belarusian беларуская;
    bg Bulgarian български; bn Bengali bangla বাংলা; bs Bosnian bosanski; ca Catalan català valencian;
    cs Czech čeština česky; cy Welsh cymraeg; da Danish dansk; de German deutsch; el Greek ελληνικά; en English;
    es Spanish español castellano; et Estonian eesti; eu Basque euskara; fa Persian farsi فارسی; fi Finnish suomi;
    fr French français; ga Irish gaeilge; gl Galician galego; gu Gujarati ગુજરાતી; ha Hausa; he Hebrew iw עברית;
    hi Hindi हिन्दी हिंदी; hr Croatian hrvatski; hu Hungarian magyar; hy Armenian հայերեն;
    id Indonesian indonesia; is Icelandic íslenska; it Italian italiano; ja Japanese 日本語; ka Georgian ქართული;
    kk Kazakh қазақша; km Khmer ខ្មែរ; kn Kannada ಕನ್ನಡ; ko Korean 한국어; ku Kurdish kurdî; ky Kyrgyz кыргызча;
    lb Luxembourgish lëtzebuergesch; lo Lao ລາວ; lt Lithuanian lietuvių; lv Latvian latviešu;
    mk Macedonian македонски; ml Malayalam മലയാളം; mn Mongolian монгол; mr Marathi मराठी; ms Malay melayu;
    mt Maltese malti; my Burmese မြန်မာ; ne Nepali नेपाली; nl Dutch nederlands flemish vlaams;
    no Norwegian nb nn norsk bokmål nynorsk; or Odia ଓଡ଼ିଆ; pa Punjabi ਪੰਜਾਬੀ; pl Polish polski; ps Pashto پښتو;
    pt Portuguese português; ro Romanian română; ru Russian русский; si Sinhala සිංහල; sk Slovak slovenčina;
    sl Slovenian slovene slovenščina; so Somali soomaali; sq Albanian shqip; sr Serbian srpski српски;
    sv Swedish svenska; sw Swahili kiswahili; ta Tamil தமிழ்; te Telugu తెలుగు; tg Tajik тоҷикӣ; th Thai ไทย;
    tl Filipino fil tagalog; tr Turkish türkçe; uk Ukrainian українська; ur Urdu اردو; uz Uzbek oʻzbekcha;
    vi Vietnamese việt; xh Xhosa isixhosa; yo Yoruba; zh Chinese mandarin cantonese yue 中文 简体中文 繁體中文;
    zu Zulu isizulu
"""
_ROWS = [row.split() for row in _LANGUAGES.split(";")]
NAMES = {code: name for code, name, *_ in _ROWS}
"""The English name of each language, by its code."""
# A region or a script is accepted, and not checked: de-CH, zh_Hant_TW, es-419, German (Switzerland).
_VARIETY = re.compile(r"(?:[-_](?:[a-z]{2}|[a-z]{4}|[0-9]{3}))+$| ?\([^()]*\)$|^(?:bahasa|tieng) ")


def _plain(name: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.strip().casefold()))


_CODES = {_plain(name): row[0] for row in _ROWS for name in row}


def code_of(written: str) -> str:
    """Returns the code of the language that is meant. Raises ValueError if there is none."""
    if code := _CODES.get(_VARIETY.sub("", _plain(written))):
        return code
    from difflib import get_close_matches

    words = [word for word in re.findall(r"\w{4,}", _plain(written)) if get_close_matches(word, _CODES, 1, 0.8)]
    if words:
        meant = NAMES[_CODES[get_close_matches(words[-1], _CODES, 1, 0.8)[0]]]
        raise ValueError(f"is no language that chatproof knows; did you mean {meant}? Write one to an item")
    raise ValueError(f"is no language that chatproof knows; write its English name, or one of {', '.join(NAMES)}")


def _known(written: str) -> str:
    if TODO not in written:  # a draft, which is skipped
        code_of(written)
    return written


Languages = Annotated[list[Annotated[Text, AfterValidator(_known)]], BeforeValidator(as_list)]
