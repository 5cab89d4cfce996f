"""Names in Latin letters. Away from Chinese text, the network takes almost any word for one."""

from collections.abc import Iterator, Sequence

from hanner.rules.rule import HAN
from hanner.tagging.redaction.findings import PERSON, PLACE, Finding, Pattern

_WORD = r"[A-Z][a-zà-ÿ]{1,15}(?:['-][A-Za-z][a-z]{1,12}|[A-Z][a-z]{2,12})?"
_SYLLABLE = "(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?(?:[iu]?(?:ang|ong|an|ao|ai|a|o)|eng|ing|en|ei|in|un|ou|[iu]e|iu|ui|[eiu])"
_PINYIN = f"(?i:{_SYLLABLE}(?:-?{_SYLLABLE})?)"
_UNLIKE_ENGLISH = "Wang|Zhang|Liu|Chen|Yang|Huang|Zhao|Wu|Zhou|Xu|Zhu|Guo|Gao|Luo|Zheng|Liang|Xie|Feng|Deng|Cao|Zeng|Xiao|Jiang|Cheng|Zhong|Qian"
_SURNAME = f"(?:{_UNLIKE_ENGLISH}|Li|Sun|Ma|Hu|Lin|Song|Tang|Han|Peng|Tian|Dong|Yuan|Pan|Yu|Cai|Du|Ye|Su|Wei|Lu|Ding|Ren|Shen|Yao|Cui|Tan|Fan|Jin|Qi)"
_GIVEN = (
    "Aaron|Adam|Alan|Alex|Alice|Allen|Amanda|Amy|Andrew|Andy|Angela|Anna|Anne|Annie|Anthony|Barbara|Ben|Betty|Bob|Brian|Bruce|Carol|Catherine"
    "|Charles|Chris|Cindy|Daisy|Daniel|David|Edward|Elizabeth|Emily|Emma|Eric|Eva|Fiona|Frank|Gary|George|Grace|Harry|Helen|Henry|Ivy|Jack|Jacky"
    "|James|Jane|Jason|Jeff|Jennifer|Jenny|Jerry|Jessica|Jim|Joe|John|Joseph|Judy|Julia|Karen|Kate|Kelly|Ken|Kevin|Laura|Leo|Lily|Linda|Lisa|Lucy"
    "|Maria|Martin|Mary|Matthew|Michael|Michelle|Mike|Nancy|Nick|Olivia|Patrick|Paul|Peter|Rachel|Richard|Robert|Ryan|Sam|Sandy|Sarah|Scott|Simon"
    "|Sophia|Sophie|Stephen|Steve|Steven|Susan|Thomas|Tim|Tina|Tom|Tony|Victor|Vivian|Wendy|William"
)
_NAME = Pattern(
    rf"(?<![A-Za-z])(?=[A-Za-z])(?:(?:Mr|Mrs|Ms|Miss|Dr|Prof)\.? ({_WORD}(?: {_WORD}){{0,2}})"
    rf"|((?:{_GIVEN})(?: [A-Z]\.)?(?: {_WORD}){{0,2}}|{_SURNAME} (?=[A-Z]){_PINYIN}|(?=[A-Z]){_PINYIN} {_SURNAME}"
    rf"|(?i:{_UNLIKE_ENGLISH})[ ._]?{_PINYIN}))(?![A-Za-z])"
)
_ADDRESS = Pattern(
    r"\b(?:(?:Room|Rm|Unit|Apt|Flat|Suite|Building|Bldg|Block)\.? ?[A-Z]?\d[\dA-Z\-]{0,8}"
    rf"|(?:No\. ?)?\d{{1,5}},? (?:{_WORD} ){{1,3}}(?:Road|Rd|Street|St|Avenue|Ave|Lane))\b"
)
_SYLLABLES = Pattern(f"(?i:{_SYLLABLE}|lv|lyu|er)")
_SPELLED = r"[A-Za-z]{1,12}+(?:,? [A-Za-z]{1,12}+|[-/'][A-Za-z]{1,12}+){0,2}"
_BETWEEN = r"[ \t\r\n,，/|(（)）:：]{0,3}"
_SPELLED_AFTER = Pattern(rf"{_BETWEEN}({_SPELLED})")
_SPELLED_BEFORE = Pattern(rf"(?<![A-Za-z])({_SPELLED}){_BETWEEN}\Z")
_LONGEST_SPELLING = 30
_NO_NAME = Pattern(
    "(?i:python|java|excel|word|pdf|sql|linux|windows|android|ios|iphone|chatgpt|claude|markdown|json|app"
    r"|line|email|wechat|whatsapp|hi|hello|dear|ok|token)\Z"
)
"""The network takes these for people in a Chinese sentence."""
_RUN = Pattern("[A-Za-z]+")
_LETTERS = Pattern("[A-Za-z]{2}")
_FULL_NAME = Pattern(rf"{_WORD}(?: [A-Z]\.?)?(?: {_WORD}){{1,2}}\Z")
_CHINESE = Pattern(f"[{HAN}]")
_REACH = 6
_SURE_ALONE = 0.9


def latin_names(text: str) -> Iterator[Finding]:
    """Common English names, names in pinyin, and those after a title; rooms and streets."""
    if _LETTERS.search(text):
        yield from (Finding(*m.span(m.lastindex or 0), PERSON, 0.5) for m in _NAME.finditer(text))
        yield from (Finding(*m.span(), PLACE, 0.5) for m in _ADDRESS.finditer(text))


def _spells(written: str, count: int) -> bool:
    """Whether it is the pinyin of so many characters."""
    letters = "".join(filter(str.isalpha, written))
    ends = {0}
    for _ in range(count):
        ends = {
            end
            for start in ends
            for end in range(start + 1, min(start + 6, len(letters)) + 1)
            if _SYLLABLES.fullmatch(letters, start, end)
        }
    return len(letters) in ends and len(letters) > count + 1


def spelled_beside(text: str, hidden: Sequence[Finding]) -> list[Finding]:
    """The pinyin in 单于飞（Shan Yufei）, whatever the surname."""
    found = []
    for start, end, label, _ in hidden if _LETTERS.search(text) else ():
        if label == PERSON and 1 < end - start < 5 and _CHINESE.match(text, start):
            before = _SPELLED_BEFORE.search(text, max(start - _LONGEST_SPELLING, 0), start)
            for side in filter(None, (before, _SPELLED_AFTER.match(text, end))):
                words = [word.span() for word in _RUN.finditer(text, *side.span(1))]
                spans = [
                    (a, words[-1][1]) if side is before else (words[0][0], b) for a, b in words
                ]
                found += [
                    Finding(a, b, PERSON) for a, b in spans if _spells(text[a:b], end - start)
                ]
    return found


def is_credible(text: str, found: Finding) -> bool:
    """For what the network found. A JSON key or an English sentence gives it nothing to go by."""
    start, end = found.start, found.end
    if not text[start:end].isascii():
        return True
    if _NO_NAME.match(text, start, end):
        return False
    before = text[max(start - _REACH, 0) : start].rpartition("\n")[2]
    if _CHINESE.search(before + text[end : end + _REACH].partition("\n")[0]):
        return True
    is_sure = found.label == PERSON and found.score >= _SURE_ALONE
    return is_sure and _FULL_NAME.match(text, start, end) is not None
