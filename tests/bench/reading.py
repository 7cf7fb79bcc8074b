"""Benchmarks of the programs that read a crawl. The crawls are made from records, not fetched."""
import subprocess
from pathlib import Path

from rig import OUT, RUNS, WORK, measure, middle, show, show_ratios

SITE = "http://site.test"


def page(path, body="-", status=200, headers="-"):
    return f"page\t-\t{SITE}{path}\t-\t-\telapsed=0.1\t{status}\ttext/html\t{headers}\t{body}\t.\n"


def store(records):
    source = WORK / "records"
    with open(source, "w") as file:
        file.writelines(records)
    measure(f"swim-seed {SITE}/ 2>/dev/null && swim-extract <{source} | swim-mark")
    source.unlink()


def at_two_sizes(command, records, small):
    """Leaves the larger crawl in place."""
    costs = []
    for size in small, 10 * small:
        store(records(size))
        costs.append(middle([measure(command, fresh=False) for _ in range(RUNS)]))
        show(str(size), costs[-1])
    show_ratios("ten times", costs[1], costs[0])


def broken():
    """swim-ls --broken, with 600 and 6,000 redirects to dead pages"""
    def records(count):
        yield page("/", "".join(f"<a href=/old{n}>old</a>" for n in range(count)))
        for n in range(count):
            yield page(f"/old{n}", status=301, headers=f"Location: /dead{n}")
            yield page(f"/dead{n}", status=404)
    at_two_sizes("exec swim-ls --broken >found", records, 600)
    links = (OUT / "found").read_text().count(f"\t{SITE}/\t")
    print(f"  {links} broken links on the home page")


def report():
    """swim-report, on 20,000 and 200,000 pages that each have a broken link and ten anchors"""
    def records(count):
        yield page("/", "<a href=/0>start</a>")
        for n in range(count):
            links = "".join(f"<h2 id=s{i}>Part {i}</h2><p>{f'Some text of page {n}. ' * 20}"
                            f"<a href=/{(10 * n + i + 1) % count}#s{(n + i) % 11}>more</a>"
                            for i in range(10))
            yield page(f"/{n}", f"<title>Page {n // 2}</title>{links}<a href=/dead>Terms</a>")
        yield page("/dead", status=404)
    at_two_sizes("exec swim-report >report.html", records, 20000)
    print(f"  {(OUT / 'report.html').stat().st_size / 1e3:.0f} kB of HTML")


def many_broken():
    """swim-ls --broken and swim-report, on 1.1 million pages with two broken links each"""
    def records(count):
        yield page("/", "<a href=/0>start</a>")
        for n in range(count):
            links = "".join(f"<a href=/{(2 * n + i) % count}>next</a>"
                            f"<a href=/gone/{n}/{i}>part {i}</a>" for i in (1, 2))
            yield page(f"/{n}", f"<title>Page {n}</title>{links}")
            yield from (page(f"/gone/{n}/{i}", status=404) for i in (1, 2))
    store(records(1100000))
    show("swim-ls", measure("exec swim-ls --broken >found", fresh=False))
    show("swim-report", measure("exec swim-report >report.html", fresh=False))
    measure('[ "$(cut -f3 found | grep -c http)" -eq 2200000 ]', fresh=False)


def main_text():
    """swim-text --main on Debian's manuals, against the content that a selector gives"""
    script = Path(__file__).resolve().parents[2] / "lib/text/main/manuals.py"
    subprocess.run([script, "swim-text"], check=True)


def odd_pages():
    """swim-text --main --comments --markdown, on pages that repeat one thing very often"""
    prose = "A sentence that is long enough to be taken for prose, with a comma or two. " * 2
    parts = {"paragraphs": f"<p>{prose}",
             "nested": "<div class=content><p>Text",
             "lists": "<ul><li>a",
             "comments": f"<div class=comment><p>{prose}</div>",
             "emphasis": "<b>a:</b><i>b</i>",
             "code": "<div class=code><div class=line>a</div></div>",
             "formulas": "\\( $$ <br>",
             "notes": "<div class=note><table><tr><td>a",
             "tabs": "<div role=tablist><b role=tab>a</b></div><p role=tabpanel hidden>b</p>",
             "nested tabs": "<div class=tabs><label>a</label><div role=tabpanel aria-expanded>",
             "diffs": "<pre><del>a</del><ins>b</ins>",
             "icons": "<table><td><i class=check></i><td><pre>b</pre></table>",
             "notices": "<div class=cookie-consent>We use cookies.",
             "articles": "<article><h1>a</h1><nav>b</nav>"}
    measure("true")  # makes the folder
    for name, part in parts.items():
        costs = []
        for count in 20000, 200000:
            (WORK / "page.html").write_text(part * count)
            command = f"exec swim-text --html --main --comments --markdown <{WORK}/page.html"
            costs.append(middle([measure(command, fresh=False) for _ in range(RUNS)]))
        print(f"  {name:<14}{costs[0].cpu:7.2f} s CPU for 20,000{costs[1].cpu:7.2f} s for 200,000")
    (WORK / "page.html").unlink()


def markdown_folder():
    """A folder of Markdown with --main and --unique, from 20,000 and 200,000 pages"""
    def records(count):
        for n in range(count):
            links = "".join(f"<li><a href=/{to // 1000}/{to}>Page {to}</a>"
                            for to in ((10 * n + i + 1) % count for i in range(10)))
            yield page(f"/{n // 1000}/{n}", f"<title>Page {n}</title><main><h1>Page {n}</h1>"
                       f"<p>{f'Some text of page {n}. ' * 40}<ul>{links}</ul></main>")
    command = "exec swim-export pages --main --unique --format markdown --folder docs 2>/dev/null"
    costs = []
    for size in 20000, 200000:
        store(records(size))
        costs.append(measure(command, fresh=False))
        show(f"{sum(1 for _ in OUT.rglob('*.md'))} files", costs[-1])
        show("again", measure(command, fresh=False))
    show_ratios("ten times", costs[1], costs[0])


def archives():
    """A WACZ and a sitemap, from 20,000 and 200,000 pages"""
    def records(count):
        for n in range(count):
            yield page(f"/{n or ''}",
                       f"<title>Page {n}</title><p>{f'Some text of page {n}. ' * 200}")
    jobs = {"WACZ": "swim-export pages --format wacz >site.wacz",
            "read the WACZ": "swim-cat --warc site.wacz",
            "sitemap": "swim-export pages --format sitemap --folder maps"}
    for size in 20000, 200000:
        store(records(size))
        print(f"  {size} pages")
        for name, command in jobs.items():
            show(name, middle([measure(f"exec {command}", fresh=False) for _ in range(RUNS)]))


BENCHMARKS = archives, broken, report, many_broken, main_text, odd_pages, markdown_folder
