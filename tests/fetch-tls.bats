#!/usr/bin/env bats
# HTTPS and HTTP/2, against nginx with a certificate that the test makes.

load helpers
load fetch

# serve_tls [http2]: serves the folder `site` as SECURE, and logs to `seen`.
serve_tls() {
	serve
	TLS_PORT=$PORT
	stop_serving
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=site.test \
		-addext subjectAltName=DNS:site.test -keyout key.pem -out cert.pem 2>/dev/null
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
	job "https://127.0.0.1:$PORT/" | swim-fetch --no-robots --connect-timeout 2 >out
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
