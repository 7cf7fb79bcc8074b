#!/usr/bin/env python3
"""Scores swim-text --main on labelled pages: the mean F1 of each page's words, by type of page.

    make score-text TEXT_DATA=DATA

DATA is as for train.py. If the model was learned from it, only the pages aside are a fair test.
"""
import argparse
import gzip
import json
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean


def f1(found: str, wanted: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (found, wanted))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total()) if ours or theirs else 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("data", type=Path)
    given = parser.parse_args()
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for number, row in enumerate(map(json.loads, gzip.open(given.data / "truth.jsonl.gz"))):
        page = gzip.decompress((given.data / f"html/{row['id']}.html.gz").read_bytes())
        text = subprocess.run([given.program, "--html", "--main"], input=b"\xEF\xBB\xBF" + page,
                              stdout=subprocess.PIPE, check=True).stdout.decode()
        for kind in "all", row["type"]:
            part = "aside" if number % 5 == 4 else "learned"
            scores[part, kind].append(f1(text, row["main_content"]))
    for (part, kind), some in sorted(scores.items()):
        print(f"{mean(some):.3f} {part}: {kind} ({len(some)})")


if __name__ == "__main__":
    main()
