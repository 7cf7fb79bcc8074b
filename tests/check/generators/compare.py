#!/usr/bin/env python3
"""Compares swim-check with lychee, in the folder where build-sites has run.

It fails for any difference that it cannot explain, and for an alarm on a site without a fault.
"""
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

ADDRESS = "https://example.org/manual/"
MANUAL = Path(__file__).resolve().parents[3] / "man/swim-check.1"


def run(*command, folder=".", **more):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **more)


def finding(file, url, of_anchor):
    """A file, and the last part of the path that it links to; or the fragment, if that is bad."""
    parts = urlsplit(url)
    name = re.sub(r"(/index)?(\.html)?/*$", "", unquote(parts.path)).split("/")[-1]
    return os.path.normpath(file), "#" + unquote(parts.fragment) if of_anchor else name


def ours(folder, *words):
    done = run("swim-check", "--format", "jsonl", *words, folder=folder)
    assert done.returncode < 2, done.stderr
    return {finding(link["file"], link["url"], link["cause"] == "anchor"): link
            for link in map(json.loads, done.stdout.splitlines())}


def theirs(folder, *words):
    done = run("lychee", "--offline", "--include-fragments", "--no-progress", "--format", "json",
               "--root-dir", Path(folder).resolve(), *words, folder=folder)
    return {finding(file, link["url"], "fragment" in link["status"]["text"]): link
            for file, links in json.loads(done.stdout)["error_map"].items() for link in links}


def plant(site):
    """Gives the site five faults, and returns what each is reported as."""
    for file in *site.glob("guide/old.html"), *site.rglob("chart*.svg"):
        file.unlink()
    shutil.rmtree(site / "guide/old", ignore_errors=True)
    for page in site.rglob("*.html"):
        page.write_text(page.read_text().replace('id="from-source"', 'id="renamed"'))
    with open(site / "index.html", "a") as page:
        page.write('<img src="/no-base.png"><meta property="og:image" content="/manual/card.png">')
    (site / "no-base.png").touch()
    return "old", "chart", "#from-source", "no-base", "card"


def compare_site(built):
    """lychee is told what swim-check works out: the address, and how a host finds files."""
    shutil.rmtree("host", ignore_errors=True)
    site = Path(shutil.copytree(built, "host/manual"))
    # mdBook's pages do not say where they will be published, and its 404.html assumes the top.
    base = ["--base", "/"] if built.name == "mdbook" else []
    lychee = ["--remap", f"{ADDRESS} {site.resolve().as_uri()}/", "--fallback-extensions", "html",
              "--index-files", "index.html", "manual/**/*.html"]
    assert not ours("host", *base, "manual"), f"a false alarm in {built}"
    false_alarms = theirs("host", *lychee).keys()
    planted = plant(site)
    found, other = ours("host", *base, "manual").keys(), theirs("host", *lychee).keys()
    if base:
        other -= {("manual/index.html", "no-base.png")}
    assert other - false_alarms <= found, f"{built}: only lychee found {other - found}"
    for fault in planted:
        assert any(name.startswith(fault) for _, name in found) or (base and fault == "no-base"), \
            f"{built}: {fault} was not found"
    counts = Counter({"by both": len(found & other)})
    for file, name in found - other:
        if re.search(f':image" content="[^"]*{name}', Path("host", file).read_text()):
            counts["social images, which lychee does not read"] += 1
        else:
            assert name in dict(map(reversed, other)), f"only swim-check found {name} in {file}"
            counts["repeats of a remapped URL, for which lychee names one file"] += 1
    print(f"{built.name}: {dict(counts)}; lychee's false alarms: {sorted(false_alarms)}")


def why_only_lychee(package, file, name, link):
    text = (package / file).read_text()
    if re.search(r"/(issues|security)(/|$)", link["url"]) and "../../" in text:
        return "a page of the project on GitHub, as in ../../issues"
    if re.search(f"<h[1-6][^>]*>{name[1:].replace('-', '.')}<", text, re.I):
        return "the anchor of a heading in HTML"
    if "\ufe0f" in name:
        return "an anchor that keeps an emoji's variation selector, as GitHub's does"
    if f"(/{name})" in text:
        return "an anchor in the README of a folder"
    sys.exit(f"only lychee found {name} in {package / file}")


def why_only_swim(package, file, name, link):
    if link["url"].startswith("/owner/repository/"):
        return "a file above the repository, which lychee reads"
    if re.search(f'^\\|.*\\| <a id="{name[1:]}"', (package / file).read_text(), re.M):
        return "an id in a cell beyond a table's last column, which GitHub drops"
    sys.exit(f"only swim-check found {name} in {package / file}")


def compare_markdown():
    counts = Counter()
    for package in sorted(manifest.parent for pattern in ("[a-z]*", "@*/*")
                          for manifest in Path("node_modules").glob(f"{pattern}/package.json")):
        files = [str(file.relative_to(package)) for file in package.rglob("*.md")]
        if not (files := [file for file in files if "node_modules" not in file]):
            continue
        (package / ".git").touch()
        found, other = ours(package, *files), theirs(package, *files)
        counts["files"] += len(files)
        counts["broken links that both found"] += len(found.keys() & other.keys())
        for key in other.keys() - found.keys():
            counts["only lychee: " + why_only_lychee(package, *key, other[key])] += 1
        for key in found.keys() - other.keys():
            counts["only swim-check: " + why_only_swim(package, *key, found[key])] += 1
    assert counts["broken links that both found"]
    for what, count in counts.items():
        print(f"Markdown: {count} {what}")


def compare_anchors():
    """Links to each real heading of plain text, by the id that github-slugger gives it."""
    titles = sorted({title.strip() for file in Path("node_modules").rglob("*.md") for title in
                     re.findall(r"^#+ ([^][\n<>&*_`\\#{~\t]+)$", file.read_text(), re.M)} - {""})
    script = ("import Slugger from 'github-slugger'; import fs from 'fs'; const s = new Slugger();"
              "for (const title of JSON.parse(fs.readFileSync(0)))"
              "console.log(`# ${title}\\n[a](#${s.slug(title)})`)")
    text = run("node", "--input-type=module", "-e", script, input=json.dumps(titles), check=True)
    Path("headings.md").write_text(text.stdout)
    assert not (wrong := ours(".", "headings.md")), list(wrong)
    print(f"anchors: {len(titles)} headings have the ids that github-slugger gives")


def lint_workflow():
    workflow = re.search(r"^name: .*?(?=^\.Ed)", MANUAL.read_text(), re.M | re.S)[0]
    subprocess.run(["actionlint", "-"], input=workflow.replace(r"\e", "\\"), text=True, check=True)
    print("workflow: actionlint finds nothing")


for each in sorted(Path("sites").iterdir()):
    compare_site(each)
compare_markdown()
compare_anchors()
lint_workflow()
