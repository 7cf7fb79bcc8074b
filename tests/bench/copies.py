"""The benchmarks of mirrors, folders of Markdown and archives."""
from rig import OUT, RUNS, measure, middle, nginx, show, show_ratios

MIRROR = "swim-export pages --format mirror --folder copy"
MARKDOWN = "swim-export pages --format markdown --folder md"
JOBS = {
    "mirror": MIRROR,
    "mirror again": MIRROR,
    "Markdown": MARKDOWN,
    "Markdown again": MARKDOWN,
    "--unique": "swim-export pages --unique --text",
    "WARC": "swim-export pages --format warc >site.warc.gz",
    "read the WARC": "swim-cat --warc site.warc.gz",
}


def exports(site):
    """`site` gives the folder of a site with that many pages."""
    def export():
        """mirrors, Markdown and WARC files of 20,000 and of 200,000 pages"""
        costs = {}
        for pages in (20000, 200000):
            with nginx(site(pages)) as port:
                measure(f"swim -q --page-requisites http://127.0.0.1:{port}/index.html")
            print(f"  {pages} pages")
            for name, command in JOBS.items():
                runs = []
                for _ in range(RUNS if pages == 20000 else 1):
                    if name in ("mirror", "Markdown"):
                        measure(f"rm -rf {command.split()[-1]} && sync", fresh=False)
                    runs.append(measure(command, fresh=False))
                costs[name, pages] = middle(runs)
                show(name, costs[name, pages])
            assert sum(1 for _ in (OUT / "copy").rglob("*.html")) > pages
            assert sum(1 for _ in (OUT / "md").rglob("*.md")) >= pages
        print("  ten times the pages cost this many times as much")
        for name in JOBS:
            show_ratios(name, costs[name, 200000], costs[name, 20000])
    return export
