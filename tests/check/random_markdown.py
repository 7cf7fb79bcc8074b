"""Writes seeded random Markdown files. Each link leads to line-N, where N is its own line.

The file `count` gets the number of links.
"""
import random
import sys

random.seed(1)
INLINES = ["[a](@)", "![a](@)", "[a\nb](@)", "[a](\n@\n'a\ntitle')", "[`[x]` &amp; b](@)",
           "<a href='@'>a</a>", "[a][one\nlabel]", "[label]", "`code\nspan`", "hard\\\nbreak",
           "a\nb", "<b\nid=x>", "&#91;x&#93; &mdash;", "[not a link]",
           "*em\nphasis*", "www.example.org",
           "[![a](@)](README.md)", "note[^1]", "<https://example.org/>", "é ü",
           "`` a`[\nb ``", "\\[ \\`", "~~a\nb~~"]
ONE_LINE = [inline for inline in INLINES if "\n" not in inline]


def text(choices):
    return "x " + " ".join(random.choices(choices, k=random.randint(1, 8)))


def block():
    lines = text(INLINES)
    row = "| " + text(ONE_LINE) + " | " + text(ONE_LINE) + " |\n"
    return random.choice([
        lines, "[unused]: <a b>\n'title'\n[other]: x\n" + lines, "## " + text(ONE_LINE),
        lines + "\n===", "[unused]: x\n" + lines + "\n---", "> " + lines.replace("\n", "\n> "),
        "- [ ] " + lines.replace("\n", "\n  "), row + "|-|-|\n" + row,
        text(ONE_LINE) + "\n" + row + "|-|-|\n" + row, "<div>\n<img src='@'>\n</div>",
        "```\n[a](code)\n```"])


def number_links(source):
    """Returns the text with each @ replaced, and how many differ."""
    parts, lines = source.split("@"), []
    done = parts[0]
    for part in parts[1:]:
        start = max(done.rfind("[a"), done.rfind("[`"), done.rfind("<"))
        lines.append(done.count("\n", 0, start) + 1)
        done += f"line-{lines[-1]}{part}"
    return done, len(set(lines))


total = 0
for n in range(int(sys.argv[1])):
    blocks = [block() for _ in range(12)] + ["[^1]: " + text(ONE_LINE), "x[^1]"]
    blocks += ["[one label]: README.md\n[label]: README.md"]
    random.shuffle(blocks)
    front = random.choice(["", "\ufeff", "---\na: b\n---\n", "\ufeff+++\na = 1\n+++\n"])
    source, count = number_links(front + "\n\n".join(blocks) + "\n\n" + text(INLINES))
    total += count
    with open(f"{n}.md", "w", newline=random.choice(["\n", "\r\n"]), encoding="utf-8") as file:
        file.write(source)
with open("README.md", "w"), open("count", "w") as file:
    print(total, file=file)
