#!/usr/bin/env python3
"""bench.py [NAME...]: runs the benchmarks below, or those named. `make bench` sets it up."""
import os
import subprocess
import sys
from collections import defaultdict
from statistics import median

from copies import exports
from rendering import render
from watching import keys
import growth
import history
import link_check
import passes
import reading
import scraping
import web
from rig import (OUT, RUNS, WORK, against_wget2, measure, middle, nginx, requests, show,
                 show_ratios, show_stages)

MANUALS = {"python3-doc": "python3/html", "postgresql-doc-15": "postgresql-doc-15/html",
           "sqlite3-doc": "sqlite3"}
WGET2 = "wget2 -q -r -l 0 --max-threads=4"
# wget2 loads a <link rel=search> and a <link rev=made>; a browser does not, and nor does swim.
UNUSED = {"/_static/opensearch.xml", "/pgsql-docs%40lists.postgresql.org"}


def site(pages):
    """SITE names another folder for the 20,000 pages, and LARGE_SITE for the 200,000."""
    folder = WORK / f"site{pages}"
    if other := os.environ.get("SITE" if pages == 20000 else "LARGE_SITE"):
        return other
    if not folder.exists():
        subprocess.run(["site", WORK / "partial", str(pages)], check=True)
        (WORK / "partial").rename(folder)
    return folder


def race(root, ours, theirs, end=""):
    with nginx(root) as port:
        rest = f" http://127.0.0.1:{port}/index.html{end}"
        against_wget2(ours + rest, theirs + rest, lambda log: {each.path for each in log} - UNUSED)


def stored():
    """20,000 pages, stored and synced"""
    race(site(20000), "swim -q", WGET2, " && sync")


def bodiless():
    """20,000 pages, no bodies kept"""
    race(site(20000), "swim -q --bodies none", WGET2 + " --delete-after")


def manuals():
    """Two real manuals, with their images and styles"""
    for package in "python3-doc", "postgresql-doc-15":
        print(f" {package}")
        race(f"/usr/share/doc/{MANUALS[package]}", "swim -q --assets", WGET2)


def latency():
    """20,000 pages at 50 ms each, 100 in flight"""
    rules = (f"location /now/ {{ internal; alias {site(20000)}/; }}"
             "location / { echo_sleep 0.05; echo_exec /now$uri; }")
    with nginx(site(20000), rules) as port:
        command = f"swim -q -j 100 http://127.0.0.1:{port}/index.html"
        cost = middle(measure(command) for _ in range(RUNS))
        rate = len(requests()) / cost.wall
    show("swim", cost)
    print(f"  {rate:.0f} pages/s, {rate / 2000:.0%} of the ideal")


def chain():
    """A chain of 1,000 pages, and then 5 s of waiting"""
    folder = WORK / "chain"
    folder.mkdir(exist_ok=True)
    for page in range(1000):
        (folder / f"{page}.html").write_text(f"<a href={min(page + 1, 999)}.html>next</a>")
    with nginx(folder, "location = /slow { echo_sleep 5; echo; }") as port:
        cost = middle(measure(f"swim -q http://127.0.0.1:{port}/0.html") for _ in range(RUNS))
        print(f"  {cost.wall * 1000 / len(requests()):.2f} ms a hop")
        quick = middle(measure(f"swim -q http://127.0.0.1:{port}/999.html") for _ in range(RUNS))
        slow = measure(f"swim -q http://127.0.0.1:{port}/slow")
    print(f"  {slow.cpu * 1000:.0f} ms of CPU for one page that takes 5 s, "
          f"and {quick.cpu * 1000:.0f} ms for one that takes none")


def scale():
    """200,000 pages against 20,000"""
    costs = {}
    for pages in 20000, 200000:
        with nginx(site(pages)) as port:
            command = f"swim -q http://127.0.0.1:{port}/index.html && sync"
            costs[pages] = middle(measure(command) for _ in range(min(RUNS, 3)))
            if len(requests()) != pages:
                sys.exit(f"did not fetch {pages} pages")
        show(str(pages), costs[pages])
        show_stages()
    wall, cpu, memory, disk = costs[200000]
    show_ratios("for each page", (wall / 10, cpu / 10, memory, disk / 10), costs[20000])


def hosts():
    """200 hosts of 100 pages at --rate 5, one of them stalling"""
    rules = ('location = /robots.txt { return 404; } location / { default_type text/html;'
             'if ($host = 127.0.0.200) { echo_sleep 3600; } echo "<p>text"; }')
    with nginx(WORK, rules, hosts=200) as port:
        (WORK / "urls").write_text("".join(f"http://127.0.0.{host}:{port}/{page}\n"
                                           for host in range(1, 201) for page in range(100)))
        measure(f"timeout -s KILL 25 swim -q --rate 5 - <{WORK}/urls", allowed=(-9, 137))
        times = defaultdict(list)
        for request in requests():
            if request.host != "127.0.0.200":
                times[request.host].append(request.time)
    if sum(map(len, times.values())) != 199 * 100:
        sys.exit("did not fetch every page of the hosts that answer")
    took = max(map(max, times.values())) - min(map(min, times.values()))
    fastest = max(10 / (late - early) for at in times.values() for early, late in zip(at, at[10:]))
    print(f"  {took:.2f} s, {99 / 5 / took:.1%} of the ideal; "
          f"the most on one host, over any ten requests, {fastest:.2f} a second")


def queue():
    """10 million URLs of 1,000 hosts, in no order"""
    urls = WORK / "queue"
    with open(urls, "w") as file:
        program = ('BEGIN { for (n = 0; n < 10000000; n++) printf '
                   '"https://host%d.example/part%d/%d.html\\n", rand() * 1000, rand() * 99, n }')
        subprocess.run(["awk", program], stdout=file, check=True)
    for name, source in ("mixed", "cat"), ("sorted", "LC_ALL=C sort"):
        subprocess.run(f"{source} {urls} >{urls}.list", shell=True, check=True)
        cost = measure(f"exec swim-seed <{urls}.list")
        show(name, cost)
        print(f"  {1e7 / cost.wall:.0f} URLs a second")
    for command in "swim-next -n 1", "swim-status":
        wall = median(measure(command, fresh=False).wall for _ in range(RUNS))
        print(f"  {command}: {wall * 1000:.0f} ms")
    urls.unlink()
    urls.with_suffix(".list").unlink()


def extract():
    """swim-extract alone, on the pages of three manuals ten times over"""
    for package, folder in MANUALS.items():
        with nginx(f"/usr/share/doc/{folder}") as port:
            measure(f"swim -q http://127.0.0.1:{port}/index.html && "
                    "for _ in 0 1 2 3 4 5 6 7 8 9; do swim-cat --status 200; done >pages")
        wall = median(measure("swim-extract <pages", fresh=False).wall for _ in range(RUNS))
        print(f"  {package}: {(OUT / 'pages').stat().st_size / 1e6 / wall:.0f} MB/s")


def mark():
    """swim-mark alone, on 20,000 pages with their links and without their bodies"""
    with nginx(site(20000)) as port:
        measure(f"swim-seed http://127.0.0.1:{port}/index.html 2>/dev/null && cp swim.db seeded && "
                "swim-next -f | swim-fetch | swim-extract | swim-spool bodies.warc.gz | "
                "tee found | swim-mark")
    wall = median(measure("rm swim.db && cp seeded swim.db && swim-mark <found", fresh=False).wall
                  for _ in range(RUNS))
    print(f"  {20000 / wall:.0f} pages a second, "
          f"{(OUT / 'swim.db').stat().st_size / 20000:.0f} bytes for each")


ALL = {each.__name__: each for each in
       (stored, bodiless, manuals, latency, chain, scale, hosts, queue, extract, mark, render,
        *reading.BENCHMARKS, *web.BENCHMARKS, *growth.BENCHMARKS, *passes.benchmarks(site),
        link_check.check, link_check.check_markdown, link_check.check_growth(site),
        *history.BENCHMARKS, keys, *scraping.BENCHMARKS, exports(site))}
if unknown := set(sys.argv[1:]) - set(ALL):
    sys.exit(f"no benchmark {', '.join(unknown)}; there are: {', '.join(ALL)}")
sys.stdout.reconfigure(line_buffering=True)
for name in sys.argv[1:] or ALL:
    print(f"{name}: {ALL[name].__doc__}")
    ALL[name]()
