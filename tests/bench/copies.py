"""The benchmarks of mirrors and archives."""
from rig import OUT, RUNS, measure, middle, nginx, show, show_ratios

MIRROR = "swim-export pages --format mirror --folder copy"
JOBS = {
    "mirror": MIRROR,
    "mirror again": MIRROR,
    "WARC": "swim-export pages --format warc >site.warc.gz",
    "read the WARC": "swim-cat --warc site.warc.gz",
}


def exports(site):
    """`site` gives the folder of a site with that many pages."""
    def export():
        """mirrors and WARC files of 20,000 and of 200,000 pages"""
        costs = {}
        for pages in (20000, 200000):
            with nginx(site(pages)) as port:
                measure(f"swim -q --page-requisites http://127.0.0.1:{port}/index.html")
            print(f"  {pages} pages")
            for name, command in JOBS.items():
                runs = []
                for _ in range(RUNS if pages == 20000 else 1):
                    if name == "mirror":
                        measure("rm -rf copy && sync", fresh=False)
                    runs.append(measure(command, fresh=False))
                costs[name, pages] = middle(runs)
                show(name, costs[name, pages])
            assert sum(1 for _ in (OUT / "copy").rglob("*.html")) > pages
        print("  ten times the pages cost this many times as much")
        for name in JOBS:
            show_ratios(name, costs[name, 200000], costs[name, 20000])
    return export
