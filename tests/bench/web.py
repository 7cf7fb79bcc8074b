"""Benchmarks of fetching as it is on the real web: https, many hosts, real pages, large files."""
import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from rig import OUT, RUNS, WORK, against_wget2, measure, middle, nginx, requests, show, show_ratios

# wget2 1.99 crashes on large sites over HTTP/2.
WGET2 = "wget2 -q --no-ocsp --no-http2 --max-threads=4"
HEADINGS = "--first-field title=title --list-field headings=h1,h2,h3"
BUNDLE = "/etc/ssl/certs/ca-certificates.crt"


@contextmanager
def secure_nginx(root, hosts=1):
    """Serves over https, and sends FILE.gz for FILE. Gives the port.

    It offers one curve, so that a handshake costs the same whatever a client is set to prefer.
    """
    names = ",".join(f"IP:127.0.0.{n}" for n in range(1, hosts + 1))
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                   f"-subj /CN=bench -addext subjectAltName={names} -keyout key.pem -out cert.pem "
                   f"2>/dev/null && cat {BUNDLE} cert.pem >bundle.pem",
                   shell=True, check=True, cwd=WORK)
    rules = (f"ssl_certificate {WORK}/cert.pem; ssl_certificate_key {WORK}/key.pem;"
             "ssl_protocols TLSv1.3; ssl_ecdh_curve secp384r1; gzip_static always;")
    with nginx(root, rules, hosts, "ssl http2") as port:
        yield port


def trusting(command):
    """Adds the server's certificate to the system's for one command, since --cacert is faster."""
    return ("env -u CURL_CA_BUNDLE -u SSL_CERT_FILE -u SSL_CERT_DIR unshare -rm "
            f"sh -c 'mount --bind {WORK}/bundle.pem {BUNDLE} && {command}'")


def compare(ours, theirs):
    against_wget2(trusting(ours), trusting(theirs),
                  lambda log: {(each.host, each.path) for each in log if each.status == "200"})


def https_hosts():
    """One page from each of 250 https hosts, with the system's trust store"""
    folder = WORK / "one-page"
    folder.mkdir(exist_ok=True)
    (folder / "index.html.gz").write_bytes(gzip.compress(b"<p>text" * 1000))
    with secure_nginx(folder, 250) as port:
        urls = WORK / "urls"
        urls.write_text("".join(f"https://127.0.0.{n}:{port}/index.html\n" for n in range(1, 251)))
        compare(f"swim -q - <{urls}", f"{WGET2} -r -i {urls}")


def packed_manuals():
    """The pages of two installed manuals in gzip, under one index."""
    folder = WORK / "packed"
    if not folder.exists():
        partial = WORK / "packing"
        for name, source in ("python", "python3/html"), ("postgresql", "postgresql-doc-15/html"):
            root = Path("/usr/share/doc", source)
            for page in root.rglob("*.html"):
                packed = partial / name / f"{page.relative_to(root)}.gz"
                packed.parent.mkdir(parents=True, exist_ok=True)
                packed.write_bytes(gzip.compress(page.read_bytes(), 5))
        (partial / "index.html.gz").write_bytes(gzip.compress(
            b"<a href=python/index.html>1</a><a href=postgresql/index.html>2</a>"))
        partial.rename(folder)
    return folder


def real_site():
    return Path(os.environ.get("REAL_PAGES") or packed_manuals())


def race_on_real_pages(options, command="swim -q {options} {url}"):
    with secure_nginx(real_site()) as port:
        url = f"https://127.0.0.1:{port}/index.html"
        compare(command.format(options=options, url=url) + " && sync",
                f"{WGET2} -r -l 0 {url}; sync")


def real_pages():
    """Real pages in gzip over https, stored and synced: those in REAL_PAGES, or two manuals"""
    race_on_real_pages("")


def wire():
    """The same with --bodies wire"""
    race_on_real_pages("--bodies wire")


def selecting():
    """The same with CSS selectors for a title and the headings"""
    race_on_real_pages(f"--links {HEADINGS}")


def filtered():
    """The same with --filter swim-extract"""
    race_on_real_pages("--filter swim-extract")


def by_hand():
    """The same as a pipeline by hand"""
    race_on_real_pages("", "swim-seed {url} 2>/dev/null && swim-next -f | swim-fetch | "
                       "swim-extract | swim-mark && swim-status --verdict -q")


def cores():
    """How many cores the exports and offline extraction keep busy, on the real pages"""
    with secure_nginx(real_site()) as port:
        measure(f"swim -q --cacert {WORK}/cert.pem https://127.0.0.1:{port}/index.html")
    for command in ("swim-export pages --main", "swim-export pages --format warc",
                    "swim-export pages --format wacz",
                    "rm -rf md; swim-export pages --main --format markdown --folder md",
                    f"swim-cat | swim-extract {HEADINGS}"):
        cost = middle(measure(f"{command} 2>/dev/null", fresh=False) for _ in range(RUNS))
        print(f"  {cost.cpu / cost.wall:.2f} cores for {cost.wall:.2f} s, "
              f"in {cost.memory:.0f} MB: {command}")


def packing():
    """How small the real pages are stored: 600 at 30 a second, and all at full speed"""
    with secure_nginx(real_site()) as port:
        for options in "--rate 30 --max-pages 600", "--rate 0":
            measure(trusting(f"swim -q {options} https://127.0.0.1:{port}/index.html"))
            with closing(sqlite3.connect(OUT / "swim.db")) as db:
                size, stored = db.execute(
                    "SELECT sum(size), sum(length(body)) FROM pages").fetchone()
            print(f"  {options}: {size / 1e6:.1f} MB of pages in {stored / 1e6:.1f} MB, "
                  f"a ratio of {size / stored:.2f}")


def many_hosts():
    """15,000 hosts of one page against 1,500"""
    costs = {}
    rules = 'location = /robots.txt { return 404; } location / { return 200 "text"; }'
    # Names under localhost need no lookup, and each is a host of its own.
    with nginx(WORK, rules) as port:
        for hosts in 1500, 15000:
            urls = WORK / "urls"
            urls.write_text("".join(f"http://h{n}.localhost:{port}/\n" for n in range(hosts)))
            costs[hosts] = middle(measure(f"swim -q - <{urls}") for _ in range(min(RUNS, 3)))
            if len(requests()) != hosts:
                sys.exit(f"did not fetch a page from each of {hosts} hosts")
            show(str(hosts), costs[hosts])
    show_ratios("ten times", costs[15000], costs[1500])


def large_file():
    """One file of 2 GB, against curl"""
    folder = WORK / "large"
    folder.mkdir(exist_ok=True)
    block = os.urandom(1_000_000)
    try:
        with open(folder / "file.bin", "wb") as file:
            file.writelines(block for _ in range(2000))
        with nginx(folder) as port:
            url = f"http://127.0.0.1:{port}/file.bin"
            commands = {"swim": f"swim -q --large-files big {url}",
                        "curl": f"curl -sf -o file.bin {url}",
                        "curl, synced": f"curl -sf -o file.bin {url} && sync file.bin"}
            costs = {name: middle(measure(command) for _ in range(min(RUNS, 3)))
                     for name, command in commands.items()}
        costs["the hash"] = measure("openssl dgst -sha256 file.bin", fresh=False)
    finally:
        shutil.rmtree(folder)
        shutil.rmtree(OUT, ignore_errors=True)
    for name, cost in costs.items():
        show(name, cost)
    unhashed = costs["swim"].wall - costs["the hash"].wall
    print(f"  without the hash, {costs['curl'].wall / unhashed:.2f} of curl's speed")


BENCHMARKS = (https_hosts, real_pages, wire, selecting, filtered, by_hand, cores, packing,
              many_hosts, large_file)
