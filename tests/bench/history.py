"""Benchmarks of a run's past."""
import os
import random
import sys

from growth import small_site
from rig import OUT, RUNS, measure, middle, nginx, show, show_ratios

RULES = "--visit a --item row=.row --field sku=b --field price=i"


def publish(folder, name, text, night):
    (folder / name).write_text(text)
    os.utime(folder / name, (night * 86400, night * 86400))


def site_of(pages):
    return small_site({"index.html": "".join(f"<a href={n}.html>x</a>" for n in range(pages))})


def row(sku, price):
    return f"<p class=row><b>{sku}</b><i>{price}</i>"


def year_of(changes):
    """The cost of each of 365 passes over 1,000 products, of which `changes` get a new price."""
    rng = random.Random(1)
    folder = site_of(1000)
    costs = []
    with nginx(folder) as port:
        command = (f"swim --again -q {RULES} http://127.0.0.1:{port}/index.html && "
                   "swim-drop -q --old-versions --keep-items")
        for night in range(365):
            for n in rng.sample(range(1000), changes) if night else range(1000):
                text = f"{row(n, night)}<p>{rng.randbytes(999).hex()}"
                publish(folder, f"{n}.html", text, night)
            costs.append(measure(command, fresh=not night))
            if not night:
                first_size = (OUT / "swim.db").stat().st_size
    growth = (OUT / "swim.db").stat().st_size - first_size
    print(f"  {changes} changes a night: the file grows by {growth / 364:.0f} bytes a pass")
    return costs


def year():
    """365 passes over 1,000 items, with swim-drop --keep-items"""
    year_of(0)
    costs = year_of(10)
    show_ratios("last 20 / first 20", middle(costs[-20:]), middle(costs[1:21]))
    past, present = (middle(measure(f"for _ in $(seq 20); do swim-export items {at}; done >items",
                                    fresh=False) for _ in range(RUNS)) for at in ("--at 1", ""))
    show_ratios("pass 1 / the present", past, present)
    show("--history", measure("exec swim-export items --key sku --history >items", fresh=False))


def changes():
    """--history of 100,000 and a million changes"""
    for pages in 100, 1000:
        folder = site_of(pages)
        with nginx(folder) as port:
            for night in range(10):
                for page in range(pages):
                    rows = "".join(row(f"{page}-{n}", night) for n in range(100))
                    publish(folder, f"{page}.html", rows, night)
                measure(f"swim --again -q {RULES} http://127.0.0.1:{port}/index.html",
                        fresh=not night)
        cost = measure("exec swim-export items --key sku --history --format csv >items",
                       fresh=False)
        if len((OUT / "items").read_bytes().splitlines()) != pages * 1000 + 1:
            sys.exit("not one row for each change")
        show(f"{pages * 1000} changes", cost)


BENCHMARKS = year, changes
