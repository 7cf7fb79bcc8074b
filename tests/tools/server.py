#!/usr/bin/env python3
"""The tests' HTTP server: server.py FOLDER [HOSTS] [PORT].

It listens on 127.0.0.1 to 127.0.0.HOSTS, all on one port, which it writes to FOLDER/port.
FOLDER/replies says what to answer (see `reply` in helpers.bash) and may grow at any time.
FOLDER/log gets a line as each request arrives, with these tab-separated fields:
time, host address, path, requests in flight on that host, in flight on all, headers as JSON.
A POST's data is among those headers, as ":data". A HEAD has ":method".
While FOLDER/tls.pem exists, new connections speak TLS with that key and certificate.
"""
import gzip
import json
import os
import random
import select
import socket
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer

folder = Path(sys.argv[1])
lock = threading.Lock()
in_flight = Counter()


class Replies:
    """For each path, the replies that hold for a number of times, then the lasting one."""

    def __init__(self):
        self.file = open(folder / "replies", "rb")
        self.unread = b""
        self.first, self.lasting = {}, {}
        self.down_until = 0.0

    def catch_up(self):
        *entries, self.unread = (self.unread + self.file.read()).split(b"\0\0")
        for entry in entries:
            name, *words = entry.decode("latin-1").split("\0")
            pairs = [word.partition("=")[::2] for word in words]
            reply = dict(pairs, headers=[value for key, value in pairs if key == "header"])
            if "times" in reply:
                self.first.setdefault(name, []).extend([reply] * int(reply["times"]))
            else:
                self.lasting[name] = reply

    def take(self, host, path):
        if time.monotonic() < self.down_until:
            return {"status": "502", "headers": []}
        reply = self.find(host, path)
        self.down_until = time.monotonic() + float(reply.get("crash", 0))
        if "flap" in reply and time.monotonic() // float(reply["flap"]) % 2:
            return {"status": "503", "headers": []}
        return reply

    def find(self, host, path):
        self.catch_up()
        wild = [] if path == "/robots.txt" else [host + "*", "*"]
        for name in [host + path, path] + wild:
            if self.first.get(name):
                return self.first[name].pop(0)
            if name in self.lasting:
                return self.lasting[name]
        return {"status": "404", "headers": []}


def tree_page(path, pages, branches):
    """Page N of a tree links to its children, to its parent and to the root."""
    number = int(path[2:]) if path[2:].isdigit() else 0
    children = range(number * branches + 1, min((number + 1) * branches + 1, pages))
    targets = [*children, max(number - 1, 0) // branches, 0]
    links = "".join(f'<a href="/{f"p{n}" if n else ""}">page {n}</a>\n' for n in targets)
    return f"<title>Page {number}</title>\n{links}".encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        host, path = self.server.server_address[0], self.requestline.split(" ")[1]
        headers = dict(self.headers)
        if self.command == "POST":
            headers[":data"] = self.rfile.read(int(headers["Content-Length"])).decode("latin-1")
        if self.command == "HEAD":
            headers[":method"] = "HEAD"
        with lock:
            in_flight[host] += 1
            reply = replies.take(host, path)
            print(f"{time.time():.4f}", host, path, in_flight[host], sum(in_flight.values()),
                  json.dumps(headers), sep="\t", file=log, flush=True)
        time.sleep(float(reply.get("delay", 0)))
        while "until" in reply and not os.path.exists(reply["until"]):
            time.sleep(0.01)
        with lock:
            in_flight[host] -= 1
        closing = {"hangup", "short", "cut", "endless", "raw", "raw-file"}
        self.close_connection = bool(closing & reply.keys())
        if "raw" in reply:
            self.wfile.write(reply["raw"].encode("latin-1"))
        elif "raw-file" in reply:
            self.wfile.write(Path(reply["raw-file"]).read_bytes())
        elif "tunnel" in reply:
            self.tunnel(int(reply["tunnel"]))
        elif "hangup" not in reply:
            self.answer(path, reply)

    do_CONNECT = do_HEAD = do_POST = do_GET

    def tunnel(self, port):
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", port)) as far:
            self.wfile.write(b"HTTP/1.1 200 Connected\r\nVia: tunnel\r\n\r\n")
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def answer(self, path, reply):
        status, body = int(reply.get("status", 200)), reply.get("body", "").encode("latin-1")
        if "file" in reply:
            body = Path(reply["file"]).read_bytes()
        if "tree" in reply:
            body = tree_page(path, int(reply["tree"]), int(reply.get("branches", 3)))
        if "pad" in reply:
            noise = random.Random(self.headers["Host"] + path).randbytes(int(reply["pad"]) * 4 // 9)
            body += b"<p>" + noise.hex(" ", 4).encode()
        headers = [line.partition(": ")[::2] for line in reply["headers"]]
        if "etag" in reply:
            headers.append(("ETag", reply["etag"]))
            if self.headers["If-None-Match"] == reply["etag"]:
                status, body = 304, b""
        if "gzip" in reply:
            headers.append(("Content-Encoding", "gzip"))
            body = gzip.compress(body)
        if media_type := reply.get("type", "text/plain" if path.endswith(".txt") else "text/html"):
            headers.append(("Content-Type", media_type))
        if "ranges" in reply and (asked := self.headers["Range"]):
            if reply["ranges"] == "careless" or self.headers["If-Range"] in dict(headers).values():
                first = int(asked[len("bytes="):-1])
                headers.append(("Content-Range", f"bytes {first}-{len(body) - 1}/{len(body)}"))
                status, body = 206, body[first:]
        if "endless" not in reply:
            headers.append(("Content-Length", str(len(body) + ("short" in reply))))
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        if self.command == "HEAD":
            return
        if "cut" in reply:
            body = body[:int(reply["cut"])]
        step = len(body) // 10 + 1 if "drip" in reply else len(body) + 1
        for start in range(0, len(body), step):
            time.sleep(float(reply.get("drip", 0)))
            self.wfile.write(body[start:start + step])
        while "hold" in reply and not os.path.exists(reply["hold"]):
            time.sleep(0.01)
        while "endless" in reply:
            time.sleep(float(reply["endless"] or 0))
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def server_bind(self):
        # HTTPServer would look up the address's name here.
        TCPServer.server_bind(self)

    def finish_request(self, request, client_address):
        if not (folder / "tls.pem").exists():
            return super().finish_request(request, client_address)
        import ssl  # slow to load, and seldom needed
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(folder / "tls.pem")
        with suppress(ssl.SSLError), context.wrap_socket(request, server_side=True) as secure:
            super().finish_request(secure, client_address)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


def listen(hosts, port):
    servers = [Server(("127.0.0.1", port), Handler)]
    if not port:
        port = servers[0].server_address[1]
        # A connection in TIME_WAIT keeps the port from other tests' servers if this one is killed.
        with socket.socket() as client:
            client.connect(("127.0.0.1", port))
            servers[0].socket.accept()[0].close()
    servers += [Server((f"127.0.0.{n}", port), Handler) for n in range(2, hosts + 1)]
    for server in servers:
        threading.Thread(target=server.serve_forever).start()
    return port


replies = Replies()
log = open(folder / "log", "a", encoding="latin-1")
hosts, port = ([int(word) for word in sys.argv[2:]] + [2, 0][len(sys.argv) - 2:])
(folder / "port").write_text(f"{listen(hosts, port)}\n")
threading.Event().wait()
