# Markdown, mirrors and archives of sites that real generators have built. These come from npm and
# conda-forge and take minutes, so `test` leaves them out.
TOOLS_test-doc-sites = $(TOOLS_test-frameworks) cmark-gfm:cmark-gfm nginx:nginx-light
DOC_SITES = $(abspath $(BUILD))/doc-sites
DOC_SITE_TOOLS = furo=2024.8.6 hugo=0.162.1 mdbook=0.5.2 mkdocs-material=9.7.6 myst-parser=5.0.0 \
	nodejs=26 sphinx=8.2.3 sphinx-design=0.7.0 sphinxcontrib-mermaid=2.0.1
DOC_SITE_PACKAGES = vitepress@1.6.4 markdown-it-footnote@4 markdown-it-mathjax3@4 astro@7.5.3 \
	@astrojs/starlight@0.43.3 @astrojs/markdown-remark remark-math@6 rehype-katex@7 \
	@docusaurus/core@3.10.2 @docusaurus/preset-classic@3.10.2 @mdx-js/react@3 react@18.3.1 \
	react-dom@18.3.1 @docsy/theme@0.17.0

.PHONY: test-doc-sites

# The generators and the browser would reach out, so they get a network of only loopback.
test-doc-sites: all $(FRAMEWORKS)/package/sw.js $(DOC_SITES)/package.json
	@SWIM_BUILD=$(abspath $(BUILD)) unshare --net --map-root-user \
		sh -c 'ip link set lo up && exec bats tests/text/generators/generators.bats'

$(DOC_SITES)/package.json:
	micromamba create -q -y -p $(DOC_SITES)/tools --override-channels -c conda-forge $(DOC_SITE_TOOLS)
	PATH="$(DOC_SITES)/tools/bin:$$PATH" npm install --silent --ignore-scripts --no-audit --no-fund \
		--legacy-peer-deps --prefix $(DOC_SITES) $(DOC_SITE_PACKAGES)
