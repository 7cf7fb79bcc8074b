"""compare.py FOLDER [GENERATOR...]: compares swim's Markdown of a site with the site's source.

FOLDER has the generators' packages, and gets the sites. Both texts are read by cmark-gfm. A cell of
the table says how many of the source's parts came back in their order, and how many others did.
It fails if any did not.
"""
import difflib
import html
import re
import subprocess
import sys
from pathlib import Path

import sites

KINDS = "words", "headings", "code", "cells", "formulas"


def run(*command, text=None):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def parts_of(markdown):
    page = run("cmark-gfm", "--unsafe", "-e", "table", "-e", "footnotes", text=markdown)
    formulas = []

    def take_formula(match):
        formulas.append(re.sub(r"\s", "", text_of(match[match.lastindex])))
        return " "

    page = re.sub(r'<pre><code class="language-math">(.*?)</code></pre>|\$\$?(.*?)\$\$?',
                  take_formula, page, flags=re.S)
    page = page.replace("’", "'")
    return {"words": re.findall(r"\w+", text_of(re.sub("</?su[bp][^>]*>", " ", page)).lower()),
            "headings": [(level, text_of(text))
                         for level, text in re.findall(r"<h(\d)>(.*)</h", page)],
            "code": [text_of(code) for code in re.findall("<pre>(.*?)</pre>", page, re.S)],
            "cells": [text_of(cell) for cell in re.findall("<t[dh]>(.*)</t", page)],
            "formulas": formulas}


def source_of(page):
    """GitHub takes formulas out before it reads the rest."""
    return re.sub(r"\$\$?([^$]+)\$\$?", lambda tex: f"$`{tex[1]}`$", sites.Plain().page(page))


def compare(site):
    """Returns [kept, wanted, others] for each kind, and the differences."""
    counts, differences = {kind: [0, 0, 0] for kind in KINDS}, []
    for name in sorted(sites.PAGES.keys() - {"index"}):
        file = [*site.rglob(f"{name}.html"), *site.rglob(f"{name}/index.html")][0]
        wanted = parts_of(source_of(sites.PAGES[name]))
        found = parts_of(run("swim-text", "--html", "--main", "--markdown",
                             text=file.read_text()))
        for kind in KINDS:
            counts[kind][1] += len(wanted[kind])
            old, new = wanted[kind], found[kind]
            for change, a, b, c, d in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
                counts[kind][0 if change == "equal" else 2] += d - c
                if change != "equal":
                    differences.append(f"    {name}, {kind}: {old[a:b]} became {new[c:d]}")
    return counts, differences


def main():
    whole = True
    print(f"{'':<12}" + "".join(f"{kind:<18}" for kind in KINDS))
    for generator in sites.GENERATORS:
        if generator.__name__ not in sys.argv[2:] and sys.argv[2:]:
            continue
        top = Path(sys.argv[1], generator.__name__)
        counts, differences = compare(generator().build(top))
        cells = ("{} of {} +{}".format(*counts[kind]) for kind in KINDS)
        print(f"{generator.__name__:<12}" + "".join(f"{cell:<18}" for cell in cells),
              *differences, sep="\n")
        whole &= all(kept == wanted for kept, wanted, _ in counts.values())
    return not whole


if __name__ == "__main__":
    sys.exit(main())
