"""Benchmarks of crawling again."""
import os
import random
import sys
from collections import Counter

from growth import small_site
from rig import OUT, RUNS, measure, middle, nginx, requests, show, show_ratios, show_stages


def unchanged_at(folder, runs):
    first, again = [], []
    with nginx(folder) as port:
        command = f"swim --again -q http://127.0.0.1:{port}/index.html && sync"
        for _ in range(runs):
            first.append(measure(command))
            again.append(measure(command, fresh=False))
            statuses = Counter(each.status for each in requests())
            if statuses["200"] != statuses["304"]:
                sys.exit(f"not one 304 for each page: {statuses}")
    show("first crawl", middle(first))
    show("second pass", middle(again))
    show_ratios("second / first", middle(again), middle(first))
    show_stages()
    show("the verdict", measure("exec swim-status --verdict -q", fresh=False))


def thirty_nights():
    """30 passes over 5,000 pages, of which 500 are replaced each night, with swim-drop"""
    rng = random.Random(1)
    words = [f"{rng.getrandbits(24):x}" for _ in range(3000)]
    names = [f"0-{n}.html" for n in range(5000)]
    folder = small_site({})

    def write(name, text, night):
        (folder / name).write_text(text)
        os.utime(folder / name, (night * 86400, night * 86400))

    def publish(places, night):
        for n in places:
            (folder / names[n]).unlink(missing_ok=True)
            names[n] = f"{night}-{n}.html"
            write(names[n], f"<h1>{names[n]}</h1><p>{' '.join(rng.choices(words, k=500))}", night)
        for part in range(50):
            write(f"list{part}.html", "".join(f"<a href={n}>x</a>" for n in names[part::50]), night)
        write("index.html", "".join(f"<a href=list{n}.html>x</a>" for n in range(50)), 0)

    with nginx(folder) as port:
        command = (f"swim --again -q --links --item page --field name=h1 "
                   f"http://127.0.0.1:{port}/index.html && swim-drop -q --old-versions")
        costs = []
        for night in range(31):
            publish(rng.sample(range(5000), 500) if night else range(5000), night)
            costs.append(measure(command, fresh=not night))
    measure('[ "$(swim-export items | wc -l)" = 5000 ]', fresh=False)
    show("nights 1-5", middle(costs[1:6]))
    show("nights 26-30", middle(costs[26:]))
    show_ratios("late / early", middle(costs[26:]), middle(costs[1:6]))
    print(f"  {(OUT / 'swim.db').stat().st_size / 5051:.0f} bytes for each page")


def benchmarks(site):
    def unchanged():
        """A pass over 20,000 pages that answer 304, against their first crawl"""
        unchanged_at(site(20000), RUNS)

    def unchanged_large():
        """The same with 200,000 pages"""
        unchanged_at(site(200000), 1)

    return unchanged, unchanged_large, thirty_nights
