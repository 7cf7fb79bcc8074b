"""Usage: robots_spec.py FOLDER. Runs robotstxt-spec-test's standard cases through ask-robots.

Prints each case that swim answers otherwise, and then the count.
"""
import ast
import re
import subprocess
import sys
from pathlib import Path

STRING = rb'"(?:[^"\\\n]|\\.)*"'
FIELD = re.compile(rb"#[^\n]*|(\w+):\s*((?:%s\s*)+|\w+)" % STRING)


def unquote(strings):
    """The protobuf text format writes bytes much as Python does."""
    literals = (part.decode("latin-1") for part in re.findall(STRING, strings))
    return "".join(map(ast.literal_eval, literals)).encode("latin-1")


def cases_in(path):
    cases, robots = [], b""
    for name, value in FIELD.findall(path.read_bytes()):
        if name == b"robotstxt":
            robots = unquote(value)
        elif name == b"testurl":
            cases.append({"robots": robots, "url": unquote(value)})
        elif name in (b"useragent", b"expected_outcome", b"test_type"):
            cases[-1][name.decode()] = unquote(value) if name == b"useragent" else value
    return [case for case in cases if case.get("test_type") != b"GOOGLE_SPECIFIC"]


def main(folder):
    passed = count = 0
    for path in sorted(Path(folder).glob("*.textproto")):
        for case in cases_in(path):
            command = ["ask-robots", case["useragent"], case["url"]]
            answer = subprocess.check_output(command, input=case["robots"]).strip()
            count += 1
            if answer == case["expected_outcome"]:
                passed += 1
            else:
                print(path.stem, case["useragent"].decode(), case["url"].decode(), answer.decode())
    print(passed, "of", count)


main(*sys.argv[1:])
