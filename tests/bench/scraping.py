"""The benchmarks of scraping: selectors beside Scrapy, --auto, swim-learn and --try."""
import gzip
import json
import os
import re
import subprocess
import zlib
from collections import defaultdict
from pathlib import Path
from statistics import median

from rig import OUT, RUNS, WORK, measure, middle, nginx, requests, show, show_ratios
from web import HEADINGS, real_site, secure_nginx

SPIDER = """
import scrapy, scrapy.linkextractors
class Headings(scrapy.Spider):
    name, start_urls = "headings", [{url!r}]
    custom_settings = dict(TELNETCONSOLE_ENABLED=False)
    links = scrapy.linkextractors.LinkExtractor(allow_domains=[{url!r}.split("/")[2]])
    def parse(self, page):
        yield dict(title=page.css("title::text").get(),
                   headings=page.css("h1,h2,h3").xpath("normalize-space()").getall())
        yield from page.follow_all(self.links.extract_links(page))
"""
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


def record(body):
    body = re.sub(rb"[\0-\x1f\\]", lambda byte: b"\\x%02X" % byte[0][0], body)
    return b"page\t-\thttp://h/\t-\t-\t-\t200\ttext/html\t-\t%s\t.\n" % body


def cpu_of(command):
    return median(measure(command).cpu for _ in range(RUNS))


def selectors():
    """CPU time of rules on a list of 20,000 and of 200,000 items"""
    for items in 20000, 200000:
        (WORK / f"list-{items}").write_bytes(record(listing(items).encode()))
    for rule in RULES:
        costs = []
        for items in 20000, 200000:
            command = f"swim-extract {rule} <{WORK}/list-{items} >found"
            costs.append(cpu_of(command))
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


def scrape():
    """A crawl of the real pages for their titles and headings, against Scrapy"""
    with secure_nginx(real_site()) as port:
        url = f"https://127.0.0.1:{port}/index.html"
        (WORK / "spider.py").write_text(SPIDER.format(url=url))
        crawl = f"swim -q --cacert {WORK}/cert.pem {url}"
        commands = {"links only": crawl,
                    "swim": f"{crawl} --links {HEADINGS} && swim-export items >items.jsonl",
                    "Scrapy": f"scrapy runspider -L ERROR {WORK}/spider.py -o items.jsonl"}
        costs, pages = defaultdict(list), {}
        for _ in range(min(RUNS, 3)):
            for name, command in commands.items():
                costs[name].append(measure(command))
                pages[name] = {each.path for each in requests() if each.status == "200"}
                if name != "links only" and (
                        (OUT / "items.jsonl").read_bytes().count(b"\n") < len(pages[name])):
                    raise SystemExit(f"{name} did not give an item for each page")
    if pages["swim"] != pages["Scrapy"]:
        raise SystemExit(f"not the same pages: {sorted(pages['swim'] ^ pages['Scrapy'])[:10]}")
    for name in commands:
        show(name, middle(costs[name]))
    show_ratios("Scrapy / swim", middle(costs["Scrapy"]), middle(costs["swim"]))


def parsing():
    """CPU time of swim-extract alone on the real pages, with rules of each kind"""
    pages = sorted(real_site().rglob("*.html.gz"))[:1500]
    (WORK / "real").write_bytes(b"".join(record(gzip.decompress(p.read_bytes())) for p in pages))
    for name, rules in [("links", ""), ("parsing alone", "--field none=@none"), ("CSS", HEADINGS),
                        ("XPath", "--field 'headings=//h1|//h2|//h3'"),
                        ("--auto product", "--auto product")]:
        cpu = cpu_of(f"swim-extract {rules} <{WORK}/real")
        print(f"  {name}: {len(pages) / cpu:.0f} pages a second")


def price_of(body):
    found = subprocess.run(["swim-extract", "--auto", "product"], input=record(body),
                           stdout=subprocess.PIPE, check=True).stdout
    item = re.search(rb"(?m)^item\t.*?\t({.*)", found)
    return item and json.loads(item[1])["price"]


def undeclared(body):
    body = re.sub(rb"(?is)<script[^>]*ld(\+|&#x2B;)json.*?</script>", b"", body)
    body = re.sub(rb"(?i)<meta[^>]*(itemprop|price|product|og:type)[^>]*>", b"", body)
    return re.sub(rb"""(?i)\sitem(prop|type|scope)(=("[^"]*"|'[^']*'|[^\s>]+))?""", b"", body)


def is_kept_aside(body):
    link = re.search(rb"""<link[^>]*rel=["']?canonical[^>]*>""", body)
    host = link and re.search(rb"""href=["']?https?://([^/"' >]+)""", link[0])
    return zlib.crc32(host[1] if host else b"h") % 5 < 2


def products():
    """--auto product on the product pages in TEXT_DATA: speed, and the price that is shown"""
    if not os.environ.get("TEXT_DATA"):
        return print("  skipped: set TEXT_DATA to a folder of labelled pages")
    folder = Path(os.environ["TEXT_DATA"])
    bodies = [gzip.decompress((folder / f"html/{page['id']}.html.gz").read_bytes())
              for page in map(json.loads, gzip.open(folder / "truth.jsonl.gz"))
              if page["type"] == "product"]
    (WORK / "products").write_bytes(b"".join(map(record, bodies)) * 5)
    cpu = cpu_of(f"swim-extract --auto product <{WORK}/products")
    print(f"  {5 * len(bodies) / cpu:.0f} pages a second")
    for aside in False, True:
        pairs = [(price, price_of(undeclared(body))) for body in bodies
                 if is_kept_aside(body) == aside and (price := price_of(body))
                 and re.search(rb'"price"\s*:|itemprop="price|price:amount', body)]
        right, given = sum(a == b for a, b in pairs), sum(bool(b) for _, b in pairs)
        print(f"  sites {'kept aside' if aside else 'worked with'}: {right} right of {given} given "
              f"on {len(pairs)} pages, F1 {2 * right / (len(pairs) + given):.2f}")


def shop(size, depth):
    """A page of that many bytes of cards, in runs of that depth."""
    card = ('<div class="card c{0}"><a href=/p/{0}><img src=/{0}.jpg></a><h2 class=name>Cup {0}.'
            '</h2><p class=price itemprop=price><del>$9{0}.00</del> <ins>${0}.50</ins></p></div>')
    cards = [card.format(n) for n in range(size // len(card.format(9999)))]
    runs = ("<div itemscope itemprop=part>" * depth + "".join(cards[n:n + 200]) + "</div>" * depth
            for n in range(0, len(cards), 200))
    return f"<title>Cups</title><h1>Cups</h1>{''.join(runs)}<a rel=next href=?page=2>Next</a>"


def learning():
    """CPU time of swim-learn and of --auto product on pages of 2 and 10 MB, flat and deep"""
    folder = WORK / "learning"
    folder.mkdir(exist_ok=True)
    for depth in 1, 400:
        for size in 2, 10:
            page = shop(size * 1000000, depth)
            (folder / "index.html").write_text(page)
            (folder / "record").write_bytes(record(page.encode()))
            learned = cpu_of(f"swim-learn --max-size 100M --local http://127.0.0.1/={folder} "
                             "http://127.0.0.1/ 'name=Cup 7777.' price=7777.5 2>said")
            if f" {page.count('<h2')} items" not in (OUT / "said").read_text():
                raise SystemExit("swim-learn did not find every row")
            auto = cpu_of(f"swim-extract --auto product <{folder}/record 2>said")
            print(f"  {size} MB, {depth} deep: swim-learn {learned:.2f} s, --auto {auto:.2f} s")


BENCHMARKS = selectors, trial, scrape, parsing, products, learning
