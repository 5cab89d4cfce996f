import json
from xml.etree import ElementTree

import pytest

from hanner.tagging.suggestion import doubts, suggest
from tests.support import SENTENCE, corpus, invoke

STRANGE = ["青海研华东周一帆州大学台", "新华赵启沪圳林银行湾岚所", "医药湖陈刘长社明京洋张广"]


def test_a_texts_doubt_is_that_of_its_sentences_and_needs_no_entity(tagger):
    sure, strange, both, none = doubts(
        tagger.engine, [SENTENCE, STRANGE[0], SENTENCE + STRANGE[0], "今天没有会议。"]
    )
    assert (sure < strange, both) == (True, pytest.approx(sure + strange, abs=1e-3))
    assert (tagger.tag("今天没有会议。"), none > 0) == ([], True)


def test_doubtful_texts_come_first_and_each_only_once(tagger):
    familiar = [document.text for document in corpus(100)]
    pool = [*familiar, "", *STRANGE, STRANGE[0] + "！", STRANGE[1] + "东"]
    chosen = [pool[place][:12] for place in suggest(tagger.engine, pool, 3, [])]
    assert sorted(chosen) == sorted(STRANGE)


def test_labelled_texts_never_come_and_their_like_comes_last(tagger, caplog):
    pool = [STRANGE[0], STRANGE[0] + "东", SENTENCE]
    assert suggest(tagger.engine, pool, 5, [f" {STRANGE[0]}。"]) == [2, 1]
    assert "only 1 new texts" in caplog.text


def test_a_template_is_known_among_many_texts_that_share_it(tagger, caplog):
    texts = [
        f"您好{chr(0x4E00 + n)}{chr(0x5E00 + n)}，您的订单已经发出，请注意查收" for n in range(60)
    ]
    assert suggest(tagger.engine, [*texts[:10], SENTENCE], 2, texts[10:])[0] == 10
    assert "only 1 new texts" in caplog.text


@pytest.mark.parametrize(
    ("labels", "expected"), [(None, {"PER", "LOC", "<&>"}), (["PER"], {"PER"})]
)
def test_the_label_studio_interface_lists_the_labels_written(model, tmp_path, labels, expected):
    (pool := tmp_path / "pool.txt").write_text(SENTENCE, "utf-8")
    (terms := tmp_path / "terms.txt").write_text("工作\t<&>", "utf-8")
    out = tmp_path / "next.json"
    kept = [f"--labels={label}" for label in labels or ()]
    invoke("suggest", model, pool, "--to=label-studio", "-o", out, "--dictionary", terms, *kept)
    (task,) = json.loads(out.read_bytes())
    written = {region["value"]["labels"][0] for region in task["predictions"][0]["result"]}
    interface = ElementTree.parse(tmp_path / "next.interface.xml")
    listed = {label.get("value") for label in interface.iter("Label")}
    assert (written, listed - {"ORG"}) == (expected, expected)
