"""Run by LAC's own Python 3.7: a JSON list of texts in, and their words and tags out."""

import json
import sys

from LAC import LAC

if __name__ == "__main__":
    texts, lac = json.load(sys.stdin), LAC(mode="lac")
    results = [r for start in range(0, len(texts), 64) for r in lac.run(texts[start : start + 64])]
    json.dump(results, sys.stdout)
