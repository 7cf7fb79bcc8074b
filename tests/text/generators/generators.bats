#!/usr/bin/env bats
# Sites that real generators have built. `make test-doc-sites` runs it.
load ../../helpers
load ../../render/render

SITES=$BUILD/doc-sites
PACKAGES=$BUILD/frameworks

compare() {
	PATH=$SITES/node_modules/.bin:$SITES/tools/bin:$PATH ASTRO_TELEMETRY_DISABLED=1 \
		python3 -B "$BATS_TEST_DIRNAME/compare.py" "$SITES" "$@"
}

# host FOLDER: serves it at $SITE, which is always free in this network. PID is the server's.
host() {
	SITE=http://127.0.0.1:$((++PORT + 8000))
	cat >"nginx.$PORT" <<-END
		user root; daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {}
		http {
			include /etc/nginx/mime.types; access_log off;
			client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
			server { listen ${SITE#http://}; root $1; }
		}
	END
	start nginx -p "$PWD" -c "$PWD/nginx.$PORT" -e stderr
	eventually sh -c "swim-fetch $SITE/ | grep -q text/html"
}

# click_through URL [replay]: prints the headline of each page that the links to the next lead to.
click_through() {
	NODE_PATH=$PACKAGES/node_modules CHROMIUM=$(command -v chromium) node "$BATS_TEST_DIRNAME/click_through.cjs" "$@" | paste -sd'|'
}

HEADLINES='Welcome|Install Kettle|Settings|How it works'

@test "the Markdown of each site has the words, headings, code, cells and formulas of its source" {
	compare >&3
}

@test "a WACZ of VitePress replays in ReplayWeb.page, click by click, with the site gone" {
	compare VitePress
	host "$SITES/VitePress/public"
	crawl -q --capture . "$SITE/"
	kill "$PID"
	page=$SITE/
	mkdir -p player/replay
	cp "$PACKAGES"/package/{ui,sw}.js player/replay
	cp "$PACKAGES/package/ui.js" player
	sed s/site.warc.gz/site.wacz/ "$ROOT/tests/render/frameworks/site/replay.html" >player/index.html
	swim-export pages --format wacz >player/site.wacz
	host "$PWD/player"
	same "$(click_through "$SITE/?$page" replay)" "$HEADLINES"
}

@test "a mirror of VitePress shows its pages through a web server" {
	compare VitePress
	host "$SITES/VitePress/public"
	swim -q --page-requisites "$SITE/"
	kill "$PID"
	swim-export pages --format mirror --folder copy
	host "$PWD/copy"
	same "$(click_through "$SITE/")" "$HEADLINES"
}
