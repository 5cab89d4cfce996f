"""Write a random date or amount in each spelling, and read it back."""

from datetime import date, timedelta
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from hanner.rules.scan import _RULES
from tests.rules.marked import TODAY, rules

WIDE = {point: point + 0xFEE0 for point in range(0x21, 0x7F)}
DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")
CAPITALS = str.maketrans("一二三四五六七八九十百千", "壹贰叁肆伍陆柒捌玖拾佰仟")
TRADITIONAL = str.maketrans("万亿贰叁陆币号国", "萬億貳參陸幣號國")


def spelled(number, inside=False):
    for name, scale in (("亿", 10**8), ("万", 10**4), ("千", 1000), ("百", 100), ("十", 10)):
        if number >= scale:
            times, rest = divmod(number, scale)
            head = "" if (times, scale, inside) == (1, 10, False) else spelled(times, inside)
            gap = "零" if 0 < rest < scale // 10 else ""
            return head + name + gap + (spelled(rest, inside=True) if rest else "")
    return "零一二三四五六七八九"[number]


def assert_read(spellings, label, value, unit=None):
    for spelling in spellings:
        for form in {spelling, spelling.translate(WIDE), spelling.translate(TRADITIONAL)}:
            found = [
                (e.text, e.label, e.value, e.unit) for e in rules().find(f"定为{form}。", TODAY)
            ]
            assert found == [(form, label, value, unit)]


@given(day=st.dates(date(1913, 1, 1), date(2099, 12, 31)))
def test_dates(day):
    y, m, d = day.year, day.month, day.day
    in_words = f"{str(y).translate(DIGITS)}年{spelled(m)}月{spelled(d)}日"
    spellings = [f"{y}年{m}月{d}日", f"{y} 年 {m:02} 月 {d:02} 号", f"{y}年{m}月{d}", in_words]
    spellings += [day.isoformat(), f"{y}/{m}/{d}", f"{y}.{m:02}.{d:02}"]
    spellings += [
        f"民国{y - 1911}年{m}月{d}日",
        f"民国{spelled(y - 1911)}年{spelled(m)}月{spelled(d)}日",
    ]
    assert_read([*spellings, in_words.translate(CAPITALS)], "DATE", day.isoformat())


@given(days=st.integers(1, 999))
def test_days_ago(days):
    value = (TODAY - timedelta(days)).isoformat()
    assert_read([f"{days}天前", f"{spelled(days)}天以前"], "DATE", value)


@given(hour=st.integers(1, 11), minute=st.integers(1, 59))
def test_times(hour, minute):
    minutes = "零" * (minute < 10) + spelled(minute)
    spellings = [f"{hour + 12}:{minute:02}", f"{hour}:{minute:02} pm", f"下午{hour}:{minute:02}"]
    spellings += [f"{hour + 12}时{minute}分", f"下午{spelled(hour)}点{minutes}"]
    assert_read(spellings, "TIME", f"{hour + 12}:{minute:02}:00")


@given(whole=st.integers(1, 10**4) | st.integers(1, 10**13), cents=st.integers(0, 99))
def test_money(whole, cents):
    amount = Decimal(100 * whole + cents) / 100
    tenths, rest = divmod(cents, 10)
    change = (
        f"{spelled(tenths)}角" if tenths else "零" * bool(rest)
    ) + f"{spelled(rest)}分" * bool(rest)
    spellings = [f"{amount}元", f"¥{amount:,.2f}", f"RMB {amount:,}", f"{amount / 10**4:f}万元"]
    spellings += [f"{spelled(whole)}元{change}", f"{spelled(whole)}块{change}钱"]
    spellings += [f"人民币{spelled(whole, inside=True)}元{change or '整'}".translate(CAPITALS)]
    assert_read(spellings, "MONEY", f"{amount.normalize():f}", "CNY")
    assert_read([f"-{amount:,}美元", f"-${amount}"], "MONEY", f"-{amount.normalize():f}", "USD")


@given(whole=st.integers(0, 999), tenths=st.integers(1, 9))
def test_percentages(whole, tenths):
    spellings = [f"{whole}.{tenths}%", f"百分之{spelled(whole)}点{spelled(tenths)}"]
    assert_read([*spellings, f"{10 * whole + tenths}‰"], "PERCENT", f"{whole}.{tenths}")


PARTS = sorted({part for rule in _RULES for part in (*rule.words, *rule.units)})
NUMBERS = [*"0123456789一二三十零万点-./:, ", "12", "31", "2024", "13800138000", "年", "月", "日"]


@given(
    parts=st.lists(
        st.sampled_from(NUMBERS) | st.sampled_from(PARTS) | st.text(max_size=1), max_size=12
    ),
    today=st.sampled_from([None, TODAY, date.min, date.max]),
)
def test_any_text_gives_entities_in_order(parts, today):
    text, end = "".join(parts), 0
    for entity in rules().find(text, today):
        assert end <= entity.start < (end := entity.end)
        assert entity.text == text[entity.start : entity.end]


def test_a_long_text_is_read_like_its_parts():
    filler = "。" * 19_990
    text = f"{filler}2025年3月17日{filler}{'1' * 50_000}元{filler}次日"
    assert [entity.value for entity in rules().find(text)] == ["2025-03-17", "2025-03-18"]
