"""Names inside a work, an event or a law, such as 王芳 in 关于给予王芳处分的决定."""

from collections.abc import Iterable

from hanner.tagging.redaction.findings import Finding
from hanner.tagging.work import Steps

_STATE = "中华人民共和国"
"""It opens the name of every national law, and gives no one away."""


def names_inside(steps: Steps, titles: Iterable[str]) -> dict[str, list[Finding]]:
    """The likely parts of each title, by `steps` whose engine may give nothing but names."""
    # Without its marks, a short title is read as a person.
    owners = {title: steps.begin(f"《{title}》") for title in titles}
    steps.run_all(owners.values())
    return {
        title: [
            Finding(max(e.start - 1, 0), min(e.end - 1, len(title)), e.label, e.score)
            for e in (*steps.finish(owner), *steps.rivals(owner))
            if title not in e.text and e.text.strip("《》") not in ("", _STATE)
        ]
        for title, owner in owners.items()
    }
