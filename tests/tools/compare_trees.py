#!/usr/bin/python3
"""compare_trees.py PAGE.html.gz...: compares swim's tree of each page with html5lib's.

Prints the first difference of each page, then how many pages agree. Left out are what swim's tree
does not keep (comments, namespaces, the case of names, white space outside the body). html5lib 1.1
does not know templates, so both get each as a noframes. `html` of tests/probe must be on the PATH.
"""
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import html5lib

PREFIXES = {"1999/xlink": "xlink:", "XML/1998/namespace": "xml:", "2000/xmlns/": "xmlns:"}


def attribute_name(name):
    space, _, local = name.rpartition("}") if name.startswith("{http") else ("", "", name)
    prefix = PREFIXES.get(space.removeprefix("{http://www.w3.org/"), "")
    return (prefix + local).lower().replace("xmlns:xmlns", "xmlns")


def from_html5lib(element):
    """An element as `html json` gives it: [name, attributes, child...]."""
    attributes = {attribute_name(name): value for name, value in element.items()}
    node = [re.sub("^{.*?}", "", element.tag).lower(), attributes, element.text or ""]
    for child in element:
        node += [from_html5lib(child)] if isinstance(child.tag, str) else []
        node += [child.tail or ""]
    return node


def flatten(node, out, in_body=False):
    name, attributes, *children = node
    in_body |= name == "body"
    out.append(("start", name, sorted(attributes.items())))
    for child in children:
        if not isinstance(child, str):
            flatten(child, out, in_body)
        elif out[-1][0] == "text":
            out[-1] = ("text", out[-1][1] + child)
        elif child if in_body else child.strip():
            out.append(("text", child))
    out.append(("end", name))
    return out


def expected_tree(text):
    return flatten(from_html5lib(html5lib.parse(text)), [])


def actual_tree(text):
    escaped = re.sub(r"[\0-\x1f\\]", lambda match: f"\\x{ord(match[0]):02X}", text)
    line = f"text/html\t\\xEF\\xBB\\xBF{escaped}\n"
    done = subprocess.run(["html", "json"], input=line.encode(), capture_output=True, check=True)
    return flatten(json.loads(done.stdout), [])


def first_difference(expected, actual):
    for wanted, got in zip(expected, actual):
        if wanted != got:
            return f"{str(wanted)[:100]}, not {str(got)[:100]}"
    return None


def read_page(path):
    text = gzip.decompress(Path(path).read_bytes()).decode("utf-8-sig", "replace")
    return re.sub(r"(</?)template\b", r"\1noframes", text)


def main(paths):
    alike = 0
    for path in paths:
        text = read_page(path)
        if difference := first_difference(expected_tree(text), actual_tree(text)):
            print(Path(path).name, difference, flush=True)
        alike += not difference
    print(alike, "of", len(paths))


sys.setrecursionlimit(5000)
if __name__ == "__main__":
    main(sys.argv[1:])
