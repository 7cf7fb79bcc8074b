#!/usr/bin/env python3
"""A stream extractor: follows each double-quoted href, and makes an item of each title.

    while swim-next | swim-fetch | ./stream.py | swim-mark --fail-empty; do :; done
"""
import html
import json
import re
import sys

PLAIN = {b"t": b"\t", b"n": b"\n", b"r": b"\r", b"\\": b"\\"}


def unescape(field: str) -> bytes:
    if field == "-":
        return b""
    return re.sub(rb"\\([tnr\\])|\\x([0-9A-Fa-f]{2})",
                  lambda m: PLAIN[m[1]] if m[1] else bytes([int(m[2], 16)]), field.encode())


def escape(text: str) -> str:
    return re.sub(r"[\\\x00-\x1f]|^-$", lambda m: f"\\x{ord(m[0]):02X}", text) or "-"


for line in sys.stdin:
    fields = line.split("\t")
    if fields[0] == "page" and len(fields) == 11 and fields[6] == "200":
        body = unescape(fields[9]).decode(errors="replace")
        for href in re.findall(r'href="([^"]+)"', body):
            print("link", fields[1], escape(html.unescape(href)), sep="\t")
        for title in re.findall(r"<title>([^<]*)", body)[:1]:
            item = {"title": " ".join(html.unescape(title).split())}
            print("item", fields[1], "page", "-", json.dumps(item), sep="\t")
    # The page goes last: it tells swim-mark that its links and items are complete.
    sys.stdout.write(line)
