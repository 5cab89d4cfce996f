"""People whom the words around them give away, whatever the network thinks."""

from collections.abc import Iterator

from hanner.rules.masked_names import ALSO_WORDS, ONLY_SURNAMES
from hanner.rules.rule import HAN
from hanner.tagging.ordinary_words import is_inside_a_word, ordinary_words
from hanner.tagging.redaction.findings import PERSON, Finding, Pattern

_SURNAMES = ONLY_SURNAMES | ALSO_WORDS
_DOUBLE = Pattern("(?:欧阳|司[马徒]|上官|诸葛|皇甫|尉迟|公孙|慕容|夏侯|令狐|宇文|端木|南宫|单于)")
_SURE_TITLE = "先生|女士|小姐|太太|师傅|阿姨|叔叔|奶奶|爷爷|大爷|大妈|大姐|大哥|老板娘?|老师|医生|大夫|律师|警官|经理"
_TITLE = Pattern(
    f"(?P<sure>{_SURE_TITLE})|同学|同志|教授|博士|主任|书记|法官|护士|会计|教练|秘书|总监|夫人|[局处科院校厂所队部县市镇乡村行店]长"
    "|总(?![是共体结部统理会计量数算额和局裁书要能在有得想觉])|[哥姐叔姨嫂伯]|工(?![作程人资业厂具艺会商地期行])|董(?!事)"
)
_NO_PART = Pattern(rf"(?:{_SURE_TITLE}|同学|[两三四五等]人|[我你您她的就])\Z")
_FAMILIAR = Pattern("[老小阿姓]")
_INTRODUCED = Pattern(
    "(?:我叫|[他她妈爸子儿宝]叫|名叫|名字[叫是]|本人|我是|我就是|我找|转告|尊敬的|亲爱的)[ :]?"
    rf"(?=(?P<name>[{HAN}]{{2,4}}))"
)
_AFTER_A_NAME = Pattern(
    rf"[^{HAN}]|\Z|[我你您他她的是在啊呀呢吧哦嗯请想要来说今现本先女]|电话|手机"
)
_SPEAKER = Pattern(
    rf"(?m)^[\[(]?(?:[\d:/ \-]{{5,20}}[\])]? ?)?(?P<name>[{HAN}]{{2,3}})(?: ?:| ?\(\d| +\d{{2,4}}[:/\-]\d)"
)
# Here a name is so usual that it may also be an ordinary word: after a chat's time, or before a mobile.
_EXPECTED = Pattern(
    rf"(?m)^\d{{4}}[/\-]\d\d?[/\-]\d\d? \d\d?:\d\d:\d\d ([{HAN}]{{2,3}})\r?$"
    rf"|(?<![{HAN}])([{HAN}]{{2,3}})[ ，,\t]{{1,2}}1[3-9]\d[ \-]?\d{{4}}[ \-]?\d{{4}}(?!\d)"
)
_BEFORE_A_NUMBER = Pattern("谢谢|麻烦|方便|明白|联系|[号电机话]|单位|房东|师傅|司机|成功")
_ALONE = Pattern(rf"(?m)^ *(?:\d{{1,3}}[.、] ?)?(?P<name>[{HAN}]{{2,3}}) *\r?$")
_MENTION = Pattern(rf"(?<![a-z\d._])@(?P<name>[{HAN}a-z\d_\-·]{{2,24}}+)(?=[ :\n\r]|\Z)")


def may_be_a_name(folded: str) -> bool:
    """A surname and one or two more characters."""
    size = len(folded) - 1 - bool(_DOUBLE.match(folded))
    is_han = folded.isalpha() and not folded.isascii()
    is_named = folded[:1] in _SURNAMES or size < len(folded) - 1
    return is_han and is_named and 1 <= size <= 2


def looks_like_a_name(folded: str) -> bool:
    return may_be_a_name(folded) and folded not in ordinary_words()


def familiar_forms(name: str) -> list[str]:
    """马总 and 老马 for 马文, whose surname is too common a word to be hidden without that."""
    is_wanted = name[0] in ALSO_WORDS and may_be_a_name(name)
    forms = [*(name[0] + title for title in "总工哥姐"), "老" + name[0], "小" + name[0]]
    return [form for form in forms if form not in ordinary_words()] if is_wanted else []


def _surnames(folded: str) -> Iterator[Finding]:
    """Of 王先生 and 老李."""
    for title in _TITLE.finditer(folded):
        end = title.start()
        if end > 1 and _DOUBLE.match(folded, end - 2, end):
            yield Finding(end - 2, end, PERSON)
        elif end and folded[end - 1] in _SURNAMES:
            is_word = folded[max(end - 2, 0) : end] in ordinary_words()
            is_sure = folded[end - 1] in ONLY_SURNAMES or (
                title["sure"] and folded[end - 1] not in "于向任和时应原全成连明解当管"
            )
            if (
                is_sure
                and not is_word
                and (title["sure"] or not is_inside_a_word(folded, end - 1, end))
            ):
                yield Finding(end - 1, end, PERSON)
    for prefix in _FAMILIAR.finditer(folded):
        start, surname = prefix.end(), folded[prefix.end() : prefix.end() + 1]
        is_plain = prefix[0] == "姓" or (
            folded[start - 1 : start + 1] not in ordinary_words()
            and surname not in "计时强原全应项"
            and _AFTER_A_NAME.match(folded, start + 1)
        )
        is_surname = surname in ONLY_SURNAMES or (is_plain and surname in ALSO_WORDS)
        sides = folded[start : start + 2], folded[max(start - 2, 0) : start]
        is_own = prefix[0] != "阿" and not is_inside_a_word(folded, start - 1, start + 1)
        if is_surname and is_own and not any(len(s) == 2 and s in ordinary_words() for s in sides):
            yield Finding(start, start + 1, PERSON)


def _introduced(folded: str) -> Iterator[Finding]:
    for match in _INTRODUCED.finditer(folded):
        start, is_naming = match.start("name"), "叫" in match[0] or "名字" in match[0]
        for end in range(start + 2, match.end("name") + 1):
            name = folded[start:end]
            is_name = looks_like_a_name(name) or (is_naming and name[0] in _SURNAMES)
            if is_name and _AFTER_A_NAME.match(folded, end) and not _TITLE.match(folded, start + 1):
                yield Finding(start, end, PERSON)
                break


def people(folded: str) -> Iterator[Finding]:
    yield from _surnames(folded)
    yield from _introduced(folded)
    for match in _SPEAKER.finditer(folded):
        name = match["name"]
        if (
            looks_like_a_name(name)
            and not _TITLE.match(name, 1)
            and name[:2] not in ordinary_words()
        ):
            yield Finding(*match.span("name"), PERSON)
    for match in _EXPECTED.finditer(folded):
        name = match[place := match.lastindex or 0]
        if may_be_a_name(name) and not (_BEFORE_A_NUMBER.search(name) or _TITLE.match(name, 1)):
            yield Finding(*match.span(place), PERSON, 0.5)
    for match in _ALONE.finditer(folded):  # in a list, or a cell under no heading
        name = match["name"]
        is_named = name[0] in ONLY_SURNAMES and not _TITLE.match(name, 1)
        if is_named and ordinary_words().isdisjoint([name, name[:2]]):
            yield Finding(*match.span("name"), PERSON, 0.5)
    for match in _MENTION.finditer(folded) if "@" in folded else ():
        if match["name"] not in ("所有人", "全体成员", "all"):
            yield Finding(*match.span("name"), PERSON)


def without_title(folded: str, found: Finding) -> Finding:
    """The network may read on past the end of a name, above all in speech with no punctuation."""
    if found.label != PERSON or found.score == 1 or found.end - found.start < 3:
        return found
    after = _NO_PART.search(folded, found.start + 1, found.end)
    return found._replace(end=after.start()) if after else found
