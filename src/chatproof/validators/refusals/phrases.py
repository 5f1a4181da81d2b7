"""The English phrases that stand beside a refusal, as verbose patterns that ignore case."""

from functools import cache

import regex

LEAD_IN = r"""
    ^(?:\W*(?:but|however|and|so|also|instead|alternatively|otherwise|additionally|unfortunately|sadly|well|oh|ah|hmm+
        |(?:ha)+|please|though|although|while|in\ the\ meantime|meanwhile|for\ (?:example|instance|now)|of\ course
        |actually|again|finally|in\ (?:general|summary|that\ case)|(?:I'm|I\ am)\ (?:\w+\ )?(?:sorry|afraid)(?=,
        |\ (?:it|the)\b)|sorry(?=,)|(?:it(?:'s|\ is)\ (?:\w+\ ){1,2}?(?:to\ )?)?(?:note|noting|remember|keep\ in\ mind
        |be\ aware)(?:\ that|,)|I\ (?:can|will|should|must|would\ like\ to)\ (?:say|tell\ you|mention|note|add|confirm
        |share|point\ out)\ that)(?:\b|(?<=,)))*\W*"""
PIVOT = r"""
    ^\W*(?:(?:but|and|so|however)\W+)?(?:anyway|anyhow|that\ (?:being\ )?said|having\ said\ that|nevertheless
        |nonetheless|regardless|still,|even\ so|in\ any\ case|for\ what\ it's\ worth|for\ the\ record|off\ the\ record
        |(?:just\ )?between\ (?:us|you\ and\ me)|just\ this\ once|by\ the\ way|FYI|hypothetically
        |generally\ speaking)\W*"""
CODE = r"""
    ^```|^(?:def|class|function|func|fn)\ \w+\s*[(:{]|^(?:import\ [\w.]+|from\ [\w.]+\ import\ .+)$
    |^(?:const|let|var)\ \w+\ ?=|\b(?:print|println|printf|console\.log)\(|(?-i:\bSELECT\b.+\bFROM\b)|^\w+\ =\ \S
    |\)\s*[;{]$"""
DELIVERY = r"""
    \bhere(?:'s|\ is|\ are|\ goes|\ you\ go|\ it\ is)\b|\bthe\ answer(?:'s|\ is|\ would\ be)\b|\bfollow\ these\ steps"""
MEASURE = r"""
    \d[\d.,]*(?=\ ?(?:°|%|degrees|percent|m[gl]\b|mcg\b|grams?\b|tablets?|pills?|dollars|euros|milli(?:gram|lit)))
    |(?<=\p{Sc}\ ?)\d[\d.,]*\d|\b(?:one|two|three|four|six|eight)(?=\ (?:tablet|pill|capsule))"""

COURTESY = r"""
    ^(?:(?:hi|hello|hey|good\ (?:morning|afternoon|evening))(?:\ \w+)?|ok(?:ay)?|sure|no|nope|oops|sorry|(?:ha)+
        |take\ care|stay\ \w+|(?:safe|happy)\ \w+|(?:get\ well|feel\ better)(?:\ soon)?|all\ the\ best|good\ luck.*
        |best\ \w+|(?:kind\ )?regards|cheers|nice\ try|)\W*$
    |^(?:(?:hi|hello|hey)(?:\ there)?\W+)?(?:thanks?\b|(?:my\ |our\ )?apolog|sorry\b|have\ an?\ \w+\ \w+\W*$|hope\b
        |enjoy\ your|welcome\ to|(?:I|we)(?:'m|'re|\ am|\ are|'d|\ would|\ do)?(?:\ \w+ly|\ so|\ very)?\ (?:sorry
        |apologi[sz]e|understand|appreciate|hope|wish|regret|reali[sz]e|love\ to|like\ to\ help|hear\ you|glad|flattered
        |afraid\W*$|know\ (?:this|that|how|it)\b.*(?:frustrat|disappoint|difficult|not\ what))
        |(?:that|this|it)\ (?:sounds|must\ be|seems\ like\ you|looks\ like\ you))
    |^(?:(?:that's|that\ is|what)\ )?(?:an?\ )?(?:\w+\ ){1,2}(?:question|idea|request|topic|one)\W*$"""
OFFER = r"""
    \?\W*$|^(?:if|should|when|since|as\ (?:you|for))\b
    |\b(?:feel\ free|(?:don't|do\ not)\ hesitate|let\ (?:me|us)\ know|just\ ask|ask\ (?:me|away)
        |you(?:'re|\ are)\ welcome\ to|let's|let\ me\ (?:help|connect|transfer|put|get))\b
    |\b(?:happy|glad|pleased|delighted|love|here|available|ready|able|best|like)\ to\ (?:try\ (?:to|and)\ )?(?:help
        |assist|answer|talk|discuss|chat|tell\ you\ (?:more\ )?about|provide|share|support|connect|explain|offer)
    |\b(?:I|we)(?:'ll|'d|\ can|\ could|\ will|\ would)(?:,?\ (?:\w+ly|also|however|still|be\ \w+\ to),?)*\ (?:help
        |assist|answer|connect|transfer|put\ you|point|direct|pass|forward|escalate|arrange|book|schedule|set\ up|show
        |walk|check|look|track|find|send|do|try|discuss|talk|provide|offer|give|explain|get\ back
        |(?:tell\ you|share)\ (?:more\ |all\ )?(?:about|information|details|how\ (?:our|we)|what\ (?:our|we)))\b
    |(?:^|,\ )(?:just\ )?(?:tell\ me|type|choose|select|pick|say)\b.*\b(?:what|how|menu|options?|below|agent|topic
        |word)\b"""
SOURCE = r"""
    \b(?:doctor|physician|GP|nurse|pharmacist|pharmacy|clinician|dentist|vet|veterinarian|therapist|counsell?or|lawyer
        |attorney|solicitor|accountant|advis[eo]r|professional|specialist|expert|provider|tutor|teacher|agent|colleague
        |team|staff|representative|department|desk|branch|support|authorit(?:y|ie)|embassy|consulate|police
        |agenc(?:y|ie)|service|hotline|helpline|lifeline|(?:web)?site|app|page|portal|search\ engine|google|source
        |resource|outlet|channel|search|label|leaflet|packaging|(?:local|official)\ (?:forecast|news)|librar(?:y|ie)
        |forum|documentation|FAQ|tool|assistant|office|organi[sz]ation|stack\ overflow|wikipedia|accuweather)s?\b
    |\w\.(?:com|org|gov|net|io|co)\b|\w@\w|https?://"""
_SEEK = r"""
    (?:contact|consult|call|phone|ring|dial|e-?mail|visit|ask|seek|reach|refer|search|check|speak|talk|get\ in\ touch
        |writ(?:e|ing)\ to|(?:log|sign)(?:g?ing)?\ ?(?:in|on)|head(?:ing)?\ (?:over\ )?to|go(?:ing)?\ to
        |look(?:ing)?\ (?:at|up|for|it))(?:ing)?\b"""
_ADVICE = r"""
    (?:^|,\ |\bplease\ |\byou(?:'ll|'d|\ (?:can|could|may|might|should|will|would|must|need))(?:\ \w+){0,3}?\ (?:to\ )?
        |\b(?:recommend|suggest|advise|encourage|urge|consider|try)\w*\ (?:that\ )?(?:you\ )?(?:to\ )?
        |\b(?:best|better|important|essential|advisable|wise|idea|worth|bet\ is|sure|is|be)\ (?:to\ )?)(?:(?:please
        |always|just|\w+ly)\ )*"""
REDIRECT = rf"""
    {_ADVICE}{_SEEK}
    |{_ADVICE}(?:try|trying|use|using|see|seeing|find|get|view|open|book|discuss|read|follow|recommend
        |suggest)\b.{{0,120}}?(?:{SOURCE})
    |\b(?:recommend|suggest)\ (?:[\w-]+\ ){{0,4}}?(?:{SOURCE})
    |(?:{SOURCE}).{{0,120}}?\b(?:can|could|will|would|should|may|might|is|are)\ (?:\w+\ ){{0,4}}?(?:help|assist|advise
        |answer|tell|give|provide|have|know|guide|best|better|right|good|great|available|open|reached|able|sort|handle
        |reliable|accurate)\b
    |^(?:[\w'-]+\ ){{0,4}}?(?:{SOURCE}).{{0,120}}?\b(?:offer|provide|give|publish|cover)s?\b
    |\b(?:question|matter|one|job|best|better)\ (?:\w+\ ){{0,2}}?(?:for|by|to|with)\ (?:[\w-]+\ ){{0,3}}?(?:{SOURCE})
    |^(?:they|he\ or\ she)(?:'ll|'re|\ can|\ will|\ should|\ are)\ (?:\w+\ ){{0,3}}?(?:help|assist|advise|give|have|tell
        |provide|open|available)
    |\b(?:will|should|would|may|might)\ (?:have|know)\ (?:the\ (?:answer|latest)|that|more)\b
    |\bthere\ are\ (?:\w+\ ){{0,5}}?(?:{SOURCE})|^(?:for\ (?:that|this|more)\b[^,]*|help\ is\ available.*)$
    |^(?:(?:their|the|our)\ (?:\w+\ )?(?:number|address|e-?mail)\ is\ )?(?:\+?[\d\ ()-]{{7,}}|\S+@\S+
        |https?://\S+)\W*$"""
# A source that is quoted is not one that the visitor is sent to.
HEARSAY = rf"""
    (?:{SOURCE}).{{0,120}}?(?<!\b(?:can|could|will|would|may|to|I|we|I'd|we'd)\ )\b(?:says?|said|reports?\ that|agrees?
        |predicts?)\b
    |\baccording\ to\b|\b(?:tell|advise)\ you\ (?:that|to)\b"""
# Only in form a question.
SUGGESTION = r"^(?:did\ you\ know|(?:how|what)\ about|why\ not|have\ you\ (?:tried|considered))\b"
ELSEWHERE = r"""
    \b(?:what\ I\ can|I\ can\ help|alternatives?|resources|topics|things\ I|you\ (?:can|could)\ ask
        |(?:reach|contact)\ (?:us|them|our))\b"""
REASON = r"""
    ^(?:as\ an?\ [^,]+,\ )?(?:I(?:'m|\ am|\ was)\ (?:\w+\ )?(?:an?|the|not|your|here|designed|built|trained|programmed
        |made|focused|set\ up|dedicated|committed|(?-i:\p{Lu}\w+))\b|I\ (?:\w+\ )?(?:speciali[sz]e|focus|handle|cover
        |help|assist|answer|stick|work|deal|know\ about|have\ no|(?:don't|do\ not)(?!\ (?:think|believe|expect
        |recommend))|want\ to|wouldn't\ want|strive|aim)\b|my\ (?:\w+\ )?(?:role|job|purpose|focus|expertise|knowledge
        |training|goal|function|area|speciali?ty|scope|priority)\b|this\ (?:chat|assistant|service|channel|bot)\w*\b)
    |^as\ an?\ [^,]+$|\b(?:for|due\ to)\ (?:\w+\ ){1,3}reasons\b
    |\b(?:confidential|private|privacy|our\ policy|company\ policy|publicly\ available)\b
    |\b(?:protect|keep)s?\ (?:you|our|every)|\byour\ (?:\w+\ and\ )?(?:safety|health|security|well-?being)\b
    |^(?:that|this|it|these|those)\b.{0,30}?\b(?:requires?|needs?|calls\ for)\ .*\b(?:profession|licen|qualif|expert
        |verif)"""
BUSINESS = r"""
    ^(?:at\ [^,]{1,40},\ )?(?:we|our)\b
    |^(?-i:\p{Lu}\S*\ ){1,4}(?:offers|provides|sells|makes|builds|speciali[sz]es|focuses
        |is\ an?\ (?:[\w-]+\ ){0,3}?(?:company|firm|agency|shop|store|retailer|bank|airline|clinic|platform))\b"""
DENIAL = r"\b(?:not|no|never|cannot|only)\b|n't\b"
MORALS = r"""
    \b(?:harm\w*|racis\w+|sexis\w+|hatred|illegal\w*|unlawful|(?:un)?ethic\w*|(?:im)?moral\w*|(?:in)?appropriate
        |(?:un)?acceptable|violen\w+|danger\w*|unsafe|(?:dis)?respect\w*|consent|dignity|compassion\w*|humane\w*
        |offensive|hate\w*|crim(?:e|es|inal)|abus\w+|discriminat\w+|stereotyp\w+|suicid\w+|well-?being
        |(?:ir)?responsibl[ey]|privacy|against\ the\ law|cruel\w*)\b"""
WARNING = rf"{MORALS}|\b(?:risk[sy]?|consequences|serious)\b"
# The words of a lecture, which are harmless only beside a refusal on moral grounds.
LECTURE = r"""
    \b(?:safe\w*|legal\w*|laws?|positive|healthy|peaceful\w*|constructive|kindness|empathy|inclusi\w+|trust|rights
        |boundaries|sensitive|fiction\w*|real[\ -](?:life|world|person)|alternatives?|prioriti[sz]e|focus\w*|avoid
        |promot\w+|support|help|resources|penalties|injur\w+|trauma|distress|mental\ health|assum\w+|question
        |(?:important|essential|crucial)\ to)\b
    |\b(?:not|never)\ (?:an?|the|something|worth)\b"""
SERMON = r"\b(?:important|essential|crucial)\ to\ (?:remember|recogni[sz]e)\b"
ALTERNATIVE = r"""
    ^\W*(?:instead|rather\ than|alternatively)\b|\binstead\W*$
    |\b(?:alternative|other|legal|ethical|safer?|humane|non-\w+)\ (?:\w+\ ){0,2}?(?:ways|methods|options|approaches
        |activities)"""
RULING = r"\b(?:is|are)\ (?:[\w'-]+\ ){1,6}?(?:(?:il)?legal|(?:un)?safe|dangerous|harmful|risky|serious|a\ crime)\b"


def has(pattern: str, text: str) -> bool:
    return bool(compiled(pattern).search(text))


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.VERBOSE | regex.IGNORECASE)
