#!/usr/bin/env python3
"""An HTTP/2 server that misbehaves: h2_server.py silent|downgrade.

It uses cert.pem and key.pem, writes its port to h2-port, and prints a line for each request: the
number of the connection and its protocol. It never reads a path, and each answer is "ok".
  silent     The first connection answers two requests, and then stays open and says nothing.
  downgrade  Each stream is reset with HTTP_1_1_REQUIRED, and HTTP/1.1 is answered.
"""
import contextlib
import itertools
import socket
import ssl
import sys
import threading
from pathlib import Path

DATA, HEADERS, RST_STREAM, SETTINGS = 0, 1, 3, 4
END_STREAM = ACK = 1
END_HEADERS = 4
STATUS_200 = b"\x88"  # RFC 7541, appendix A
HTTP_1_1_REQUIRED = 13


def frame(kind, flags, stream, payload=b""):
    head = len(payload).to_bytes(3, "big") + bytes([kind, flags]) + stream.to_bytes(4, "big")
    return head + payload


def speak_h2(peer, reader, number):
    reader.read(24)
    peer.sendall(frame(SETTINGS, 0, 0))
    answered = 0
    while len(head := reader.read(9)) == 9:
        reader.read(int.from_bytes(head[:3], "big"))
        kind, flags, stream = head[3], head[4], int.from_bytes(head[5:], "big")
        if kind == SETTINGS and not flags & ACK:
            peer.sendall(frame(SETTINGS, ACK, 0))
        if kind != HEADERS:
            continue
        print(f"{number} h2\n", end="", flush=True)
        if sys.argv[1] == "downgrade":
            peer.sendall(frame(RST_STREAM, 0, stream, HTTP_1_1_REQUIRED.to_bytes(4, "big")))
        elif number > 1 or answered < 2:
            answered += 1
            peer.sendall(frame(HEADERS, END_HEADERS, stream, STATUS_200)
                         + frame(DATA, END_STREAM, stream, b"ok"))


def speak(plain, number):
    with contextlib.suppress(OSError), context.wrap_socket(plain, server_side=True) as peer:
        reader = peer.makefile("rb")
        if peer.selected_alpn_protocol() == "h2":
            return speak_h2(peer, reader, number)
        for line in reader:
            if line == b"\r\n":
                print(f"{number} http/1.1\n", end="", flush=True)
                peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")


context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("cert.pem", "key.pem")
context.set_alpn_protocols(["h2", "http/1.1"])
listener = socket.create_server(("127.0.0.1", 0))
Path("h2-port").write_text(str(listener.getsockname()[1]))
for count in itertools.count(1):
    threading.Thread(target=speak, args=(listener.accept()[0], count)).start()
