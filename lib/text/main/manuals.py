#!/usr/bin/env python3
"""Measures swim-text --main on the manuals of manuals.tsv, whose content a selector gives.

A page counts as prose if its content has at least 50 words, and under half of them are in links.
train.py learns from a few pages of the manuals marked "learn", and never sees those "aside".
"""
import argparse
import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ESCAPES = {code: "".join(f"\\x{byte:02x}" for byte in chr(code).encode())
           for code in [*range(32), 92, *range(127, 160), 0x2028, 0x2029]}


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def texts_of(program: str, pages: list[str], *options: str) -> list[str]:
    records = "".join(f"page\t-\thttp://site.test/\t-\t-\t-\t200\ttext/html\t"
                      "Content-Type: text/html; charset=utf-8\t"
                      f"{page.translate(ESCAPES) or '-'}\t.\n"
                      for page in pages)
    output = subprocess.run([program, *options], input=records.encode(), capture_output=True,
                            check=True).stdout
    return [json.loads(line)["text"] for line in output.splitlines()]


@dataclass
class Manual:
    use: str
    package: str
    generator: str
    folder: str
    content: str
    left_out: str

    def options(self) -> list[str]:
        return ["--content", self.content] + ["--remove", self.left_out] * (self.left_out != "-")

    def prose(self, program: str, most: int) -> list[tuple[Path, str, str]]:
        """The file, source and content of its prose pages, among at most so many evenly spread."""
        files = sorted(file for file in Path("/usr/share", self.folder).rglob("*.html")
                       if file.is_file())
        if not files:
            raise SystemExit(f"{self.package} is not installed")
        files = files[::-(-len(files) // most)]
        pages = [file.read_text(errors="replace") for file in files]
        contents = texts_of(program, pages, *self.options())
        unlinked = texts_of(program, pages, *self.options(), "--remove", "a[href]")
        return [(file, page, content)
                for file, page, content, rest in zip(files, pages, contents, unlinked)
                if 50 <= len(words_of(content)) < 2 * len(words_of(rest))]


def read_manuals() -> list[Manual]:
    lines = Path(__file__).with_suffix(".tsv").read_text().splitlines()
    return [Manual(*line.split("\t")) for line in lines[1:]]


def code_blocks(rendered: str) -> Counter[str]:
    return Counter(re.findall(r"<pre><code[^>]*>(.*?)</code></pre>", rendered, re.S))


def render(markdown: str) -> str:
    return subprocess.run("cmark-gfm --unsafe -e table -e strikethrough -e tasklist".split(),
                          input=markdown.encode(), capture_output=True, check=True).stdout.decode()


def measure(program: str, manual: Manual, most: int, verbose: bool) -> Counter[str]:
    prose = manual.prose(program, most)
    pages = [page for _, page, _ in prose]
    found = texts_of(program, pages, "--main")
    rendered = [render(text) for text in texts_of(program, pages, "--main", "--markdown")]
    read_back = texts_of(program, rendered)
    whole = texts_of(program, pages, *manual.options(), "--markdown")
    counts = Counter[str]()
    for i, (file, _, content) in enumerate(prose):
        wanted, kept = Counter(words_of(content)), Counter(words_of(found[i]))
        code = code_blocks(render(whole[i]))
        page = Counter(pages=1, words=kept.total(), outside=(kept - wanted).total(),
                       whole=(kept & wanted).total() >= 0.97 * wanted.total(), code=code.total(),
                       code_lost=(code - code_blocks(rendered[i])).total(),
                       read_back=words_of(read_back[i]) == words_of(found[i]))
        counts.update(page)
        if verbose and (page["code_lost"] or not page["whole"] or not page["read_back"]):
            print(f"    {file}: {dict(page)}")
    return counts


def show(name: str, counts: Counter[str]) -> None:
    print(f"  {name:<32}{counts['whole']:5} of {counts['pages']:<5}"
          f"{counts['code'] - counts['code_lost']:6} of {counts['code']:<6}"
          f"{counts['outside'] / counts['words']:7.1%}{counts['read_back']:10}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--most", type=int, default=300, help="pages of each manual")
    parser.add_argument("--verbose", action="store_true", help="name the pages that fall short")
    given = parser.parse_args()
    print(f"  {'':<32}{'97% of words':<15}{'code blocks':<16}outside  read back")
    for use in "learn", "aside":
        total = Counter[str]()
        for manual in read_manuals():
            if manual.use == use:
                counts = measure(given.program, manual, given.most, given.verbose)
                show(manual.package, counts)
                total.update(counts)
        show(f"all: {use}", total)


if __name__ == "__main__":
    main()
