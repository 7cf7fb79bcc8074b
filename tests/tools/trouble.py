#!/usr/bin/env python3
"""Checks a nightly job over nights of trouble: trouble.py SEED NIGHTS WAY.

Several shops change at random, while the job's line gains and loses a seed and an option. A night
may be killed, or one shop may be down, refuse or show a block page from any request on. The clock
moves a day each night. WAY is `swim`, `script` for what --dry-run prints, or a command that crawls
what is queued, with the rules as its arguments.
With `swim`, each pass is also read again at the end.
"""
import hashlib
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer

seed, nights, way = sys.argv[1:]
rng = random.Random(int(seed))
RULES = "--visit a.next --item row=.row --field name=b --detail a.more --field price=.price".split()
READERS = ["swim-export items --key name", "swim-export items --key name --format csv",
           "swim-export pages --markdown --fields url,status,size,error,location,text --format tsv",
           "swim-export links", "swim-cat", "swim-diff --key name",
           "swim-diff --unified --failures"]
TIMES = r"(?m)\d+-\d+-\d+T[\d:]+Z|^page\t\S+|depth=\S+"  # and the ID and META of a record
PER_PAGE = 3
TROUBLES = ["none", "none", "kill", "down", "refuse", "block", "block", "login"]


class Shop:
    def __init__(self, number):
        self.server = Server((f"127.0.0.{number}", 0), Handler)
        self.server.shop = self
        self.origin = "http://%s:%d" % self.server.server_address
        self.prices = {f"s{number}p{n}": 10 for n in range(3 * PER_PAGE)}
        self.trouble, self.after, self.spoiled = "none", 0, set()
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def change(self, night):
        names = list(self.prices)
        self.prices[rng.choice(names)] = rng.randrange(99)
        if rng.random() < 0.5:
            del self.prices[rng.choice(names)]
            self.prices[f"{names[0][:2]}n{night}"] = 5

    def rows(self, pages):
        return dict(list(self.prices.items())[:pages * PER_PAGE])

    def healthy_answer(self, path):
        if path[1:] in self.prices:
            return 200, f"<title>{path}</title><p class=price>{self.prices[path[1:]]}"
        if path != "/" and not path.startswith("/page/"):
            return 404, "none"
        page = int(path[6:] or 1)
        names = list(self.prices)[(page - 1) * PER_PAGE:page * PER_PAGE]
        rows = "".join(f"<p class=row><b>{name}</b><a class=more href=/{name}></a>"
                       for name in names)
        more = f"<p><a class=next href=/page/{page + 1}></a>" if page < 3 else ""
        return 200, f"<title>Page {page}</title>{rows}{more}"

    def answer(self, path):
        self.after -= path != "/robots.txt"
        if self.trouble == "kill" and self.after == 0:
            os.killpg(crawler.pid, signal.SIGKILL)
        if self.trouble in ("none", "kill") or self.after > 0 or path == "/robots.txt":
            return self.healthy_answer(path)
        self.spoiled.add(path)
        denial = f"<title>Access denied</title>Your id is {'7' * rng.randint(1, 9)}"
        return {"down": (503, "down"), "refuse": (403, "no"), "block": (200, denial),
                "login": (200, "<title>Log in</title>") if path == "/login" else (302, "")
                }[self.trouble]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_GET(self):
        with lock:
            status, text = self.server.shop.answer(self.path)
        tag = f'"{hashlib.md5(text.encode()).hexdigest()}"'
        if status == 200 and self.headers["If-None-Match"] == tag:
            status, text = 304, ""
        self.send_response_only(status)
        for name, value in ("ETag", tag), ("Content-Type", "text/html"), ("Location", "/login"):
            self.send_header(name, value)
        self.send_header("Content-Length", len(text))
        self.end_headers()
        self.wfile.write(text.encode())


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self):
        TCPServer.server_bind(self)  # HTTPServer would look up the address's name

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


def run(night, *command):
    global crawler
    crawler = subprocess.Popen(
        ["faketime", "-f", f"+{night}d", *command], text=True, start_new_session=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        env={**os.environ, "SWIM_DB": "job/swim.db", "SWIM_WAIT_SCALE": "0.002",
             "FAKETIME_DONT_FAKE_MONOTONIC": "1"})
    out, errors = crawler.communicate(timeout=100)
    # A faketime that is killed leaves these, and the next one with its process id would fail.
    for name in "sem.faketime_sem", "faketime_shm":
        Path(f"/dev/shm/{name}_{crawler.pid}").unlink(missing_ok=True)
    return crawler.returncode, out, errors


def crawl(night, line):
    if way == "swim":
        return run(night, "swim", "-q", "--again", *line, *RULES)
    if way == "script":
        script = run(night, "swim", "--dry-run", "-q", "--again", *line, *RULES)[1]
        return run(night, "sh", "-c", script)
    script = f'swim-seed --again {" ".join(line)} "$@" || exit; {way}; swim-status --verdict -q'
    return run(night, "sh", "-c", script, "sh", *RULES)


def exported(night, *options):
    out = run(night, "swim-export", "items", *options)[1]
    return {row["name"]: row["price"] for row in map(json.loads, out.splitlines())}


def check_good_night(rows, truth, errors):
    for shop in shops:
        mine = {name for name in {*rows, *truth} if name[:2] == next(iter(shop.prices))[:2]}
        wrong = {name for name in mine if rows.get(name) != truth.get(name)}
        assert not wrong or f"on {shop.origin} since" in errors, f"silently wrong: {wrong}"
        assert not wrong or shop.trouble != "none", f"a healthy shop is wrong: {wrong}"
        assert all(rows[name] == last_good.get(name, 0) for name in wrong & set(rows)), wrong


def replay_changes(night, dropped):
    """Applies what swim-diff lists to the last good rows. Each change must apply just once."""
    rows = {name: price for name, price in last_good.items() if name[:2] != dropped}
    for change in map(json.loads, run(night, "swim-diff", "--key", "name")[1].splitlines()):
        before, after = change["before"], change["after"]
        assert rows.pop((before or after)["name"], 0) == (before["price"] if before else 0), change
        if after:
            rows[after["name"]] = after["price"]
    return rows


def read_pass(night, *options):
    """What each reader gives, without times. None where it refuses."""
    results = [run(night, *command.split(), *options) for command in READERS]
    return [None if status == 2 else re.sub(TIMES, "", out) for status, out, _ in results]


def list_passes(night):
    lines = run(night, "swim-status", "--passes", "--json")[1].splitlines()
    return [json.loads(line) for line in lines]


def remember_pass(night):
    latest = list_passes(night)[-1]
    if latest["verdict"] != "unfinished":
        options = ["--at", str(latest["number"])] * (latest["verdict"] == "failed")
        readings[latest["number"]] = read_pass(night, *options)


def check_history(night):
    rows = {}
    _, history, errors = run(night, "swim-export", "items", "--key=name", "--history")
    for row in map(json.loads, history.splitlines()):
        assert (row["name"] in rows) == (row["_change"] != "added"), row
        assert (rows.pop(row["name"], 0) == row["price"]) == (row["_change"] == "gone"), row
        if row["_change"] != "gone":
            rows[row["name"]] = row["price"]
    assert rows == exported(night), f"the history does not end in the export: {errors}"


def check_past(night):
    kept_before, compared = "all", 0
    for each in list_passes(night):
        then, now = readings.get(each["number"]), read_pass(night, "--at", str(each["number"]))
        for command, old, new in zip(READERS, then or [], now):
            needed = {each["kept"], kept_before} if "diff" in command else {each["kept"]}
            is_kept = needed <= ({"all", "items"} if "name" in command else {"all"})
            assert new == (old if is_kept else None), f"{command} at {each}:\n{old}\n{new}"
            compared += is_kept
        kept_before = each["kept"] if each["verdict"] == "good" else kept_before
    assert compared > len(READERS)


lock, crawler, last_good, outcomes, readings = threading.Lock(), None, {}, Counter(), {}
shops = [Shop(number) for number in (1, 2, 3, 4)]
in_line, pages = 4, 3
for night in range(int(nights)):
    for shop in shops:
        shop.change(night)
        shop.trouble, shop.spoiled = "none", set()
    if night and rng.random() < 0.3:
        in_line, pages = rng.choice([3, 4]), rng.choice([2, 3])
    victim = rng.choice(shops[:in_line])
    victim.trouble, victim.after = rng.choice(TROUBLES) if night else "none", rng.randint(1, 9)
    line = [shop.origin for shop in shops[:in_line]] + ["--exclude=/page/3"] * (pages == 2)
    if night:
        shutil.copytree("job", "saved", dirs_exist_ok=True)
    status, _, errors = crawl(night, line)
    print(f"night {night}: {victim.trouble} on {victim.origin}, status {status}\n{errors}",
          flush=True)
    # Fewer than three pages that look alike cannot be told from a change of the site.
    too_few = len(victim.spoiled - {"/login"}) < 3 and "stale" not in errors
    if victim.trouble in ("block", "login") and too_few:
        shutil.rmtree("job")
        os.rename("saved", "job")
        continue
    shutil.rmtree("saved", ignore_errors=True)
    rows = exported(night)
    outcomes[status, "stale" in errors] += 1
    if way == "swim":
        remember_pass(night)
        check_history(night)
    if status:
        assert victim.trouble != "none", "a healthy night has failed"
        assert rows == last_good, "the export is not the last good pass"
        continue
    truth = {name: str(price) for shop in shops[:in_line]
             for name, price in shop.rows(pages).items()}
    check_good_night(rows, truth, errors)
    assert replay_changes(night, "s4" if in_line == 3 else "") == rows, "a change was not listed"
    last_good = rows
    if rng.random() < 0.2:
        what = rng.choice(["--old-versions", "--keep-items"])
        assert run(night, "swim-drop", what, "--older-than", "4d")[0] == 0
if way == "swim":
    check_past(int(nights))
assert outcomes[0, False] and outcomes[0, True], f"too little was tried: {outcomes}"
