#!/usr/bin/env python3
"""Learns the model of --main, and writes it to weights.def and trees.def beside this script.

    make train-text TEXT_DATA=DATA

DATA has html/ID.html.gz, and truth.jsonl.gz with the id, type and main_content of each page.
Every fifth page is kept aside, and never learned from; the other pages are scored by
cross-validation. The trees also learn from some pages of the manuals in manuals.tsv.
The score is the mean F1 of each page's words.
"""
import argparse
import gzip
import json
import subprocess
import textwrap
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier  # type: ignore
from sklearn.feature_extraction.text import CountVectorizer  # type: ignore
from sklearn.linear_model import LogisticRegression  # type: ignore

from manuals import read_manuals, words_of

Array = NDArray[Any]

TREES, TREE_DEPTH, HOPELESS = 72, 5, 0.04  # as in model.c
FOLDS = 4
LEAST_PAGES = {"<": 12, ".": 12, "=": 60}  # a clue on fewer pages is a quirk of some site
PAGES_OF_MANUAL, LARGEST_MANUAL_PAGE = 50, 100_000
# Names of sites, generators and their plug-ins are no clues: they say nothing of other pages.
BRANDS = {f".{name}" for name in """ace acf aem answercell apple ast elementor experiencefragme
genesis gfield gform ghost google gsy jax jetpack nitro onetrust owl pencraft pinterest popmake
postcell pum radix responsivegrid shopify slick sqs swiper woocommerce wpb youtube yui""".split()}
FRAME = """/*
 * Written by train.py. Learned from the Web Content Extraction Benchmark, by Murrough Foley
 * (https://github.com/Murrough-Foley/web-content-extraction-benchmark, CC BY 4.0).
 */
/* NOLINTBEGIN(bugprone-narrowing-conversions): no number has more digits than a float */
%s/* NOLINTEND(bugprone-narrowing-conversions) */
"""


@dataclass
class Page:
    kind: str
    wanted: list[str]  # the words of its main content
    blocks: list[list[str]]  # the words of each block
    start: int = 0  # the number of blocks on earlier pages

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + len(self.blocks))


def label_blocks(page: Page) -> list[float]:
    """The share of each block that is main content. A word of that is given to one block only."""
    places: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for size in 1, 2, 3, 4:
        for i in range(len(page.wanted) - size + 1):
            places[tuple(page.wanted[i:i + size])].append(i)
    owner = [-1] * len(page.wanted)
    labels = [0.0] * len(page.blocks)

    def claim(block: int) -> None:
        words = page.blocks[block]
        size, found, claimed = min(len(words), 4), set[int](), set[int]()
        for i in range(len(words) - size + 1):
            free = [at for at in places.get(tuple(words[i:i + size]), [])[:50]
                    if max(owner[at:at + size]) < 0]
            if free:
                at = next((at for at in free if at in claimed), free[0])
                found.update(range(i, i + size))
                claimed.update(range(at, at + size))
        if words and len(found) > 0.4 * len(words):
            labels[block] = len(found) / len(words)
            for at in claimed:
                owner[at] = block

    # Short texts recur in menus, so they choose last, those nearest to the long ones first.
    for block, words in enumerate(page.blocks):
        if len(words) >= 8:
            claim(block)
    anchors = np.array([i for i, label in enumerate(labels) if label] or [0])
    short = [i for i, words in enumerate(page.blocks) if len(words) < 8]
    for block in sorted(short, key=lambda i: int(abs(anchors - i).min())):
        claim(block)
    return labels


class Corpus:
    """The pages, and arrays with a row for each of their blocks."""

    def __init__(self, probe: str, program: str, folder: Path) -> None:
        truth = [json.loads(line) for line in gzip.open(folder / "truth.jsonl.gz")]
        self.probe, self.files = probe, [f"{folder}/html/{row['id']}.html.gz" for row in truth]
        self.pages = [Page(row["type"], words_of(row["main_content"]), []) for row in truth]
        # Neighbouring pages are often of one site, so they share a fold. -1 is aside.
        folds = [-1 if i % 5 == 4 else i // 5 % FOLDS for i in range(len(truth))]
        for i, manual in enumerate(each for each in read_manuals() if each.use == "learn"):
            for file, source, content in manual.prose(program, PAGES_OF_MANUAL):
                if len(source) < LARGEST_MANUAL_PAGE:
                    self.files.append(str(file))
                    self.pages.append(Page("manual", words_of(content), []))
                    folds.append(i % FOLDS)
        rows = [line.split("\t") for line in self.ask("clues").decode().split("\n")[:-1]]
        for row in rows:
            self.pages[int(row[0])].blocks.append(words_of(row[3]))
        for previous, page in zip(self.pages, self.pages[1:]):
            page.start = previous.rows.stop
        self.page = np.array([int(row[0]) for row in rows])
        self.size = np.array([float(row[1]) for row in rows])
        self.clues = [row[2] for row in rows]
        self.label = np.array([label for page in self.pages for label in label_blocks(page)])

        # A block weighs what it can change in its page's score.
        wanted = np.bincount(self.page, self.size * self.label)
        self.weight = np.minimum((self.size + 10) / (wanted[self.page] + 500), 0.1)
        self.folds = np.array(folds)
        self.fold, self.of_manual = self.folds[self.page], self.page >= len(truth)

    def ask(self, what: str, given: bytes = b"") -> bytes:
        return subprocess.run([self.probe, what, *self.files], input=given,
                              stdout=subprocess.PIPE, check=True).stdout

    def features(self, beliefs: Array) -> Array:
        answer = self.ask("features", beliefs.astype(np.float32).tobytes())
        return np.frombuffer(answer, np.float32).reshape(len(beliefs), -1)


def cross_fit(corpus: Corpus, inputs: Any, rows: Array, examples: Array,
              make: Callable[[], Any], beliefs: Array) -> Any:
    """Sets the beliefs of `rows`, each by a model of the `examples` that has not seen its page.
    Returns the model that has seen all pages but those aside."""
    light = np.quantile(corpus.weight, 0.8)  # lighter blocks are sampled, to save time
    sampled = np.random.default_rng(0).random(len(rows)) < corpus.weight / light
    weight = np.maximum(corpus.weight, light) / light
    for fold in *range(FOLDS), -1:
        seen = examples & sampled & (corpus.fold != fold) & (corpus.fold >= 0)
        model = make().fit(inputs[seen], corpus.label[seen] > 0.5, sample_weight=weight[seen])
        unseen = rows & (corpus.fold == fold)
        if unseen.any():
            beliefs[unseen] = model.predict_proba(inputs[unseen])[:, 1]
    return model


def learn_clues(corpus: Corpus, beliefs: Array) -> dict[str, float]:
    pages = Counter(clue for page in corpus.pages if page.kind != "manual"
                    for clue in set(" ".join(corpus.clues[page.rows]).split()))
    known = sorted(clue for clue, count in pages.items()
                   if count >= LEAST_PAGES[clue[0]] and clue not in BRANDS)
    # The words of every eighth page are hidden, so that pages in other languages do well too.
    clues = [text.partition("=")[0] if page % 8 == 0 and fold >= 0 else text
             for text, page, fold in zip(corpus.clues, corpus.page, corpus.fold)]
    counts = CountVectorizer(analyzer=str.split, vocabulary=known).transform(clues)
    everything = np.full(len(beliefs), True)
    model = cross_fit(corpus, counts, everything, ~corpus.of_manual,
                      lambda: LogisticRegression(C=0.001, solver="liblinear", tol=0.01), beliefs)
    return {"always": model.intercept_[0], **dict(zip(known, model.coef_[0]))}


def learn_forest(corpus: Corpus, beliefs: Array) -> Any:
    rows = beliefs >= HOPELESS
    return cross_fit(corpus, corpus.features(beliefs), rows, rows, lambda: (
        HistGradientBoostingClassifier(max_iter=TREES, max_depth=TREE_DEPTH, max_leaf_nodes=None,
                                       learning_rate=0.12, min_samples_leaf=200, max_bins=63,
                                       l2_regularization=100, early_stopping=False)), beliefs)


def score(page: Page, kept: Array) -> float:
    ours = Counter(word for words, keep in zip(page.blocks, kept) if keep for word in words)
    return 2 * (ours & Counter(page.wanted)).total() / max(ours.total() + len(page.wanted), 1)


def print_scores(title: str, corpus: Corpus, beliefs: Array) -> None:
    kept = np.frombuffer(corpus.ask("kept", beliefs.astype(np.float32).tobytes()), np.uint8)
    scores = np.array([score(page, kept[page.rows]) for page in corpus.pages])
    kinds = np.array([page.kind for page in corpus.pages])
    for name, chosen in ("cross-validated", corpus.folds >= 0), ("aside", corpus.folds < 0):
        print(f"{title}, {name}: {scores[chosen & (kinds != 'manual')].mean():.4f};", ", ".join(
            f"{kind} {scores[chosen & (kinds == kind)].mean():.3f}"
            for kind in sorted(set(kinds[chosen]))), flush=True)


def braces(values: Iterable[str]) -> str:
    return "{" + ",".join(values) + "}"


def tree_in_c(nodes: Array, bias: float) -> str:
    """Makes the tree complete: a leaf that comes early stands for both of its children."""
    level, splits = [nodes[0]], list[Any]()
    for _ in range(TREE_DEPTH):
        splits += level
        level = [node if node["is_leaf"] else nodes[node[side]]
                 for node in level for side in ("left", "right")]
    return braces([braces(str(node["feature_idx"]) for node in splits),
                   braces(f"{node['num_threshold']:.4g}" for node in splits),
                   braces(f"{node['value'] + bias:.3f}" for node in level)])


def forest_in_c(model: Any) -> str:
    bias = model._baseline_prediction.item()
    return "".join(tree_in_c(tree.nodes, 0 if i else bias) + ",\n"
                   for i, [tree] in enumerate(model._predictors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("probe")
    parser.add_argument("program")
    parser.add_argument("data", type=Path)
    given = parser.parse_args()
    corpus = Corpus(given.probe, given.program, given.data)

    beliefs = np.zeros(len(corpus.label))
    weights = learn_clues(corpus, beliefs)
    print_scores("clues", corpus, beliefs)
    forest = learn_forest(corpus, beliefs)
    print_scores("trees", corpus, beliefs)

    here = Path(__file__).parent
    pairs = " ".join(f'{{"{clue}",{weight:.2f}}},' for clue, weight in weights.items()
                     if abs(weight) >= 0.015)
    (here / "weights.def").write_text(FRAME % (textwrap.fill(pairs, 100) + "\n"))
    (here / "trees.def").write_text(FRAME % forest_in_c(forest))


if __name__ == "__main__":
    main()
