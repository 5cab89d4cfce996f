import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanner.corpus.datasets import read_ontonotes, read_public
from hanner.corpus.pieces import MAX_ENTITY, WINDOW, pieces, training_pieces
from hanner.corpus.splits import hold_out, report_shared
from hanner.document import Document, Span
from hanner.errors import HannerError
from tests.support import corpus

long_text = st.lists(
    st.sampled_from(["。", "！", "\n", "”", "字", "字" * 70, "字" * 450]), max_size=12
).map("".join)


@given(long_text)
def test_each_offset_has_one_owner_with_room_for_an_entity(text):
    found = list(pieces(text))
    assert [i for p in found for i in range(p.own_start, p.own_end)] == list(range(len(text)))
    for piece in found:
        assert piece.start <= piece.own_start < piece.own_end <= piece.end <= piece.start + WINDOW
        assert piece.end == piece.own_end or piece.end - piece.own_end >= MAX_ENTITY


@given(long_text, st.integers(1, 250), st.integers(0, 30))
def test_training_pieces_lose_no_text_and_no_entity(text, length, gap):
    starts = range(gap, len(text) - length, length + gap)
    document = Document(text, tuple(Span(start, start + length, "X") for start in starts))
    offset, spans = 0, []
    for piece in training_pieces(document):
        assert text.startswith(piece.text, offset)
        assert all(span.end <= len(piece.text) <= max(WINDOW, length) for span in piece.spans)
        spans += [Span(s + offset, e + offset, label) for s, e, label in piece.spans]
        offset += len(piece.text)
    assert (offset, tuple(spans)) == (len(text), document.spans)


def test_hold_out_takes_a_tenth_and_splits_a_single_document():
    documents = [Document(str(number)) for number in range(1000)]
    train, dev = hold_out(documents)
    assert len(dev) == 100
    assert set(train) == set(documents) - set(dev)
    assert hold_out([Document("甲。乙。")]) == ([Document("甲。")], [Document("乙。")])


def test_shared_texts_are_reported(caplog):
    train = corpus(5)
    assert report_shared(train, [train[0], Document("别的")], "test") == 1
    assert caplog.messages == ["1 of 2 test texts also occur in train"]


def test_pku98_is_split_in_blocks(tmp_path):
    (tmp_path / "199801.txt").write_text("".join(f"{i}/m  年/q\n" for i in range(2100)), "utf-8")
    train, dev, test = read_public("pku98", tmp_path)
    assert (len(train), dev[0].text, test[0].text, train[-1].text) == (
        *(1900, "1800年", "1900年", "2099年"),
    )


def test_ontonotes_from_name_files(tmp_path):
    for name, person in {"chtb_0001": "甲", "chtb_0002": "乙", "chtb_0400": "丙"}.items():
        line = f'<ENAMEX TYPE="PERSON">{person}</ENAMEX> <ENAMEX TYPE="DATE">今天</ENAMEX> 来'
        (tmp_path / f"{name}.name").write_text(f'<DOC DOCNO="x">\n{line}\n</DOC>\n', "utf-8")
    expected = [[Document(f"{person}今天来", (Span(0, 1, "PER"),))] for person in "丙甲乙"]
    assert list(read_ontonotes(tmp_path)) == expected


def test_ontonotes_from_columns_or_not_at_all(tmp_path):
    with pytest.raises(HannerError, match=r"LDC2011T03.*train\.char\.bmes"):
        read_ontonotes(tmp_path)
    for name, char in {"train": "沪", "dev": "京", "test": "津"}.items():
        (tmp_path / f"{name}.char.bmes").write_text(f"{char} S-GPE\n", "utf-8")
    assert [part[0].text for part in read_ontonotes(tmp_path)] == ["沪", "京", "津"]
