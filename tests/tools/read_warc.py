#!/usr/bin/env python3
"""Checks a gzipped WARC 1.1 file strictly: read_warc.py FILE [FOLDER].

Prints each record's type, target, HTTP status and WARC-Truncated, with - for what it lacks.
A response must follow its request, which is not printed, but saved in FOLDER/requests.
Saves each response's body in FOLDER, named by the last segment of its URL.
A body may have a Content-Encoding only if the variable WIRE is set.
"""
import base64
import hashlib
import http.client
import io
import os
import re
import sys
import zlib
from pathlib import Path
from types import SimpleNamespace


def members(data):
    while data:
        reader = zlib.decompressobj(31)
        record = reader.decompress(data)
        assert reader.eof, "a gzip member is cut short"
        data = reader.unused_data
        yield record


def digest(data):
    return "sha1:" + base64.b32encode(hashlib.sha1(data).digest()).decode()


def read_response(block):
    """As a client would read it from a socket, obeying the headers."""
    response = http.client.HTTPResponse(SimpleNamespace(makefile=lambda *_: io.BytesIO(block)))
    response.begin()
    body = response.read()
    assert body == block.partition(b"\r\n\r\n")[2], "the headers disagree with the body"
    assert "Content-Encoding" not in response.headers or "WIRE" in os.environ
    assert response.headers.get_all("Content-Length") == [str(len(body))]
    return response.status, body


ids, request = set(), None
for record in members(Path(sys.argv[1]).read_bytes()):
    head, _, rest = record.partition(b"\r\n\r\n")
    version, *lines = head.decode("ascii").split("\r\n")
    fields = dict(line.split(": ", 1) for line in lines)
    block = rest[:int(fields["Content-Length"])]
    assert version == "WARC/1.1" and len(fields) == len(lines)
    assert rest == block + b"\r\n\r\n", "a member is not one whole record"
    assert fields["WARC-Block-Digest"] == digest(block)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", fields["WARC-Date"])
    assert re.fullmatch(r"<urn:uuid:[-0-9a-f]{36}>", fields["WARC-Record-ID"])
    assert fields["WARC-Record-ID"] not in ids
    ids.add(fields["WARC-Record-ID"])
    status, target = "-", fields.get("WARC-Target-URI", "-")
    if fields["WARC-Type"] == "request":
        request = fields, block
        continue
    if fields["WARC-Type"] == "response":
        assert request[0]["WARC-Record-ID"] == fields["WARC-Concurrent-To"]
        assert request[0]["WARC-Target-URI"] == target
        status, body = read_response(block)
        assert "WARC-Truncated" in fields or fields["WARC-Payload-Digest"] == digest(body)
        if len(sys.argv) > 2:
            Path(sys.argv[2]).mkdir(exist_ok=True)
            Path(sys.argv[2], target.rpartition("/")[2] or "index").write_bytes(body)
            with Path(sys.argv[2], "requests").open("ab") as requests:
                requests.write(request[1])
    print(fields["WARC-Type"], target, status, fields.get("WARC-Truncated", "-"))
