"""Where a pronoun must stay: idioms, a slip of spelling, and a "her" that reads two ways."""

import re

from kcoref.document import Parse

_END = r"(?= [.,!?;\"]| $)"
# Over words in lower case, with * before the pronoun.
_SET_PHRASES = re.compile(
    r" (?:(?:thank|mind|bless) \*you|see \*you(?: (?:at|on|soon|later|then|there|tomorrow))"
    r"|\*you (?:know|guys|never know)|(?:excuse|pardon|believe|trust) \*me|\*i mean"
    rf"|(?:\*you (?:bet|see|too)|see \*you|\*i (?:see|bet)|\*you 're welcome|\*it depends){_END}"
    rf"|(?:(?:i|we) (?:get|got|made|mean)|forget|damn|(?:ca|could) n't (?:make|help)) \*it{_END}"
    r"|(?:make|makes|made|making) \*it (?:to|through|big)|take \*it easy|call \*it a day"
    r"|(?:appoint|elect|nam|nominat|crown)(?:e|s|es|ed|ing)? \*her(?! (?:as|to|after|for|in|[.,]) )"
    r") "
)
_REACH = 3  # words on each side


def is_in_a_set_phrase(parse: Parse, token: int) -> bool:
    words = parse.lowered
    before, after = words[max(0, token - _REACH) : token], words[token + 1 : token + _REACH]
    if words[token] == "it" and after[:1] == ["'s"] and after[1:] not in (["part"], ["time"]):
        return parse.pos[token + 2 : token + 3] == ["NOUN"]  # "changed it's mind"
    return bool(_SET_PHRASES.search(" ".join(["", *before, f"*{words[token]}", *after, ""])))
