#!/usr/bin/env python3
"""Checks that a pass ends as a first crawl would: nights.py SEED NIGHTS WAY [OPTION...].

It serves a site that changes at random each night. Each night's pass is killed at some request and
resumed, and must then equal a first crawl into an empty database. WAY is `swim`, `stages` for the
loop by hand, or a command that crawls what is queued in $SWIM_DB.
"""
import hashlib
import os
import random
import signal
import sqlite3
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

seed, nights, way, *options = sys.argv[1:]
rng = random.Random(int(seed))
PAGES = int(os.environ.get("PAGES", 30))
STAGES = "until swim-status -q; do swim-next | swim-fetch | swim-extract \"$@\" | swim-mark; done"
QUERIES = [
    "SELECT url, data, state, status, depth, reason, handler, args FROM urls "
    "WHERE reason IS NOT 'unlinked'",
    "SELECT url, data, status, size FROM pages",
    "SELECT source, source_data, target, data, rel FROM links",
    "SELECT url, request_data, name, data FROM items",
]


def random_page():
    kind = rng.choices(["page", "redirect", "gone", "file"], [14, 2, 1, 1])[0]
    return {"kind": kind, "price": rng.randrange(99), "part": rng.randrange(PAGES),
            "links": rng.sample(range(PAGES), rng.randint(1, 4))}


class Site:
    def __init__(self):
        self.pages = [random_page() for _ in range(PAGES)]
        self.change()

    def change(self):
        for number in rng.sample(range(PAGES), PAGES // 5):
            self.pages[number] = random_page()
        for page in rng.sample(self.pages, PAGES // 5):
            page["links"][0] = rng.randrange(PAGES)
        self.pages[0].update(kind="page", links=rng.sample(range(1, PAGES), 4))
        self.forbidden, *self.mapped = rng.sample(range(1, PAGES), 4)

    def answer(self, path, data):
        """The status, headers and body."""
        if path == "/robots.txt":
            return 200, {}, f"User-agent: *\nDisallow: /p{self.forbidden}$\n"
        if path == "/sitemap.xml":
            urls = "".join(f"<url><loc>{origin}/p{n}</loc></url>" for n in self.mapped)
            return 200, {"Content-Type": "application/xml"}, f"<urlset>{urls}</urlset>"
        page = self.pages[int((data or path).strip("/pdn=") or 0)]
        if data or path.startswith("/d"):
            return 200, {"Content-Type": "text/html"}, f"<h2>{page['price']}</h2>"
        if page["kind"] == "redirect":
            return 302, {"Location": f"/p{page['links'][0]}"}, ""
        if page["kind"] == "gone":
            return 404, {}, "gone"
        if page["kind"] == "file":
            return 200, {"Content-Type": "application/zip"}, f"{page['price']} " * 2000
        links = "".join(f'<a class=next href="/p{n}">{n}</a>' for n in page["links"])
        return 200, {"Content-Type": "text/html"}, (
            f"{links}<div class=row><b>{page['price']}</b><i>{page['part']}</i>"
            f"<a class=more rel=nofollow href=/d{page['part']}>more</a></div>")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_GET(self):
        global requests
        data = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, headers, text = site.answer(self.path, data)
        tag = f'"{hashlib.md5(text.encode()).hexdigest()}"'
        if status == 200 and self.headers["If-None-Match"] == tag:
            status, text = 304, ""
        statuses.add(status)
        requests += 1
        if requests == kill_at:
            os.killpg(victim.pid, signal.SIGKILL)
        self.send_response_only(status)
        for name, value in {**headers, "ETag": tag, "Content-Length": len(text)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self):
        TCPServer.server_bind(self)  # HTTPServer would look up the address's name

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


def run_pass(killed_at):
    """Returns the exit status of the nightly command, which is killed at that request."""
    global victim, requests, kill_at
    again = ["--again", "--max-loss", "100", origin]
    command = ["swim", "-q", *again, *options]
    if way != "swim":
        script = f"swim-seed {' '.join(again)} && {STAGES if way == 'stages' else way}"
        command = ["sh", "-c", script, "sh", *options]
    requests, kill_at = 0, killed_at
    victim = subprocess.Popen(command, env={**os.environ, "SWIM_DB": "passes.db"},
                              stdin=subprocess.DEVNULL, start_new_session=True)
    status = victim.wait(60)
    kill_at = 0
    return status


def results(file):
    db = sqlite3.connect(file)
    found = [sorted(map(repr, db.execute(query))) for query in QUERIES]
    db.close()
    return found


site, statuses, requests, kill_at, victim = Site(), set(), 0, 0, None
server = Server(("127.0.0.1", 0), Handler)
origin = f"http://127.0.0.1:{server.server_address[1]}"
threading.Thread(target=server.serve_forever, daemon=True).start()
kills = 0
for night in range(int(nights)):
    status = run_pass(rng.randint(2, 8))
    if status == -signal.SIGKILL:
        kills += 1
        status = run_pass(0)
    assert status == 0, f"night {night}: exit status {status}"
    subprocess.run(["swim", "-q", "-d", f"first{night}.db", origin, *options], check=True)
    for got, wanted in zip(results("passes.db"), results(f"first{night}.db")):
        assert got == wanted, (f"night {night}: only in the pass: {set(got) - set(wanted)}\n"
                               f"only in a first crawl: {set(wanted) - set(got)}")
    if rng.random() < 0.3:
        subprocess.run(["swim-drop", "-d", "passes.db", "--old-versions"], check=True)
    site.change()
assert kills, "no pass was killed"
assert 304 in statuses or {"--render", "none"} & set(options), "no page was unchanged"
