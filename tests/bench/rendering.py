"""swim --render against Crawlee with Playwright, on one Vue application and one browser."""
import json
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


def render():
    """200 pages of a Vue application, against Crawlee with Playwright; then 2,000"""
    shutil.copytree(SOURCE, FOLDER, dirs_exist_ok=True)
    # Without their scripts, the packages download no browser.
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund",
                    "--prefix", FOLDER, *PACKAGES], check=True)
    # Playwright's browser would reach out, so the rest runs in a network that has only loopback.
    subprocess.run(["unshare", "--net", "--map-user=1000", "--map-group=1000", "--keep-caps",
                    "sh", "-c", 'ip link set lo up && exec "$@"', "-", sys.executable, __file__],
                   check=True)


def application(pages):
    """Page N links to its three children in a tree, and has twenty rows from the API."""
    root = FOLDER / f"site{pages}"
    (root / "api").mkdir(parents=True, exist_ok=True)
    for file in ("index.html", "node_modules/vue/dist/vue.global.prod.js",
                 "node_modules/vue-router/dist/vue-router.global.prod.js"):
        shutil.copy(FOLDER / file, root)
    for page in range(pages):
        data = {"title": f"Page {page}", "rows": [f"Row {row} of {page}" for row in range(20)],
                "links": [0, *range(3 * page + 1, min(3 * page + 4, pages))]}
        (root / f"api/{page}.json").write_text(json.dumps(data))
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


def crawl(command, pages):
    """Runs a command that prints each page's heading. Returns its seconds and its peak memory."""
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    began, peak = time.monotonic(), 0
    child = subprocess.Popen(["timeout", str(LONGEST_RUN), "sh", "-c", f"({command}) >headings"],
                             cwd=OUT)
    while child.returncode is None:
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
        peak = max(peak, tree_memory(child.pid))
    seconds = time.monotonic() - began
    headings = sorted((OUT / "headings").read_text().splitlines())
    if child.returncode or headings != sorted(f"Page {page}" for page in range(pages)):
        sys.exit(f"did not get the heading of each of {pages} pages: {command}")
    return seconds, peak


def race(pages, names, runs):
    """Returns the median seconds and memory of each crawler."""
    with nginx(application(pages), "location /page/ { try_files /index.html =404; }") as port:
        url = f"http://127.0.0.1:{port}/page/0"
        # Playwright turns the sandbox off unless it is asked for.
        commands = {"swim": f"swim -q --render --no-sandbox --links --field h=h1 {url} && "
                            "swim-export items | jq -r .h",
                    "Crawlee": f"node {FOLDER}/crawlee.mjs {shutil.which(BROWSER)} {url}"}
        rounds = [[crawl(commands[name], pages) for name in names] for _ in range(runs)]
    costs = [[median(figures) for figures in zip(*each)] for each in zip(*rounds)]
    for name, (seconds, memory) in zip(names, costs):
        print(f"  {name:<8}{pages:6} pages{seconds:8.2f} s wall{memory:7.0f} MB memory", flush=True)
    return costs


if __name__ == "__main__":
    ours, theirs = race(200, ["swim", "Crawlee"], min(RUNS, 3))
    print(f"  Crawlee / swim: {theirs[0] / ours[0]:.1f} in time, "
          f"{theirs[1] / ours[1]:.1f} in memory", flush=True)
    race(2000, ["swim"], 1)
