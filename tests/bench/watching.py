"""The benchmark of comparing items by their keys."""
import os
import shutil

from rig import OUT, RUNS, WORK, measure, middle, nginx, show, show_ratios

PER_PAGE = 100
RULES = "--links --item offer=li --field sku=b --field price=i --field name=span"
JOBS = {"diff": "swim-diff --key sku >changes", "export": "swim-export items --key sku"}


def write_shop(folder, items, night):
    """Each night every item moves one place, and one price in a hundred changes."""
    pages = items // PER_PAGE
    (folder / "index.html").write_text("".join(f"<a href={n}.html>{n}</a>" for n in range(pages)))
    for page in range(pages):
        numbers = ((page * PER_PAGE + n + night) % items for n in range(PER_PAGE))
        (folder / f"{page}.html").write_text("".join(
            f"<li><b>{n * 2654435761 % 2**32:08x}</b><i>{n % 997 + night * (n % 100 == 0)}</i>"
            f"<span>The name of product number {n}</span>" for n in numbers))


def keys():
    """swim-diff --key and swim-export --key on 100,000 and on a million items"""
    most = int(os.environ.get("ITEMS") or 1000000)
    folder, costs = WORK / "shop", {}
    for items in (most // 10, most):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        with nginx(folder) as port:
            for night in 0, 1:
                write_shop(folder, items, night)
                measure(f"swim -q --again --refetch {RULES} http://127.0.0.1:{port}/index.html",
                        fresh=not night)
        print(f"  {items} items")
        for name, command in JOBS.items():
            costs[name, items] = middle([measure(command, fresh=False, allowed=(0, 1))
                                         for _ in range(min(RUNS, 3))])
            show(name, costs[name, items])
        assert len((OUT / "changes").read_text().splitlines()) == items // 100
    print("  ten times the items cost this many times as much")
    for name in JOBS:
        show_ratios(name, costs[name, most], costs[name, most // 10])
