"""read_wacz.py FILE: checks a WACZ against its specification, and prints its index and pages."""
import gzip
import hashlib
import json
import sys
import zipfile


def sha256(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


with zipfile.ZipFile(sys.argv[1]) as archive:
    assert all(member.compress_type == zipfile.ZIP_STORED for member in archive.infolist())
    members = {name: archive.read(name) for name in archive.namelist()}
manifest = members.pop("datapackage.json")
assert json.loads(members.pop("datapackage-digest.json"))["hash"] == sha256(manifest)
package = json.loads(manifest)
assert (package["profile"], package["wacz_version"]) == ("data-package", "1.1.1")
assert ({each["path"]: (each["bytes"], each["hash"]) for each in package["resources"]} ==
        {name: (len(data), sha256(data)) for name, data in members.items()})

lines = []
for summary in members["indexes/index.idx"].decode().splitlines()[1:]:
    start, place = summary.split(" {")
    place = json.loads("{" + place)
    block = gzip.decompress(members["indexes/index.cdx.gz"][place["offset"]:][:place["length"]])
    assert block.decode().startswith(start + " ")
    lines += block.splitlines()
assert lines == sorted(gzip.decompress(members["indexes/index.cdx.gz"]).splitlines())
for line in lines:
    key, time, fields = line.decode().split(" ", 2)
    fields = json.loads(fields)
    start = int(fields["offset"])
    end = start + int(fields["length"])
    record = gzip.decompress(members["archive/" + fields["filename"]][start:end])
    head = record.split(b"\r\n\r\n")[0].decode().split("\r\n")
    assert {"WARC-Type: response", f"WARC-Target-URI: {fields['url']}"} <= set(head)
    assert f"WARC-Payload-Digest: {fields['digest']}" in head and len(time) == 14
    print(key, fields["status"], fields["mime"],
          *[fields["requestBody"]] if "method" in fields else [])
for page in map(json.loads, members["pages/pages.jsonl"].splitlines()[1:] +
                members.get("pages/extraPages.jsonl", b"").splitlines()[1:]):
    print("page", page["url"], page["ts"][-1], page["title"])
