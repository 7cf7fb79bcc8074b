"""The benchmarks of rules: how their time grows with a page, and how soon --try answers."""
from statistics import median

from rig import OUT, RUNS, WORK, measure, nginx

RULES = [
    "--item i=li --field t=//title",
    "--item i=li --first-field t=//li/p/a",
    "--item i=li --field 't=concat(., count(//a))'",
    "--item i=li --field t=ancestor::html//title",
    "--visit '//li//a'",
    "--visit '//a | //p'",
    "--visit '//a/../../p/a'",
    "--visit 'li:nth-child(odd) a'",
    "--visit '.first ~ li a'",
    "--visit 'li:has(~ .last) a'",
    "--item i=ul --list-field 't=> li a'",
]


def listing(items):
    rows = "".join(f"<li><p><a href=/{n}>Item {n}</a></p>" for n in range(items))
    return f"<title>List</title><ul><li class=first>{rows}<li class=last></ul>"


def selectors():
    """CPU time of rules on a list of 20,000 and of 200,000 items"""
    for items in 20000, 200000:
        record = f"page\t-\thttp://h/\t-\t-\t-\t200\ttext/html\t-\t{listing(items)}\t.\n"
        (WORK / f"list-{items}").write_text(record)
    for rule in RULES:
        costs = []
        for items in 20000, 200000:
            command = f"swim-extract {rule} <{WORK}/list-{items} >found"
            costs.append(median(measure(command).cpu for _ in range(RUNS)))
            if "unprocessed=" in (OUT / "found").read_text():
                raise SystemExit(f"{rule} left the page of {items} items unprocessed")
        print(f"  {costs[0]:.3f} and {costs[1]:.3f} s, {costs[1] / costs[0]:.1f} times: {rule}")


def trial():
    """swim --try on a list of 1,000 items"""
    folder = WORK / "trial"
    folder.mkdir(exist_ok=True)
    (folder / "index.html").write_text(listing(1000))
    with nginx(folder) as port:
        command = f"swim --try --item i=li --field t=a http://127.0.0.1:{port}/ >found 2>&1"
        print(f"  {median(measure(command).wall for _ in range(RUNS)) * 1000:.0f} ms")
