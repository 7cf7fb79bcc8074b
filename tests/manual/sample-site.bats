#!/usr/bin/env bats
# man/examples/serve, on which the demo and the manual's examples run.
# shellcheck disable=SC2016 # the commands expand SITE themselves
load ../helpers

@test "serve gives its command the site's origin, stays quiet and exits as the command does" {
	run -7 "$ROOT/man/examples/serve" sh -c 'echo "${SITE%:*}"; exit 7'
	same "$output" http://127.0.0.1
	run -127 "$ROOT/man/examples/serve" ./absent
	has "$output" 'cannot run ./absent'
}

@test "serve names a port that is taken" {
	run -1 "$ROOT/man/examples/serve" sh -c '"$0" --port "${SITE##*:}" true' "$ROOT/man/examples/serve"
	has "$output" 'cannot listen on port'
}

@test "every link, and the sitemap that robots.txt names, leads to a page of the sample site" {
	run -0 "$ROOT/man/examples/serve" python3 - <<-'EOF'
		import os, re, urllib.parse, urllib.request
		urls, text = [os.environ["SITE"] + "/robots.txt"], ""
		for url in urls:
		    text += (body := urllib.request.urlopen(url).read().decode())
		    for link in re.findall('(?:href="|<loc>|Sitemap: )([^"<#\n]+)', body):
		        urls += {urllib.parse.urljoin(url, link)} - set(urls)
		print(len(urls), *(text.count(f'class="{name}"') for name in ("quote", "next", "born")))
	EOF
	same "$output" '19 30 9 6'
}
