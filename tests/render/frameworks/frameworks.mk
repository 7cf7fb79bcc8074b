# swim-render on real frameworks, Playwright's state file and ReplayWeb.page, in both of Debian's
# Chromiums. These come from npm and take minutes, so `test` leaves them out.
TOOLS_test-frameworks = $(TOOLS_demo) bats:bats jq:jq npm:npm ip:iproute2 chromium:chromium \
	chromium-headless-shell:chromium-headless-shell
FRAMEWORKS = $(BUILD)/frameworks
FRAMEWORK_PACKAGES = lit@3.3.3 playwright-core@1.66.1 react@18.3.1 react-dom@18.3.1 \
	react-window@1.8.11 vue@3.5.48 vue-virtual-scroller@3.0.5

.PHONY: test-frameworks

# Playwright's browser and ReplayWeb.page would reach out, so they get a network of only loopback.
test-frameworks: all $(FRAMEWORKS)/package/sw.js
	@SWIM_BUILD=$(abspath $(BUILD)) unshare --net --map-root-user \
		sh -c 'ip link set lo up && exec tests/tools/run tests/render/frameworks/frameworks.bats'

# ReplayWeb.page comes built, and needs none of its dependencies.
$(FRAMEWORKS)/package/sw.js:
	npm install --silent --ignore-scripts --no-audit --no-fund --prefix $(FRAMEWORKS) $(FRAMEWORK_PACKAGES)
	cd $(FRAMEWORKS) && tar -xzmf "$$(npm pack --silent replaywebpage@2.4.6)"
