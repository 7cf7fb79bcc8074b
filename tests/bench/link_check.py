"""The benchmarks of swim-check. lychee must be on the PATH, or be named in LYCHEE."""
import json
import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

from rig import RUNS, WORK, measure, middle, show, show_ratios, show_stages

MANUALS = {"python3-doc": "python3/html", "postgresql-doc-15": "postgresql-doc-15/html",
           "python-django-doc": "python-django-doc/html"}
LYCHEE = os.environ.get("LYCHEE", "lychee")


def lines_of(command):
    return subprocess.run(command, shell=True, capture_output=True, text=True).stdout


def our_findings(folder):
    """Each finding is a file, the path that it links to, and the fragment if that is the fault."""
    found = set()
    for line in lines_of(f"swim-check --format jsonl {folder}").splitlines():
        link = json.loads(line)
        url = urlsplit(link["url"])
        path = url.path if url.scheme == "file" else f"{folder}{url.path}"
        found.add((link["file"], unquote(path), unquote(url.fragment)))
    return found


def their_findings(command):
    found = set()
    for file, links in json.loads(lines_of(f"{command} --format json"))["error_map"].items():
        for link in links:
            url = urlsplit(link["url"])
            path = os.path.normpath(unquote(url.path))
            found.add((file, path, unquote(url.fragment) if os.path.exists(path) else ""))
    return found


def compare(folder, lychee):
    """Fails for any difference that is none of the known ones."""
    ours, theirs = our_findings(folder), their_findings(lychee)
    verbatim = their_findings(f"{lychee} --include-verbatim")
    reasons = Counter()
    for finding in ours - theirs:
        file, path, _ = finding
        if not Path(path).resolve().is_relative_to(folder):
            reasons["to a symbolic link that leads out of the folder, which lychee follows"] += 1
        elif path == file and "canonical" in Path(file).read_text():
            reasons["in canonical links to file: URLs, which only this machine can follow"] += 1
        elif file.endswith(".css"):
            reasons["in style sheets, which lychee is not given"] += 1
        elif finding in verbatim:
            reasons["within <pre> or <code>, which lychee skips by default"] += 1
        else:
            raise SystemExit(f"only swim-check found {finding}")
    if missed := theirs - ours:
        raise SystemExit(f"only lychee found {sorted(missed)[:10]}")
    print(f"  both found the same {len(theirs)} broken links, and lychee no others")
    for reason, count in reasons.items():
        print(f"  swim-check found {count} more {reason}")


def race(folder, files):
    commands = {"swim-check": f"swim-check {folder}"}
    if shutil.which(LYCHEE):
        commands["lychee"] = (f"{LYCHEE} --offline --include-fragments --no-progress "
                              f"--root-dir {folder} '{folder}/**/{files}'")
        compare(folder, commands["lychee"])
    else:
        print("  lychee is not installed, so swim-check runs alone; see tests/bench/README.md")
    costs = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, command in commands.items():
            # For a broken link swim-check exits 1, and lychee 2.
            costs[name].append(measure(f"{command} 2>/dev/null",
                                       allowed=(0, 2 if name == "lychee" else 1)))
    for name in commands:
        show(name, middle(costs[name]))
    if "lychee" in costs:
        show_ratios("lychee / swim", middle(costs["lychee"]), middle(costs["swim-check"]))


def check():
    """swim-check and lychee on three manuals"""
    for package, name in MANUALS.items():
        print(f" {package}")
        race(Path("/usr/share/doc", name).resolve(), "*.html")


def repository(count):
    """Files of 8 kB with ten sections and 20 links each. One file in 50 has two faults."""
    folder = WORK / f"repository-{count}"
    if folder.exists():
        return folder
    chance = random.Random(1)
    words = "the of a crawl page link *each* host `code` with request file that and is".split()
    (folder / ".git").mkdir(parents=True)
    for n in range(count):
        text = f"# Page {n}\n\n" + ("[a](gone.md) [b](#gone)\n\n" if n % 50 == 0 else "")
        for part in range(10):
            one, other = chance.randrange(count), chance.randrange(count)
            prose = "\n".join(" ".join(chance.choices(words, k=15)) for _ in range(9))
            text += (f"## Part {part}\n\n{prose} [one](../{one // 100}/{one}.md#part-{part})\n\n"
                     f"- [other](../{other // 100}/{other}.md)\n\n```sh\nswim {n}\n```\n\n")
        (folder / str(n // 100)).mkdir(exist_ok=True)
        (folder / f"{n // 100}/{n}.md").write_text(text)
    return folder


def check_markdown():
    """swim-check and lychee on 2,000 Markdown files, and swim-check on ten times as many"""
    race(repository(2000), "*.md")
    costs = [middle(measure(f"swim-check {repository(count)} 2>/dev/null", allowed=(1,))
                    for _ in range(min(RUNS, 3))) for count in (2000, 20000)]
    show("20000", costs[1])
    show_ratios("ten times", costs[1], costs[0])


def check_growth(site):
    """`site` gives the folder of a site with that many pages."""
    def check_scale():
        """swim-check on 200,000 files against 20,000"""
        costs = {}
        for pages in 20000, 200000:
            costs[pages] = middle(measure(f"swim-check {site(pages)} 2>/dev/null", allowed=(0, 1))
                                  for _ in range(min(RUNS, 3)))
            show(str(pages), costs[pages])
            show_stages()
        show_ratios("ten times", costs[200000], costs[20000])
    return check_scale
