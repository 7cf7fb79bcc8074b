"""Benchmarks of the database at ten times the size, where the cost should be ten times too."""
import shutil
import sys
from pathlib import Path

from rig import RUNS, WORK, measure, middle, nginx, requests, show, show_ratios


def compare(sizes, cost_at):
    costs = [middle(cost_at(size) for _ in range(min(RUNS, 3))) for size in sizes]
    for size, cost in zip(sizes, costs):
        show(str(size), cost)
    show_ratios("ten times", costs[1], costs[0])


def small_site(pages):
    """A folder with these pages, by name."""
    folder = WORK / "small"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, text in pages.items():
        (folder / name).write_text(text)
    return folder


def budget():
    """--max-pages 2, with 200 and 2,000 URLs that robots.txt refuses"""
    def cost_at(size):
        links = "".join(f"<a href=no{n}>x</a>" for n in range(size)) + "<a href=yes.html>x</a>"
        folder = small_site({"index.html": links, "yes.html": "text",
                             "robots.txt": "User-agent: *\nDisallow: /no\n"})
        with nginx(folder) as port:
            cost = measure(f"swim -q --max-pages 2 http://127.0.0.1:{port}/index.html")
            if len(requests()) != 2:
                sys.exit("did not fetch the two pages")
        return cost
    compare((200, 2000), cost_at)


def reseeding():
    """Seeding each page of a crawled chain of 200 and 2,000, from a list and from a sitemap"""
    def cost_at(size, command):
        folder = small_site({f"{n}.html": f"<a href={min(n + 1, size - 1)}.html>next</a>"
                             for n in range(size)})
        with nginx(folder) as port:
            site = f"http://127.0.0.1:{port}"
            (folder / "list.xml").write_text("<urlset>" + "".join(
                f"<url><loc>{site}/{n}.html</loc></url>" for n in range(size)) + "</urlset>")
            measure(f"swim -q {site}/0.html && swim-ls >urls")
            return measure(command.format(site=site), fresh=False)
    compare((200, 2000), lambda size: cost_at(size, "swim-seed <urls 2>/dev/null"))
    compare((200, 2000), lambda size: cost_at(size, "swim -q {site}/list.xml"))


def migration():
    """Moving a format 1 file of a million URLs up"""
    frozen = Path(__file__).resolve().parent.parent / "released/format-1/swim.db.gz"
    columns = "run, site, key, url, state, depth, seed, hops, follow, checking, priority, created"
    measure(f"zcat {frozen} >swim.db && sqlite3 swim.db \"INSERT INTO request ({columns}, updated) "
            "SELECT 1, 1, '/n' || value, 'http://frozen.test/n' || value, 'done', 1, 0, 0, 1, 0, "
            "0, 0, 0 FROM generate_series(1, 1000000)\" && sync")
    show("swim-status", measure("swim-status", fresh=False))
    measure('[ "$(sqlite3 swim.db "PRAGMA user_version")" -gt 1 ]', fresh=False)


BENCHMARKS = budget, reseeding, migration
