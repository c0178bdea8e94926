"""Whether a sentence affirms, denies or only hopes for something that it mentions."""

import re
from typing import Literal

Mood = Literal["affirmed", "denied", "hoped"]

_CLAUSE_END = re.compile(
    r";|[.!?] |, (?:and|so|with|then)\b|\b(?:but|while|whereas|although|however|because|if|when"
    r"|that|which|where)\b"
    r"|\band (?=(?:we|you|it|they|the|is|are|will|shall|has|have|can|may|\w+ (?:is|are|will|shall))\b)"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|neither|none|nothing|cannot|without|lacks?|unable|regardless|irrespective"
    r"|rather than|instead of|discontinued|except|whatever the date)\b|n't\b"
    r"|\b(?:waives?|forfeits?) (?:any|all|its|the) (?:rights?|claims?|entitlements?)\b"
)
# These negative words set a bound or add emphasis, and deny nothing.
_BOUND = re.compile(
    r"\b(?:not?|never) (?:be |fall |drop )?(?:later|less|more|fewer|longer|lower|earlier|below"
    r"|exceed\w*|only|just)\b"
    r"|\bnot limited to\b|\bwithout limitation\b|\bno\. ?\d"
)
# These deny a price or a chore, and not the thing that it would be for.
_NO_BURDEN = re.compile(
    r"\b(?:no|without(?: any| an?)?) (?:extra |additional |further )?(?:charges?|costs?|fees?"
    r"|limits?|need|downtime"
    r"|tickets?|delay|interruption|penalty|commitment)\b|(?:\bnot|n't|\bnever) (?:need|have to|charge|bill)\b"
)
_CONDITION = re.compile(r"\b(?:until|unless|before|prior to|without|except|other than)\b")
_MAIN_CLAUSE = re.compile(r", (?=(?:\w+ ){1,3}(?:may|shall|will|can|is|are)\b)")
_SHORT_REACH = ("no", "without", "regardless", "irrespective", "except")
_NEGATION_REACH_WORDS = 12
_ON_OFFER = (
    r"available|supported|offered|provided|included|enabled|possible|guaranteed|permitted|allowed|implemented"
    r"|performed|kept|used|given|issued|granted|due|payable|owed|required|needed|in place|part of"
    r"|appl(?:y|ied)"
    r"|accrue|charged|exist|set|made|done"
)
_DENIED_AFTER = re.compile(
    rf"(?:\bnot|n't|\bnever|\bcannot|\bno longer) (?:\w+ ){{0,2}}?(?:{_ON_OFFER})\b"
    r"|\b(?:is|are|remains?) (?:\w+ly )?(?:unavailable|unsupported|disabled|excluded|prohibited|forbidden)\b"
    r"|[|:] ?(?:no|none|false|unavailable)\W*(?:\||$)"
)
_LATER = r"(?:q[1-4]|h[12]|(?:early |late |mid-)?20\d\d|next|later|the future|a future|soon)"
_HOPE = re.compile(
    r"\b(?:hop(?:e|es|ing)|hopefully|aspires?|would like|roadmap|coming soon|not yet|in progress|will follow"
    r"|(?:plans?|planning|intends?|intending|aims?|aiming|strives?|wants?|we expect|our (?:goal"
    r"|aim|plan) is) to"
    r"|(?:is|are) (?:\w+ly )?(?:planned(?! maint)|considering|exploring|evaluating|pursuing"
    r"|being (?:built|developed))"
    r"|working (?:on|towards?)|(?:under|in) (?:development|consideration)|in (?:the |a )?future(?! date)"
    rf"|(?:planned|expected|scheduled|targeted|coming|due) (?:for|in|by) {_LATER}"
    r"|will (?:\w+ ){1,6}(?:in |from |by )?(?:q[1-4]|next (?:year|quarter)|soon|in 20\d\d)"
    r"|upcoming release|one day(?=\W*$)|some ?day|case.by.case|will be considered|(?:is|are) on order"
    r"|join (?:the|our) wait\w*|(?:we are|we're) building|could (?:scale|grow|reach)"
    r"|(?:will|should) (?:be generally available|become available|be launched|arrive)"
    r"|(?:we|provider|supplier) (?:may|might|could) (?:\w+ )?"
    r"(?:offer|add|introduce|provide|support|issue|grant|credit|waive|suspend)"
    r"|(?:our|(?<!customer may at )its|provider's|supplier's) (?:sole |own |absolute )?discretion)\b"
)


def clauses(sentence: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(sentence.lower()) if re.search(r"\w", clause)]


def is_hoped(clause: str) -> bool:
    return bool(_HOPE.search(clause))


def is_negative(clause: str) -> bool:
    return bool(_NEGATION.search(_NO_BURDEN.sub("", _BOUND.sub("", clause))))


def moods(parts: list[str], topic: str, *, is_burden: bool = False) -> list[Mood]:
    """Return the mood of each mention. is_burden: "no fee" and "no need" deny the topic too."""
    found: list[Mood] = []
    for clause in parts:
        text = _BOUND.sub("", clause if is_burden else _NO_BURDEN.sub("", clause))
        for mention in re.finditer(rf"\b(?:{topic})", text):
            lead, tail = text[: mention.start()], text[mention.end() :]
            # In "a credit for each hour a node is unavailable", the credit is not what is unavailable.
            tail = re.split(r" and | for (?=each|any)", tail)[0]
            if lead.lstrip().startswith("without ") and "," not in lead:
                is_denied = not _NEGATION.search(tail)
            else:
                is_denied = _is_negated(lead) or bool(_DENIED_AFTER.search(tail))
            found.append("denied" if is_denied else "hoped" if is_hoped(clause) else "affirmed")
    return found


def _is_negated(lead: str) -> bool:
    """In "no fee is due until acceptance" and "never without approval", the condition undoes the negation."""
    if re.search(r"\bnon-?$", lead):
        return True
    lead = _MAIN_CLAUSE.split(lead)[-1]
    if not (negations := list(_NEGATION.finditer(lead))):
        return False
    if _CONDITION.search(lead, negations[0].end()):
        return False
    between = lead[negations[-1].end() :]
    is_aside = negations[-1][0] in _SHORT_REACH and re.search(r", (?:\w+ ){2,}|\)", between)
    return not is_aside and len(between.split()) <= _NEGATION_REACH_WORDS
