"""Builds the files of pages/ with each generator, in the syntax and theme that its users have.

The pages are GitHub's Markdown, with these lines added. @end closes each part.
    @tabs, or @codes for tabs that hold only code; then @tab LABEL before each panel
    @note, @warning and @details LABEL
A fence "diff LANGUAGE" is code whose changed lines the generator marks in its own way.
"""
import json
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

PAGES = {file.stem: file.read_text()
         for file in sorted(Path(__file__).with_name("pages").iterdir())}


def indented(text):
    return textwrap.indent(text, "    ")


class Plain:
    """What the pages say, with nothing that GitHub lacks."""
    folder = "docs"
    suffix = ".md"

    def tabs(self, tabs):
        return "\n".join(f"{label}\n\n{panel}" for label, panel in tabs)

    def codes(self, tabs):
        return self.tabs(tabs)

    def note(self, kind, text):
        return f"> {kind.title()}\n>\n> {text}"

    def details(self, label, text):
        return f"<details><summary>{label}</summary>\n\n{text}\n</details>\n"

    def diff(self, language, lines):
        return f"```diff\n{lines}```"

    def part(self, match):
        kind, label, text = match.groups()
        if kind in ("tabs", "codes"):
            return getattr(self, kind)(re.findall(r"@tab (.*)\n((?:(?!@tab).*\n)*)", text))
        return self.details(label, text) if kind == "details" else self.note(kind, text)

    def page(self, text):
        text = re.sub(r"```diff (\w+)\n(.*?)```", lambda match: self.diff(*match.groups()), text,
                      flags=re.S)
        return re.sub(r"^@(\w+) ?([^\n]*)\n(.*?)^@end\n", self.part, text, flags=re.S | re.M)

    def build(self, top):
        """Returns the folder of the built site. The packages are in the folder above `top`."""
        shutil.rmtree(top, ignore_errors=True)
        pages = {f"{self.folder}/{name}{self.suffix}": self.page(text)
                 for name, text in PAGES.items()}
        for name, text in (pages | self.files).items():
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text(textwrap.dedent(text))
        done = subprocess.run(self.command, shell=True, cwd=top, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stdout + done.stderr)
        return top / "public"


def with_front_matter(text, after=""):
    return re.sub(r"# (.*)\n", lambda title: f"---\ntitle: {title[1]}\n---\n{after}", text, count=1)


def with_comments(lines, removed, added):
    forms = {" ": "{}", "-": removed, "+": added}
    return "".join(forms[line[0]].format(line[1:]) + "\n" for line in lines.splitlines())


class Starlight(Plain):
    folder = "src/content/docs"
    suffix = ".mdx"
    command = "astro build"
    files = {"package.json": '{"type": "module", "dependencies": {"@astrojs/starlight": "*"}}',
             "astro.config.mjs": """
                import starlight from '@astrojs/starlight';
                import {unified} from '@astrojs/markdown-remark';
                import math from 'remark-math';
                import katex from 'rehype-katex';
                export default {
                    outDir: 'public', publicDir: 'static',
                    markdown: {processor: unified({remarkPlugins: [math], rehypePlugins: [katex]})},
                    integrations: [starlight({title: 'Kettle', pagefind: false})]};""",
             "src/content.config.ts": """
                import {docsLoader} from '@astrojs/starlight/loaders';
                import {docsSchema} from '@astrojs/starlight/schema';
                import {defineCollection} from 'astro:content';
                export const collections = {
                    docs: defineCollection({loader: docsLoader(), schema: docsSchema()})};"""}

    def tabs(self, tabs):
        items = "".join(f'<TabItem label="{label}">\n\n{panel}\n</TabItem>\n'
                        for label, panel in tabs)
        return f"<Tabs>\n{items}</Tabs>\n"

    def note(self, kind, text):
        return f":::{kind.replace('warning', 'caution[Warning]')}\n{text}:::\n"

    def details(self, label, text):
        return f"<details>\n<summary>{label}</summary>\n\n{text}\n</details>\n"

    def diff(self, language, lines):
        return f'```diff lang="{language}"\n{lines}```'

    def page(self, text):
        text = re.sub(r"\]\((\w+)\.md", r"](/\1/", super().page(text))
        return with_front_matter(
            text, "import {Tabs, TabItem} from '@astrojs/starlight/components';\n")


class Material(Plain):
    command = "mkdocs build -d public"
    files = {"mkdocs.yml": """
        site_name: Kettle
        theme: {name: material, font: false, features: [content.code.copy, navigation.footer]}
        markdown_extensions:
          - admonition
          - footnotes
          - toc: {permalink: true}
          - pymdownx.details
          - pymdownx.arithmatex: {generic: true}
          - pymdownx.highlight: {linenums: true, line_spans: __span, pygments_lang_class: true}
          - pymdownx.tabbed: {alternate_style: true}
          - pymdownx.superfences:
              custom_fences:
                - name: mermaid
                  class: mermaid
                  format: !!python/name:pymdownx.superfences.fence_code_format"""}

    def tabs(self, tabs):
        return "\n".join(f'=== "{label}"\n\n{indented(panel)}' for label, panel in tabs)

    def note(self, kind, text):
        return f"!!! {kind}\n\n{indented(text)}"

    def details(self, label, text):
        return f'??? question "{label}"\n\n{indented(text)}'


class VitePress(Plain):
    command = "vitepress build docs --outDir public"
    sidebar = [dict(text=name, link=f"/{name}".replace("index", "")) for name in PAGES]
    files = {"package.json": '{"type": "module"}',
             "docs/.vitepress/config.mjs": f"""
                import footnote from 'markdown-it-footnote';
                export default {{
                    title: 'Kettle',
                    markdown: {{math: true, lineNumbers: true, config: md => md.use(footnote)}},
                    themeConfig: {{sidebar: {sidebar}}}}};"""}

    def codes(self, tabs):
        fences = "".join(panel.replace("\n", f" [{label}]\n", 1) for label, panel in tabs)
        return f"::: code-group\n{fences}:::\n"

    def note(self, kind, text):
        return f"> [!{kind.upper()}]\n> {text}"

    def details(self, label, text):
        return f"::: details {label}\n{text}:::\n"

    def diff(self, language, lines):
        return f"```{language}\n{with_comments(lines, '{} // [!code --]', '{} // [!code ++]')}```"


class MdBook(Plain):
    folder = "src"
    command = "mdbook build -d public"
    files = {"book.toml": '[book]\ntitle = "Kettle"\n[output.html]\nmathjax-support = true',
             "src/SUMMARY.md": "".join(f"- [{name}]({name}.md)\n" for name in PAGES)}
    note = VitePress.note

    def page(self, text):
        def formula(match):
            tex = re.sub(r"[\\*_]", r"\\\g<0>", match[2].strip())
            return rf"\\[{tex}\\]" if match[1] == "$$" else rf"\\({tex}\\)"
        return re.sub(r"(\$\$?)([^$]+)\1", formula, super().page(text))


class Sphinx(Plain):
    command = "sphinx-build docs public"
    files = {"docs/conf.py": """
        project = 'Kettle'
        html_theme = 'furo'
        root_doc = 'contents'
        extensions = ['myst_parser', 'sphinx_design', 'sphinxcontrib.mermaid']
        myst_enable_extensions = ['colon_fence', 'dollarmath']
        myst_fence_as_directive = ['mermaid']
        myst_heading_anchors = 3""",
             "docs/contents.md": "# Contents\n```{toctree}\n" + "\n".join(PAGES) + "\n```"}

    def tabs(self, tabs):
        items = "".join(f":::{{tab-item}} {label}\n{panel}:::\n" for label, panel in tabs)
        return f"::::{{tab-set}}\n{items}::::\n"

    def note(self, kind, text):
        return f":::{{{kind}}}\n{text}:::\n"

    def details(self, label, text):
        return f":::{{dropdown}} {label}\n{text}:::\n"


class Docusaurus(Starlight):
    folder = "docs"
    command = "docusaurus build --out-dir public"
    files = {"package.json": "{}",
             "docusaurus.config.mjs": """
                import math from 'remark-math';
                import katex from 'rehype-katex';
                export default {
                    title: 'Kettle', url: 'https://example.org', baseUrl: '/', trailingSlash: true,
                    themeConfig: {navbar: {title: 'Kettle'}, footer: {copyright: 'By steam'}},
                    presets: [['classic', {blog: false, docs: {
                        routeBasePath: '/', remarkPlugins: [math], rehypePlugins: [katex]}}]]};"""}

    def tabs(self, tabs):
        return re.sub(r"label=(\S+)>", r"label=\1 value=\1>", super().tabs(tabs))

    def note(self, kind, text):
        return f":::{kind}\n{text}:::\n"

    diff = Plain.diff

    def page(self, text):
        return ("import Tabs from '@theme/Tabs';\nimport TabItem from '@theme/TabItem';\n\n" +
                Plain.page(self, text).replace(".md", ".mdx"))


class Hugo(Plain):
    """With the Docsy theme, but for its styles and scripts, which need Sass and the network."""
    folder = "content/docs"
    command = "mv content/docs/index.md content/docs/welcome.md && hugo"
    files = {"content/docs/_index.md": "---\ntitle: Manual\n---",
             "static/robots.txt": "", "layouts/_partials/head-css.html": "",
             "layouts/_partials/scripts.html": "",
             "hugo.json": json.dumps({
                 "title": "Kettle", "baseURL": "/", "theme": "@docsy/theme",
                 "themesDir": "../node_modules",
                 "markup": {"highlight": {"noClasses": False}, "goldmark": {
                     "renderer": {"unsafe": True},
                     "extensions": {"passthrough": {"enable": True, "delimiters": {
                         "block": [["$$", "$$"]], "inline": [["\\(", "\\)"]]}}}}}})}

    def tabs(self, tabs):
        items = "".join(f'{{{{% tab "{label}" %}}}}\n{panel}{{{{% /tab %}}}}\n'
                        for label, panel in tabs)
        return f"{{{{< tabpane text=true >}}}}\n{items}{{{{< /tabpane >}}}}\n"

    def note(self, kind, text):
        return f'{{{{% alert title="{kind.title()}" %}}}}\n{text}{{{{% /alert %}}}}\n'

    def page(self, text):
        text = re.sub(r"(?<!\$)\$([^$\n]+)\$", r"\\(\1\\)", super().page(text))
        return with_front_matter(re.sub(r"\]\((\w+)\.md", r"](/docs/\1/", text))


GENERATORS = Starlight, Material, VitePress, MdBook, Sphinx, Docusaurus, Hugo
