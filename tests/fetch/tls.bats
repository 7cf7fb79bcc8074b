#!/usr/bin/env bats
# HTTPS and HTTP/2, against nginx with a certificate that the test makes.

load ../helpers
load fetch

make_certificate() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=site.test \
		-addext subjectAltName=DNS:site.test -keyout key.pem -out cert.pem 2>/dev/null
}

# serve_tls [http2]: serves the folder `site` as SECURE, and logs to `seen`.
serve_tls() {
	serve
	TLS_PORT=$PORT
	stop_serving
	make_certificate
	mkdir site
	for n in {1..20}; do echo -n "page$n" >"site/$n"; done
	cat >nginx.conf <<-END
		daemon off; master_process off; pid nginx.pid;
		events {}
		http {
			client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
			uwsgi_temp_path .; scgi_temp_path .;
			log_format short '\$connection \$server_protocol';
			access_log seen short;
			server {
				listen 127.0.0.1:$TLS_PORT ssl ${1:-};
				ssl_certificate cert.pem; ssl_certificate_key key.pem;
				root site;
			}
		}
	END
	start nginx -p "$PWD" -c nginx.conf -e errors </dev/null
	disown "$PID"
	eventually test -s nginx.pid
	SECURE=https://site.test:$TLS_PORT
	NAMED=(--rate 0 --resolve "site.test:$TLS_PORT:127.0.0.1")
}

seen_at_least() {
	[ "$(wc -l <seen)" -ge "$1" ]
}

@test "HTTP/2 carries all the requests of a host on one connection" {
	serve_tls http2
	jobs_for "$SECURE" 20 | swim-fetch "${NAMED[@]}" --no-robots --cacert cert.pem >out
	same "$(column page 10 | tr ' ' '\n' | sort -V | xargs)" "$(echo page{1..20})"
	eventually seen_at_least 20
	same "$(uniq -c seen | awk '{ print $1, $3 }')" '20 HTTP/2.0'
}

@test "an HTTP/2 body that is refused or left out costs only its own stream" {
	serve_tls http2
	head -c 3000000 /dev/zero >site/big
	{ job "$SECURE/big"; job "$SECURE/big" follow=0; jobs_for "$SECURE" 20; } |
		swim-fetch "${NAMED[@]}" --cacert cert.pem --max-size 1M >out
	same "$(meta page error) $(meta page body)" 'too-large omitted'
	same "$(column page 10 | tr ' ' '\n' | grep -c page)" 20
}

@test "HTTP/1.1 connections are reused" {
	serve_tls
	jobs_for "$SECURE" 20 | swim-fetch "${NAMED[@]}" --cacert cert.pem >out
	eventually seen_at_least 21
	between "$(sort -u seen | wc -l)" 1 4
}

@test "a probe makes a connection of its own, as a new host would have to" {
	serve_tls
	{ job "$SECURE/1"; job "$SECURE/2" probe=1; job "$SECURE/3" probe=1; } |
		swim-fetch "${NAMED[@]}" --no-robots --per-host 1 --cacert cert.pem >out
	eventually seen_at_least 3
	same "$(sort -u seen | wc -l)" 3
}

@test "a link whose server leaves out the intermediate certificate is unchecked, and a self-signed one is broken" {
	serve_tls
	mv cert.pem root.pem && mv key.pem root.key
	mkdir public && echo "<a href=$SECURE/1>x</a>" >public/index.html
	run -1 swim-check --check-external "${NAMED[@]}" public
	has "$output" "public/index.html:1: certificate $SECURE/1"

	kill "$PID" && finish
	sign() {
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj "/CN=$1" \
			-addext subjectAltName=DNS:site.test -CA "$2.pem" -CAkey "$2.key" -keyout "$1.key" -out "$1.pem" 2>/dev/null
	}
	sign middle root && sign leaf middle
	mv leaf.pem cert.pem && mv leaf.key key.pem
	start nginx -p "$PWD" -c nginx.conf -e errors </dev/null
	eventually test -s nginx.pid
	run -0 swim-check --check-external "${NAMED[@]}" --cacert root.pem public
	has "$output" "unchecked (certificate): $SECURE/1"
	has "$output" 'intermediate certificate'
}

@test "a certificate that is untrusted or names another host fails, unless -k is given" {
	serve_tls http2
	jobs_for "$SECURE" 2 | swim-fetch "${NAMED[@]}" >out
	job "https://127.0.0.1:$TLS_PORT/1" | swim-fetch --cacert cert.pem --no-robots >>out
	same "$(meta page error)" 'certificate certificate certificate'
	[ ! -s seen ]
	job "$SECURE/1" | swim-fetch "${NAMED[@]}" -k >out
	same "$(column page 10)" page1
}

@test "a server that does not speak TLS is a tls error, and a silent one a connect error" {
	serve
	job "https://127.0.0.1:$PORT/" | swim-fetch --no-robots >out
	kill -STOP "$SERVER_PID"
	job "https://127.0.0.1:$PORT/" | swim-fetch --no-robots --connect-timeout 0.2 >>out
	same "$(meta page error)" 'tls connect'
}

@test "HTTPS goes through a proxy, which sees no header of the site's and adds none" {
	serve_tls http2
	serve
	reply '*' "tunnel=$TLS_PORT"
	echo "$SECURE/1" | https_proxy=$OTHER swim-fetch "${NAMED[@]}" --cacert cert.pem -H 'X-Key: 1' >out
	same "$(column page 7) $(column page 10)" '200 page1'
	lacks "$(column page 9)" Via
	same "$(header_sent "site.test:$TLS_PORT" X-Key)" -
}

@test "the variables of curl name the trusted certificates, as a file or a folder" {
	serve_tls http2
	mkdir folder
	cp cert.pem folder
	openssl rehash folder
	for setting in CURL_CA_BUNDLE=cert.pem SSL_CERT_FILE=cert.pem SSL_CERT_DIR=folder; do
		jobs_for "$SECURE" 2 | env "$setting" swim-fetch "${NAMED[@]}" >out
		same "$setting $(column page 7)" "$setting 200 200"
	done
	job "https://127.0.0.1:$TLS_PORT/1" | SSL_CERT_DIR=folder swim-fetch --no-robots >out
	mv cert.pem folder/trusted.pem
	make_certificate
	job "$SECURE/1" | SSL_CERT_DIR=folder swim-fetch "${NAMED[@]}" --cacert cert.pem >>out
	same "$(meta page error)" 'certificate certificate'
}

@test "an https proxy has its own options of trust, and its bad certificate is not the site's" {
	serve_tls
	through=(--no-robots "${NAMED[@]}" --proxy "$SECURE")
	job http://far.test/1 | swim-fetch "${through[@]}" --cacert cert.pem -k >out
	same "$(meta page error)" connect
	has "$(meta page detail)" --proxy-cacert
	{
		job http://far.test/1 | swim-fetch "${through[@]}" --proxy-cacert cert.pem
		job http://far.test/2 | swim-fetch "${through[@]}" --proxy-insecure
		job http://far.test/3 | CURL_CA_BUNDLE=cert.pem swim-fetch "${through[@]}"
	} >out
	same "$(column page 10)" 'page1 page2 page3'
}

# serve_h2 FAULT: starts h2_server.py as SECURE, which logs to `seen`.
serve_h2() {
	make_certificate
	start python3 "$ROOT/tests/tools/h2_server.py" "$1" >seen </dev/null
	disown "$PID"
	eventually test -s h2-port
	SECURE=https://site.test:$(<h2-port)
	NAMED=(--rate 0 --resolve "site.test:$(<h2-port):127.0.0.1" --cacert cert.pem --no-robots)
}

@test "an HTTP/2 connection that goes silent is retired, and costs one try of one URL" {
	serve_h2 silent
	jobs_for "$SECURE" 40 | swim-fetch "${NAMED[@]}" --max-time 1.5 >out
	same "$(meta page error) $(column page 10 | grep -o ok | wc -l)" 'timeout 39'
}

@test "an origin that answers HTTP_1_1_REQUIRED gets HTTP/1.1 from then on" {
	serve_h2 downgrade
	jobs_for "$SECURE" 20 | swim-fetch "${NAMED[@]}" >out
	same "$(column page 10 | grep -o ok | wc -l)" 20
	between "$(grep -c h2 seen)" 1 8
}

@test "swim-login sends no password from an https page to http, unless that origin is named" {
	serve_tls
	serve
	echo "<!doctype html><form method=post action=$SITE/in><input type=password name=pw>" >site/login.html
	reply /login status=302 "header=Location: $SECURE/login.html"
	reply /in 'header=Set-Cookie: session=1'
	export SWIM_PASSWORD=secret
	run -1 swim-login -c jar --cacert cert.pem "${NAMED[@]}" "$SITE/login"
	has "$output" "without encryption to $SITE"
	same "$(asked /in)" 0
	swim-login -c jar --cacert cert.pem "${NAMED[@]}" --auth-origin "$SITE" "$SITE/login"
	same "$(header_sent /in :data) $(header_sent /in Referer) $(header_sent /in Origin)" 'pw=secret - null'
}
