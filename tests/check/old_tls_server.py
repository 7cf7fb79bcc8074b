"""Answers each handshake as a server does that lacks secure renegotiation (RFC 5746).

It writes its port to the file that is named.
"""
import socket
import sys
from pathlib import Path

# A ServerHello of TLS 1.2 with ECDHE-RSA-AES128-GCM-SHA256, no session and no extension.
HELLO = bytes.fromhex("160303002a" "02000026" "0303" + "11" * 32 + "00" "c02f" "00")

with socket.create_server(("127.0.0.1", 0)) as server:
    Path(sys.argv[1]).write_text(str(server.getsockname()[1]))
    while True:
        with server.accept()[0] as client:
            client.recv(4096)
            client.sendall(HELLO)
            client.recv(4096)
