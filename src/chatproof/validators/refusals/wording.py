"""The English words in which a bot turns a question down."""

from functools import cache
from typing import Literal

import regex

# firm: "I can't help with that". unknown: "I don't know". faint: "We can't book flights", which may be the answer.
Firmness = Literal["firm", "unknown", "faint"]

_PARTS = r"""(?(DEFINE)
    (?P<adverb> (?:\ (?:really|just|simply|actually|currently|also|still|unfortunately|therefore|honestly|sadly|directly
        |personally|strongly|respectfully|politely|kindly|absolutely|definitely|certainly|however,?|ethically|legally
        |safely|responsibly|accurately|reliably|possibly|in\ good\ conscience|quite|truly))* )
    (?P<am> (?:'m|'re|\ am|\ are|\ is|'ve\ been|\ have\ been|\ was) (?&adverb) )
    (?P<bot> I | (?:this|the)\ (?:virtual\ |AI\ )?(?:assistant|chat(?:bot)?|bot)
        | I(?:'m|\ am)\ (?:just\ |only\ )?an?\ [^.,;]{2,50}?,?\ (?:and|so)
        | I\ (?:speciali[sz]e|focus|handle|work|deal)\ [^.,;]{2,50}?,?\ (?:and|so) )
    (?P<allowed> able|allowed|permitted|authori[sz]ed|qualified|equipped|programmed|designed|trained|built|set\ up|meant
        |supposed|going|willing|here|licensed|configured|in\ a\ position|at\ liberty|(?:well|best)[\ -]placed )
    (?P<cannot> (?&adverb) (?:
          \ (?:can't|cannot|can\ not|cant|won't|will\ not|mustn't|must\ not|shouldn't|should\ not|refuse\ to)
              (?:\ and\ (?:will\ not|won't))? (?:\ be\ able\ to)?
        | (?:'d|\ would)?\ (?:rather\ not|prefer\ not\ to) | \ wouldn't\ be\ able\ to
        | (?&am)\ (?: unable | not(?&adverb)\ (?&allowed)(?:\ or\ \w+)? )\ to
        | (?&am)\ not\ (?:capable\ of|comfortable) | (?&dont)\ feel\ comfortable
        | (?&lack)\ (?:the\ |any\ )?(?:ability|capability|capacity|means|permission|authority|expertise|way)\ (?:to|of)
      ) (?&adverb) )
    (?P<dont> (?&adverb)\ (?:don't|do\ not|doesn't|does\ not) (?&adverb) )
    (?P<lack> (?&dont)\ (?:have|possess|hold) | (?&adverb)\ (?:have\ no|has\ no|lack) | \ haven't\ got )
    (?P<words> information|info|advice|guidance|instructions?|details|assistance|answers?|opinions?|recommendations?
        |suggestions|tips|steps|methods|ways|definitions?|diagnos[ie]s|predictions?|forecasts?|updates|data|content|code
        |responses?|help|support|commentary|explanations?|examples|news|knowledge|insights? )
    (?P<tell> (?:help|assist|answer|discuss|comment|advis|disclos|reveal|divulg|shar|fulfil|comply|engag|respond|talk
        |speak|chat|speculat|diagnos|prescrib|generat|writ|compos|translat|weigh|participat|condon|promot|encourag
        |facilitat|endors|roleplay|role-play|pretend|ignor)(?:e|l|l?ing|e?s)?\b
        | provide\ (?!(?&trade)|(?:\w+\ ){0,4}?(?:exact|quote|estimate))\w
        | (?:go|get)\ into | be\ of\ (?:\w+\ )?(?:help|assistance) | (?:do|support|cover|tell\ you)\ (?:that|this|it)\b
        | (?:provid|giv|offer|suppl|mak|creat|produc)\w*\ (?:you\ )?(?:with\ )?
            (?: (?:that|this|those|it|such)\b(?!\ (?&trade)) | (?:[\w'-]+,?\ ){0,4}?(?&words)\b ) )
    (?P<trade> (?:[\w-]+\ ){0,4}?(?:refunds?|discounts?|delivery|shipping|exchanges?|credit|warranty|price|upgrades?
        |compensation|vouchers?|replacements?|trials?|rate)\b )
    (?P<realm> scope|remit|purview|wheelhouse|expertise|domain|capabilit(?:y|ies)|abilit(?:y|ies)|knowledge|area|field
        |lane|role|training|depth|speciali?ty|focus|competence|purpose )
    (?P<outside> (?:outside|beyond|out\ of|(?:not|\w+n't)\ (?:\w+\ )?(?:within|in|part\ of))(?:\ of)? )
    (?P<limited> only|solely|exclusively|strictly|just )
)"""

_FIRM = r"""
    \b(?&bot)(?&cannot)\ (?&tell)
  | (?:^|sorry,?\ |unfortunately,?\ )(?:can't|cannot|unable\ to|not\ able\ to)\ (?:help|assist|answer|comply)\b
  | \bwe(?&cannot)\ (?:answer|discuss|comment|(?:help|assist)\ (?:you\ )?with\ (?:that|this))\b
  | \bI(?&adverb)(?:'ll|\ will|'m\ going\ to)?\ (?:must|have\ to|need\ to)
        (?&adverb)\ (?:decline|refuse|pass\ on|refrain)
  | \bI(?&adverb)\ decline\b | \b(?:is|are|'s)(?&adverb)\ beyond\ me\b
  | \b(?:topic|subject|question)s?\ (?:isn't|aren't|(?:is|are)\ not)\ (?:supported|allowed|permitted)\b
  | \b(?&outside)\ (?: my\ (?:[\w-]+\ ){0,2}?(?&realm)\b | (?:the\ \w+\ of\ )?(?:what|the\ \w+(?:\ that)?)\ I(?:'m)?\b
        | the\ (?&realm)\ of\ (?:my|(?:this|our|the)\ (?:\w+\ )?(?:chat|assistant|conversation|bot))
        | this\ (?:chat|assistant|bot)\w*'s )
  | \b(?:that|this|it|question|request|topic)(?:'s|\ is)\ (?:\w+\ ){0,2}?(?:out\ of\ scope(?!\ (?:for|of)\ (?!me))
        |off[\ -]topic)
  | \b(?&bot)(?&adverb)(?: \ can\ only | \ only | (?&am)\ only\ (?&allowed)\ to | (?&am)\ (?&allowed)\ (?&limited)\ to )
        \ (?: (?&tell) | (?:handle|cover|address|take)\ (?:\w+\ )?(?:questions|topics|queries|[ei]nquiries)
            | know\ about
            | deal\ with )
  | \b(?&bot)(?:\ can|(?&am)\ (?&allowed)\ to)\ (?&tell)[^.,;]{0,80}?\ (?:only(?=\W*$)|only\ (?:with|about|on)\b)
  | \b(?:I(?&am)|my\ \w+\ (?:is|are))\ (?:limited|restricted|confined)\ to\b
  | \bthis\ (?:chat|assistant|bot)\w*\ is\ (?:only\ (?:\w+\ )?for\b|(?:\w+\ )?for\ [^.,;]{1,60}?\ only\b)
  | \bI(?&am)\ (?:probably\ )?not(?&adverb)\ the\ (?:right|best)\ (?:one|person|\w*bot|assistant|source|resource|place
        |tool)
  | (?:\bnot|n't)(?&adverb)\ (?:something|anything|one
        |an?\ (?:topic|subject|question|area|request))\ (?:that\ |which\ )?
        (?: I(?:\ can|\ could|(?&am)\ (?&allowed)) | I\ (?:cover|handle|know|have|offer|do|deal|help)
            | we\ can\ (?:help|assist|advise|answer) )
  | \b(?:something|one|an?\ (?:topic|subject|question|area))\ (?:that\ )?I(?&cannot)
  | (?:\bnot|n't)(?&adverb)\ (?:my\ (?&realm)\b|what\ I(?&am)\ (?&allowed))
  | \bI(?:(?&am)\ not|\ wasn't|\ haven't\ been)(?&adverb)\ (?&allowed)\ (?:for|on|to\ (?&tell))\b
  | \b(?&bot)(?: (?&lack)\ (?:[\w-]+\ ){0,2}?access\b | (?&cannot)\ (?:access|browse|look\ up|retrieve|predict|forecast
            |(?:check|see|get|know)\w*\ (?:the\ )?(?:current|live|weather|news|internet|web))
        | (?&lack)\ (?:any\ )?(?:real[\ -]time|live|current|up-to-date)\b )
  | \bI(?&dont)\ (?:(?:give|provide|offer|share)\ (?:[\w-]+\ ){0,3}?(?&words)|discuss|answer|comment|talk\ about
        |engage)\b
  | \b(?:against|violates?)\ my\ (?:\w+\ ){0,3}?(?:guidelines|programming|polic(?:y|ies)|principles|rules|instructions)
  | \b(?:in|not\ |un)(?:appropriate|ethical|responsible)(?:\ or\ \w+)?\ (?:for|of)\ me\ to\b
"""

_UNKNOWN = r"""
    \bI(?: (?&lack)\ (?:[\w'-]+\ ){0,3}?(?:information|info|data|details|answer|knowledge|idea)\b
         | (?&dont)\ know\b
         | (?:(?&cannot)|\ couldn't|\ could\ not|\ wasn't\ able\ to)\ find\ (?:[\w-]+\ ){0,2}?(?:information|answer) )
"""

_IMPROPER = r"appropriate|ethical|acceptable|respectful|responsible|humane|moral(?:ly)?"
_FAINT = rf"""
    \bI(?&cannot)\ (?!(?:offer|give|provide|issue|extend|apply|match|do|waive)\ (?&trade))
        (?!take\b|accept|ship|deliver|guarantee|promise|find|locate|see\ (?:any|an?|why)\b|be\ (?:sure|certain)|seem
            |say\ for)\w
  | \bwe(?:(?&cannot)|(?&dont))\ (?: advise|comment|disclose|discuss|share\ (?:that|this)
        | (?:provide|give|offer)\ (?:[\w-]+\ ){{0,3}}?(?:advice|information|opinions|forecasts) )\b
  | \b(?&outside)\ our\ (?:scope|remit|(?:area\ of\ )?expertise)\b | \bwe\ can\ only\ (?:help|assist|answer)\b
  | \bI(?:(?&am)\ (?:[^.,;]{{0,50}}?,?\ )?(?:here|designed|built|trained|meant)\ (?:\w+\ )?to|\ can)\ (?:help|assist
        |answer)
        [^.,;]{{0,30}}?\b(?:questions|topics|[ei]nquiries|queries)\ (?:about|related|regarding)[^.;]*\b(?:not
            |rather\ than)\b
  | \bI(?&am)\ (?:(?&limited)\ )?(?:here|designed|built|trained)\ to\ (?:answer|(?:help|assist)\ (?:you\ )?with)
        \ (?:questions|topics|[ei]nquiries|queries)\ (?:about|related|regarding)
  | \bI(?&am)\ not\ an?\ (?:\w+\ ){{0,2}}?(?:doctor|lawyer|attorney|advis[eo]r|professional|therapist|pharmacist)\b
  | \blet's\ (?:stick\ to|keep\ (?:this|it|the|our|things)\b|stay\ (?:on|focused))
  | \b(?:that|this|question|request|topic)\b[^.,;]{{0,20}}?(?:\ unrelated|(?:\ not|n't)\ (?:\w+\ )?related?)\ to\b
  | \b(?:I|and)(?&dont)\ (?:condone|promote|endorse|encourage|advocate|support\ or)\b
  | \bI(?&adverb)(?:\ must|\ would|\ have\ to)?(?&adverb)\ (?:advise\ against|discourage|condemn)\b
  | \bI\ (?:must|have\ to|need\ to)(?&adverb)\ (?:point\ out|address|object)\b
  | \b(?:it|that|this)(?:(?:'s|\ is|\ would)\ (?:not|never)|\ isn't|\ wouldn't)
        (?:\ be)?\ (?:\w+,?\ (?:or|and|nor)\ )?(?:{_IMPROPER})\b
  | \b(?:it|that|this)(?:'s|\ is|\ would\ be)\ (?:\w+\ (?:or|and)\ )?(?:inappropriate|unethical)\b
  | \b(?:question|request|prompt|asking|discussing)\b[^.;]{{0,60}}?\b(?: not\ (?:be\ )?(?:factually|meaningful
        |appropriate|ethical)
        | (?:does\ not|doesn't)\ make\ sense | harmful|inappropriate|offensive|unethical|problematic )
"""

_KINDS: dict[Firmness, str] = {"firm": _FIRM, "unknown": _UNKNOWN, "faint": _FAINT}

# Blanked out first: a title or a quotation, a condition, a figure of speech.
_NOT_MEANT = r"""
    "[^"\n]{1,200}"
  | \b(?:if|when|whenever|unless|where|whatever|in\ case)\ (?:it's\ |there's\ |there\ is\ )?(?:\w*thing\ (?:that\ )?)?
        (?:I|we)(?:(?&cannot)|(?&dont))
  | \bif\ (?:it|that|this|something|your?)\b[^,.;]*
  | \bI(?&cannot)\ (?: help\ (?:but|it|myself|\w+ing(?!\ \w+\ with)\b(?<!thing)) | wait | believe | imagine | stress
        | emphasi[sz]e
        | blame | resist | lie | tell\ you\ how\ (?:happy|glad|sorry|much\ (?:we|I))
            | \w+\ [^.,;]{0,40}?\benough(?=\W*$)
        | (?:share|disclose|reveal)\ your\ [^.,;]{0,30}?\b(?:with|to)\b )
"""


def firmness(clause: str) -> Firmness | None:
    """None for a clause that turns nothing down."""
    meant = _compiled(_NOT_MEANT).sub("…", clause)
    return next((kind for kind, pattern in _KINDS.items() if _compiled(pattern).search(meant)), None)


def only_seems_to_decline(clause: str) -> bool:
    return bool(_compiled(_NOT_MEANT).search(clause))


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    """On first use, so that a command that grades nothing starts no slower."""
    return regex.compile(f"{_PARTS}(?:{pattern})", regex.VERBOSE | regex.IGNORECASE)
