"""Regular expressions for the English with which a reply chooses, rejects or lists options.

They are matched against a reply after its Markdown and LaTeX are removed.
"""

import re

from mimicry.scoring.spelling import BOX


def _pattern(source: str) -> re.Pattern[str]:
    """Compile a regular expression that ignores case."""
    return re.compile(source, re.IGNORECASE)


_ADVERB = r"(?:,? (?:therefore|thus|then|indeed|still|most|also|both|all|\w+ly),?)"
_MODAL = r"must|should|would|will|can only|(?:has|has got|seems|appears|turns out) to"
_IS = rf"(?: is| are| was|'s| (?:{_MODAL}){_ADVERB}? be){_ADVERB}{{0,2}}"
_BEST = (
    r"(?:correct|right|best|final|closest|(?<=the )only"
    r"|most (?:likely|probable|plausible|accurate|appropriate|suitable|fitting|logical|reasonable))"
)
_OPTION = r"(?:option|choice|conclusion)"
_SO = r"\b(?:therefore|thus|so|hence|consequently|finally|as a result|in conclusion|in summary)\b"
_DRAWS = (
    r"conclu\w+|infer\w*|deduce\w*|follows?|shows?|means?|impl(?:y|ies)|proves?|know|see|say|get"
    r"|find|think|believe|tells us|indicates|suggests|confirms|clear|must be(?: true| the case)?"
)
_YIELDS = r"leav(?:es|ing)|left with|(?:correspond|lead|point|goe)s to|match(?:es|ing)|choose"
_FILLER = rf"(?:[\s:\"'(\[{BOX}•*_=>✅✔👉–—-]|\b(?:that|either|both|only)\b){{0,12}}"
_ONE_CLAUSE = r"(?:(?!\b(?:because|since|as|but|while|whereas|so)\b)[^.,;:\n]){0,120}"
_OR = r"(?:[,;] ?| ?/ ?|,? \(?(?:and/or|or|and|nor|&) )(?:(?:also|maybe|perhaps|possibly) )?[\"']?"

# These are sought anywhere in a reply.
FILLER = _pattern(_FILLER)
SENTENCE_END = _pattern(r"[.!?][\"')]*\s|(?<!:)\n")
CLAUSE_START = _pattern(r"[,;]|\b(?:and|but|while|since|makes|making)\b")
TURN = _pattern(rf"{_SO}|\b(?:but|however)\b")
SUMS_UP = _pattern(rf"{_SO}|^(?:since|because|based on|given)\b|\banswer\b")
SUPPOSES = _pattern(
    r"\b(?:if(?! (?:\w+ ){1,3}(?:choose|pick|select))|suppos\w+|assum\w+|whether|unless"
    r"|imagine|let(?:'s| us) say)\b"
)
INFERS_MORE = _pattern(
    rf"[.\n] ?(?:therefore|thus|so|hence)\b(?![^.\n]{{0,200}}(?:{_OPTION}|answer|other))"
)
GIVES_UP = _pattern(
    r"\bnone of (?:the|these) (?:given |provided |above |answer )?(?:options|choices|above)"
    r"|\b(?:can|will) not (?:pick|choose|decide|answer)\b"
)

# These match the text just before a mention of an option.
STATES = _pattern(
    rf"(?:\b(?:answer|{_BEST} (?:{_OPTION}|response|letter|one))s?\b"
    rf"(?:(?:, [^,.\n]{{1,60}},|{_ONE_CLAUSE}){_IS}| ?[:=])|{BOX}"
    rf"|\b(?:I|we)(?: would| will|'d|'ll)? (?:choose|pick|select|go with)){_FILLER}\Z"
)
INFERS = _pattern(
    rf"(?:{_SO},?|\b(?:{_DRAWS}|{_YIELDS})"
    rf"|\b(?:conclusion|inferred|statement|claim|hypothesis)\b[^.\n]{{0,120}}{_IS}){_FILLER}\Z"
)
EQUATES = _pattern(rf"{_IS}(?: to| an?| the| in| by)?{_FILLER}\Z")
INTRODUCES = _pattern(rf"(?:\bbut|[:,]){_FILLER}\Z")
DENIES = _pattern(
    r"(?:\b(?:not|never|no|none|nothing|false|wrong|incorrect|doubt\w*|unlikely|possible|tempting"
    rf"|might|may|could|need)(?: \w+){{0,4}} (?:that|to|sure|argue|{_DRAWS})"
    r"(?: the[\w ]* answer is)?"
    rf"|\b(?:wrong|incorrect|another|other|tempting|next|second[- ]best) (?:\w+ )?"
    rf"(?:answer|{_OPTION})s?(?:{_IS})?"
    rf"|\b(?:distractor|trap|eliminat(?:e|ed|ing)|rule[sd]? out|reject\w*)(?:{_IS})?"
    r"|\b(?:not|neither|except|than|unlike))\W*\Z"
)

# These match the text just after a mention of an option.
_UNQUALIFIED = r"(?!,? (?:only|if|when|but|in (?:say|stat)ing)\b)"
IF = _pattern(r"[^.\n]{0,80}\bif\b")
CLAUSE_END = _pattern(
    r"[\"')\]*_]* ?(?:\Z|\n|[.!;✅✓✔](?!\w)|,(?!\d| (?:if|unless|or)\b)|[(\[](?<= .)|[-–—:] |—"
    r"|(?:because|since|as|based on|given|due to)\b)"
)
IS_THE_ANSWER = _pattern(
    rf"[\"')]*(?:{_IS}| remains as)? (?:the|my|our) "
    rf"(?:(?:{_BEST} ){{0,2}}answer|(?:{_BEST} ){{1,2}}{_OPTION})\b{_UNQUALIFIED}"
)
_THIS = r"(?:[.:,]?\s(?:- )?this(?: \w+)?)?"
IS_RIGHT = _pattern(
    rf"[\"')]*(?:{_THIS}{_IS} (?:the )?(?:{_BEST}|(?P<true>true|valid))\b"
    r"|(?::| -)? correct\b| (?:\w+ly )?"
    rf"(?:follows|fits|remains|holds|best|can be (?:inferred|concluded))\b){_UNQUALIFIED}"
)
IS_WRONG = _pattern(
    rf"[\"')]*(?:{_THIS}(?:{_IS} (?:the |an? )?(?:not|incorrect|wrong|false|invalid"
    r"|ruled out|eliminated|unlikely)| (?:can|does|do) not| fails)"
    r"|(?::| -)? (?:incorrect|wrong))\b|\?"
)
PLAIN_END = _pattern(r"(?:(?!\b(?:not|no|never|if|but|would|could|might|may)\b)[^.,])*\.")
OWN_VERB = _pattern(r" (?:is|was|does|has|would|must)\b")

# These match the text between two mentions.
JOINS = _pattern(rf"[\"'.)]*{_OR}{BOX}?")
REWORDS_AND_JOINS = _pattern(
    rf"(?:(?!\b(?:because|since|as|but|while|not|than|so|which)\b)[^.\n]){{1,80}}{_OR}"
)
# This is the middle of a list, on one line or in bullets, where the members are paraphrases or are
# not options. A clause that gives a reason, or that rejects what follows, is no such member.
_MEMBERS = r"(?! ?not\b)(?:(?!\b(?:because|since|given|but|while|unlike)\b)[^.\n]){1,400}"
JOINS_PAST_OTHERS = _pattern(rf"[\"')]*{_OR}{_MEMBERS}{_OR}|\.?(?:\n[-•*] [^\n]+)+\n[-•*] ")
NEXT_LINE = _pattern(r"[^\n]*\n(?:[-•*] )?")
