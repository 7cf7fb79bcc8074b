#!/usr/bin/env bats
# Public test suites, run offline. Each test lists all the cases where swim differs.
load ../helpers

@test "every http and https case of web-platform-tests parses as it should" {
	needs_public_data wpt-url
	run -0 python3 "$ROOT/tests/tools/wpt_url.py" urls "$PUBLIC_DATA/wpt-url/urltestdata.json"
	same "$output" '445 of 445'
}

@test "host names convert as web-platform-tests says, but for those that libidn2 prevents" {
	needs_public_data wpt-url
	run -0 python3 "$ROOT/tests/tools/wpt_url.py" hosts "$PUBLIC_DATA/wpt-url/toascii.json"
	# libidn2 2.3.3 always checks hyphens (the first 5) and the lengths that DNS allows (3),
	# misses one breach of the bidi rule (1), and has older tables of UTS 46 (7).
	# A later version may get more right.
	cat >prevented <<-'EOF'
		a\u2020--
		-\u2020
		-x.\xdf
		x-.\xdf
		ab--c.\xdf
		x01234567890...12345678901\u2020
		x01234567890...345678901x.\xdf
		012345678901...9012345678.\xdf
		look\u05beout.net
		look\u180eout.net
		look\u206bout.net
		\u04c0.com
		\U0002f868.com
		\u2183.com
		\u1e9e.com
		\u1e9e.foo.com
	EOF
	has "${lines[-1]}" ' of 87'
	same "$(sed '$d' <<<"$output" | cut -f1 | grep -vxFf prevented)" ''
}

@test "robots.txt is read as robotstxt-spec-test says, except where RFC 9309 says otherwise" {
	needs_public_data robotstxt-spec-test
	run -0 python3 "$ROOT/tests/tools/robots_spec.py" "$PUBLIC_DATA/robotstxt-spec-test/correctness"
	# The suite compares these paths as they are spelled. Section 2.2.2 encodes them alike first.
	same "$output" "non-ascii-paths FooBot http://foo.bar/foo/bar/ツ ALLOWED
non-ascii-paths FooBot http://foo.bar/foo/bar/ツ ALLOWED
non-ascii-paths FooBot http://foo.bar/foo/bar/baz ALLOWED
121 of 124"
}

@test "the examples of RFC 9309, and real files in odd encodings, give the answers that they state" {
	needs_public_data crawler-commons
	local file agent path answer
	while read -r file agent path answer; do
		same "$file $path $(ask-robots "$agent" "http://localhost$path" \
			<"$PUBLIC_DATA/crawler-commons/robots/$file.txt")" "$file $path $answer"
	done <<-EOF
		rfc9309-example-simple-robots foobot /example/page.html ALLOWED
		rfc9309-example-simple-robots foobot /publications/ DISALLOWED
		rfc9309-example-simple-robots bazbot /example/page.html DISALLOWED
		rfc9309-example-simple-robots quxbot /example/ ALLOWED
		rfc9309-example-simple-robots swim /a.gif DISALLOWED
		rfc9309-example-longest-match-robots foobot /example/page/ ALLOWED
		rfc9309-example-longest-match-robots foobot /example/page/disallowed.gif DISALLOWED
		robots-with-utf8-bom swim /profile DISALLOWED
		robots-with-utf16le-bom swim /profile DISALLOWED
		robots-with-utf16be-bom swim /profile DISALLOWED
	EOF
}
