"""swim --render against Crawlee with Playwright, on Vue applications and one browser."""
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from rig import OUT, RUNS, WORK, nginx

SOURCE = Path(__file__).parent / "application"
FOLDER = WORK / "render"
PACKAGES = ["@crawlee/playwright@3.18.1", "playwright@1.66.1", "vue@3.5.48", "vue-router@4.5.1"]
BROWSER = "chromium-headless-shell"
LONGEST_RUN = 900
# RENDER_PAGES=20 runs it all at a tenth of the size.
PAGES = int(os.environ.get("RENDER_PAGES") or 200)
ROWS = 20


def render():
    """200 pages of a Vue application, against Crawlee with Playwright; 2,000; 100 of ten clicks"""
    shutil.copytree(SOURCE, FOLDER, dirs_exist_ok=True)
    # Without their scripts, the packages download no browser.
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund",
                    "--prefix", FOLDER, *PACKAGES], check=True)
    # Playwright's browser would reach out, so the rest runs in a network that has only loopback.
    subprocess.run(["unshare", "--net", "--map-user=1000", "--map-group=1000", "--keep-caps",
                    "sh", "-c", 'ip link set lo up && exec "$@"', "-", sys.executable, __file__],
                   check=True)


def application(pages, clicks):
    """Page N links to its three children in a tree. Each click gets more rows from the API."""
    root = FOLDER / f"site{pages}-{clicks}"
    (root / "api").mkdir(parents=True, exist_ok=True)
    for file in ("index.html", "node_modules/vue/dist/vue.global.prod.js",
                 "node_modules/vue-router/dist/vue-router.global.prod.js"):
        shutil.copy(FOLDER / file, root)
    for page in range(pages):
        for part in range(clicks + 1):
            data = {"title": f"Page {page}",
                    "rows": [f"Row {ROWS * part + row} of {page}" for row in range(ROWS)],
                    "links": [0, *range(3 * page + 1, min(3 * page + 4, pages))],
                    "next": part < clicks and f"/api/{page}-{part + 1}.json"}
            (root / f"api/{page}-{part}.json").write_text(json.dumps(data))
    return root


def tree_memory(pid):
    """Megabytes in a process and all below it, with pages that they share counted once."""
    total = 0
    with suppress(OSError, IndexError):
        total = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1e3
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(OSError):
                total += sum(map(tree_memory, children.read_text().split()))
    return total


def crawl(command, expected):
    """Runs a command that prints a line for each page. Returns its seconds and its peak memory."""
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    began, peak = time.monotonic(), 0
    child = subprocess.Popen(["timeout", str(LONGEST_RUN), "sh", "-c", f"({command}) >printed"],
                             cwd=OUT)
    while child.returncode is None:
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
        peak = max(peak, tree_memory(child.pid))
    seconds = time.monotonic() - began
    if child.returncode or sorted((OUT / "printed").read_text().splitlines()) != sorted(expected):
        sys.exit(f"did not get all rows of each of {len(expected)} pages: {command}")
    return seconds, peak


def race(pages, clicks, names, runs):
    """Prints the median seconds and memory of each crawler, and with two of them their ratios."""
    expected = [f"Page {page}: {ROWS * (clicks + 1)}" for page in range(pages)]
    rules = "location /page/ { try_files /index.html =404; }"
    with nginx(application(pages, clicks), rules) as port:
        url = f"http://127.0.0.1:{port}/page/0"
        # Playwright turns the sandbox off unless it is asked for.
        commands = {"swim": f"swim -q {'--click button' if clicks else '--render'} --no-sandbox "
                            f"--links --field h=h1 --field 'n=count(//p)' {url} && "
                            """swim-export items | jq -r '.h + ": " + .n'""",
                    "Crawlee": f"node {FOLDER}/crawlee.mjs {shutil.which(BROWSER)} {url} {clicks}"}
        rounds = [[crawl(commands[name], expected) for name in names] for _ in range(runs)]
    costs = [[median(figures) for figures in zip(*each)] for each in zip(*rounds)]
    for name, (seconds, memory) in zip(names, costs):
        print(f"  {name:<8}{pages:6} pages{clicks:3} clicks{seconds:8.2f} s wall"
              f"{memory:7.0f} MB memory", flush=True)
    if len(costs) == 2:
        ours, theirs = costs
        print(f"  Crawlee / swim: {theirs[0] / ours[0]:.1f} in time, "
              f"{theirs[1] / ours[1]:.1f} in memory", flush=True)


if __name__ == "__main__":
    race(PAGES, 0, ["swim", "Crawlee"], min(RUNS, 3))
    race(10 * PAGES, 0, ["swim"], 1)
    race(PAGES // 2, 10, ["swim", "Crawlee"], min(RUNS, 3))
