"""Run by LAC's own Python 3.7. Each line in is a JSON list of texts; each line out, their tags."""

import json
import sys

from LAC import LAC

if __name__ == "__main__":
    lac = LAC(mode="lac")
    for line in sys.stdin:
        texts = json.loads(line)
        batches = (texts[start : start + 64] for start in range(0, len(texts), 64))
        print(json.dumps([result for batch in batches for result in lac.run(batch)]), flush=True)
