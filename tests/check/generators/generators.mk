# swim-check against lychee, on the sites of six generators and on the Markdown of npm packages.
# These come from conda-forge and npm and take minutes, so `test` leaves them out.
TOOLS_test-generators = $(TOOLS_demo) npm:npm ip:iproute2
GENERATORS = $(abspath $(BUILD))/generators
GENERATOR_PROGRAMS = lychee=0.23 hugo=0.162 mdbook=0.5 mkdocs-material=9.7 sphinx=9.1 nodejs=22 actionlint
GENERATOR_PACKAGES = vitepress@1.6.4 astro@5.18.2 @astrojs/starlight@0.36.3 github-slugger@2.0.0 \
	fastify@5.12.10 pino@10.4.0 undici@8.14.1 webpack@5.114.5

.PHONY: test-generators

# The pages name real hosts, so all this gets a network of only loopback.
test-generators: all $(GENERATORS)/node_modules
	@cd $(GENERATORS) && PATH="$(abspath $(BUILD))/bin:$(GENERATORS)/env/bin:$$PATH" \
		unshare --net --map-root-user sh -ec 'ip link set lo up; "$$0/build-sites"; "$$0/compare.py"' \
		"$(CURDIR)/tests/check/generators"

$(GENERATORS)/node_modules:
	micromamba create -q -y -p $(GENERATORS)/env --override-channels -c conda-forge $(GENERATOR_PROGRAMS)
	PATH="$(GENERATORS)/env/bin:$$PATH" npm install --silent --ignore-scripts --no-audit --no-fund \
		--prefix $(GENERATORS) $(GENERATOR_PACKAGES)
