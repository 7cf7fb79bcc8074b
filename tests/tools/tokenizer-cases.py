"""tokenizer-cases.py FOLDER: compares the `html` probe with html5lib-tests' tokenizer cases."""
import json
import pathlib
import re
import subprocess
import sys

# The element that leads to each starting state, when a case names none.
STATES = {"Data state": "-", "PLAINTEXT state": "plaintext", "RCDATA state": "textarea",
          "RAWTEXT state": "xmp", "Script data state": "script"}
ALIKE = [{"title", "textarea"}, {"style", "xmp", "iframe", "noembed", "noframes"}, {"script"}]


def lower(name):
    return re.sub("[A-Z]", lambda match: match[0].lower(), name)


def joined(tokens):
    """Without comments, the parts of a doctype, or NULs, which the tree builder would drop."""
    result = []
    for kind, *rest in tokens:
        if kind == "Character" and result and result[-1][0] == kind:
            result[-1][1] += rest[0].replace("\0", "")
        elif kind == "Character":
            result += [[kind, text] for text in [rest[0].replace("\0", "")] if text]
        elif kind != "Comment":
            result.append([kind] + ([] if kind == "DOCTYPE" else rest))
    return result


def as_expected(kind, text, closed=False, *pairs):
    if kind != "StartTag":
        return [kind, lower(text) if kind == "EndTag" else text]
    return [kind, lower(text), dict(zip(map(lower, pairs[::2]), pairs[1::2]))] + [True] * closed


def cases(folder):
    """Each case that a page could hold, as the element before it, its source and its tokens."""
    for path in sorted(pathlib.Path(folder).glob("*.test")):
        for case in json.loads(path.read_text("utf-8")).get("tests", []):
            if case.get("doubleEscaped"):
                case = json.loads(json.dumps(case).replace("\\\\u", "\\u"))
            if re.search("[\ud800-\udfff]", case["input"]):
                continue
            for state in case.get("initialStates", ["Data state"]):
                element, source = STATES.get(state), case["input"]
                last = case.get("lastStartTag", element)
                if element in ("-", "plaintext") or any({element, last} <= s for s in ALIKE):
                    if "lastStartTag" in case or element == "-" or "</" + element not in source:
                        yield element if element in ("-", "plaintext") else last, source, case


def main():
    chosen = list(cases(sys.argv[1]))
    lines = "".join(element + "\t" + "".join(f"\\x{byte:02X}" for byte in source.encode()) + "\n"
                    for element, source, _ in chosen)
    shown = subprocess.run(["html", "tokens"], input=lines.encode(), stdout=subprocess.PIPE,
                           check=True).stdout.splitlines()
    wrong = len(chosen) - len(shown)
    for (element, source, case), line in zip(chosen, shown):
        tokens = joined(as_expected(*token) for token in json.loads(line))
        if tokens != joined(case["output"]):
            wrong += 1
            print(f"{element} {source!r}: {tokens}, not {case['output']}")
    print(f"{len(chosen) - wrong} of {len(chosen)} agree")
    return wrong > 0 or not chosen


sys.exit(main())
