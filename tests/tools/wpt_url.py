"""Usage: wpt_url.py urls|hosts FILE. Runs web-platform-tests cases through resolve-url.

Prints each case that swim gets wrong, and then the count.
"""
import json
import re
import subprocess
import sys
from urllib.parse import quote


def scheme_of(text):
    match = re.match(r"[\0- ]*([a-zA-Z][a-zA-Z0-9+.-]*):", re.sub("[\t\r\n]", "", text or ""))
    return match and match[1].lower()


def url_cases(cases):
    """Those whose scheme is http or https. swim keeps no fragment, and no base's credentials."""
    for case in cases:
        if (scheme_of(case["input"]) or scheme_of(case["base"])) not in ("http", "https"):
            continue
        expected = None
        if not case.get("failure"):
            login = case["username"] + ":" + case["password"]
            href = re.sub("^(https?://)[^/]*@", r"\1", case["href"].split("#")[0])
            expected = href, login if login != ":" and "@" in case["input"] else ""
        yield case["input"], case["base"] or "", expected


def host_cases(cases):
    for case in cases:
        yield f"https://{case['input']}/", "", case["output"] and (f"https://{case['output']}/", "")


def encode(text):
    return quote(re.sub("[\ud800-\udfff]", "\ufffd", text))


def main(kind, path):
    with open(path, encoding="utf-8") as file:
        entries = [entry for entry in json.load(file) if isinstance(entry, dict)]
    cases = list({"urls": url_cases, "hosts": host_cases}[kind](entries))
    lines = "".join(f"{encode(text)}\t{encode(base)}\n" for text, base, _ in cases)
    answers = subprocess.check_output(["resolve-url"], input=lines, text=True).splitlines()
    passed = 0
    for (text, _, expected), answer in zip(cases, answers):
        url, detail = answer.split("\t")
        if (None if url == "failure" else (url, detail)) == expected:
            passed += 1
        else:
            name = text.removeprefix("https://").removesuffix("/")
            name = name if len(name) < 50 else name[:12] + "..." + name[-12:]
            print(ascii(name)[1:-1], answer, sep="\t")
    print(passed, "of", len(cases))


main(*sys.argv[1:])
