#!/usr/bin/env bats
# swim-login fills in and sends a form as a browser does.
load ../helpers

FIELDS='<input name=user><input type=password name=pw>'

# form MARKUP: serves it at /login. /in takes the form, and sets a cookie on its redirect.
form() {
	[ -n "${SITE:-}" ] || serve
	reply /login "body=$1" 'header=Set-Cookie: csrf=c1'
	reply /in status=302 'header=Location: /home' 'header=Set-Cookie: session=s1; HttpOnly'
	reply /home 'body=Signed in as ann'
}

login() {
	SWIM_PASSWORD=${PASSWORD:-'s3 cr&t'} swim-login -c jar "$SITE/login" "$@"
}

# sends DATA MARKUP [ARGUMENT...]
sends() {
	form "$2"
	login "${@:3}"
	same "$(header_sent /in :data | tail -1)" "$1"
}

@test "it takes the login form, with its token and button, and keeps the redirect's cookie" {
	sends 'token=a%2Bb&user=ann&pw=s3+cr%26t&do=Log+in' "<form action=/search><input name=q><button name=go>Go</button></form>
		<form method=post action=/join><input name=user><input type=password name=pw><input type=password name=again></form>
		<form method=POST action=/in#top><input type=hidden name=token value=a+b>$FIELDS
		<button type=button name=show>Show</button><input type=submit name=do value='Log in'><input type=submit name=cancel></form>" user=ann
	same "$(header_sent /in Cookie) $(header_sent /in Origin) $(header_sent /in Referer)" "csrf=c1 $SITE $SITE/login"
	same "$(header_sent /home :data) $(header_sent /home Origin)" '- -'
	has "$(header_sent /home Cookie)" session=s1
	same "$(awk 'NF == 7 { print $6 "=" $7 }' jar | sort | paste -sd' ') $(stat -c %a jar)" 'csrf=c1 session=s1 600'
}

@test "each kind of control gives what a browser sends" {
	local newline=$'\n'
	PASSWORD=$'p\r\n' sends 'user=&pw=p&on=on&r=2&s=b+c&m=1&m=2&t=x%0D%0Ay&_charset_=UTF-8&f=&pic.x=0&pic.y=0&outside=1' \
		"<form id=f method=post action=/in>$FIELDS<input type=checkbox name=off><input type=checkbox name=on checked>
		<input type=radio name=r value=1><input type=radio name=r value=2 checked><input name=d disabled><input value=nameless>
		<fieldset disabled><input name=e></fieldset><template><input name=g></template><input name=h form=other>
		<select name=s><option disabled>a<optgroup><option> b  c <option>d</select>
		<select name=m multiple><option selected>1<option value=2 selected>two<option>3</select>
		<textarea name=t>${newline}x${newline}y</textarea><input type=hidden name=_charset_><input type=file name=f>
		<input type=reset name=z><input type=image name=pic></form><input form=f name=outside value=1>"
}

@test "odd controls give what Chromium sends" {
	PASSWORD=p sends 'p=p&r=2&e=a%40b.c&n=&n=-1.5&d=&d=2024-02-29&t=&g=3&c=%23000000&o=1+2&l=1&go=Submit' \
		"<div id=f></div><form id=f method=post action=/in><input type=password name=p>
		<input type=radio name=r value=1 checked><input type=radio name=r value=2 checked><input type=email name=e value=' a@b.c '>
		<input type=number name=n value=x><input type=number name=n value=-1.5><input type=date name=d value=2023-02-29>
		<input type=date name=d value=2024-02-29><input type=time name=t value=24:00><input type=range name=g max=5><input type=color name=c>
		<select name=no size=2><option>1<option>2</select><select name=no><optgroup disabled><option selected>1</optgroup><option>2</select>
		<select name=o><option><b>1</b> 2</select><input form='' name=no>
		<fieldset disabled><legend><input name=l value=1></legend><legend><input name=no></legend></fieldset>
		<div><template shadowrootmode=open><input name=no></template></div><input type=submit name=go></form><input form=f name=no>"
	PASSWORD=p sends 'p=p&a=x&a.dir=rtl&s=3&l=1&t=2020-01-01T10%3A00&g=0.4&go=' "<form method=post action=/in dir=rtl>
		<input type=password name=p><input name=a value=x dirname=a.dir>
		<input type=radio name=no checked><input type=radio name=no checked disabled>
		<select name=s><template><option>1</template><optgroup disabled><div><option>2</div></optgroup><option>3</select>
		<datalist><input name=l value=1></datalist><input type=datetime-local name=t value='2020-01-01 10:00:00.0'>
		<input type=range name=g min=0 max=1 step=0.1 value=0.35><button commandfor=x name=no></button><button name=go></button></form>"
}

@test "a form in a shadow root is sent, a blank action is the page itself, and a dialog's form is not sent" {
	PASSWORD=p sends 'user=&pw=p' "<div><template shadowrootmode=open><form method=post action=/in>$FIELDS</form></template></div>"
	form "<base href=/other/><form method=post action=' '>$FIELDS</form>"
	PASSWORD=p run -1 login
	same "$(header_sent /login :data | tail -1)" 'user=&pw=p'
	form "<form method=dialog action=/go>$FIELDS</form>"
	run -1 login
	has "$output" 'only closes a dialog'
	lacks "$(requests)" /go
}

@test "NAME=VALUE ticks a box, chooses a button, or adds a field with a warning" {
	form "<base href=/x/><form action=/no>$FIELDS<input type=checkbox name=keep value=1><button name=do value=a></button>
		<button name=do value=b formaction=../in formmethod=post></button></form>"
	PASSWORD=p run -0 login do=b keep=1 usr=ann
	same "$(header_sent /in :data)" 'user=&pw=p&keep=1&do=b&usr=ann'
	has "$output" 'no field usr, which is sent all the same; its fields are: user keep do'
}

@test "a form that a table splits from its fields still has them, and --form picks one" {
	PASSWORD=p sends 'user=&pw=p' "<table><form method=post action=/in><tr><td>$FIELDS</td></tr></form></table>"
	PASSWORD=p sends 'b=p' "<form action=/no>$FIELDS</form><form method=post action=/in><input id=b type=password name=b></form>" --form '#b'
	sends 'agree=1' '<form class=terms method=post action=/in><button name=agree value=1>Yes</button></form>' --form .terms
	reply /in 'body=<form method=post action=/in><button name=agree></button></form>'
	run -1 login --form .terms
}

@test "the data is in the form's encoding and type" {
	PASSWORD='é€😀' sends 'user=&pw=%E9%80%26%23128512%3B' "<meta charset=latin1><form method=post action=/in>$FIELDS</form>"
	PASSWORD='é' sends 'user=&pw=%C3%A9' "<meta charset=latin1><form accept-charset='x utf-8' method=post action=/in>$FIELDS</form>"
	form "<form method=post enctype=multipart/form-data action=/in>$FIELDS</form>"
	login user=ann
	local boundary part='Content-Disposition: form-data; name='
	boundary=--$(header_sent /in Content-Type | sed -n 's|^multipart/form-data; boundary=||p')
	same "$(header_sent /in :data | tail -n +3)" \
		"$(printf '%s\r\n' "$boundary" "$part\"user\"" '' ann "$boundary" "$part\"pw\"" '' 's3 cr&t' "$boundary--")"
}

@test "a failed login is exit 1, shows no secret, and leaves the jar as it was" {
	form "<form method=post action=/in>$FIELDS</form>"
	login
	cp jar before
	run -1 login --expect 'Signed in as bob'
	has "$output" 'does not match --expect'
	reply /in "body=<p>Wrong<form method=post>$FIELDS</form>"
	run -1 login user=ann
	has "$output" 'the form came back'
	reply /in status=403
	run -1 login
	has "$output" 'answered 403'
	form "<form action=/absent>$FIELDS</form>"
	run -1 login
	lacks "$output" s3
	cmp jar before
}

@test "a new login starts without the old session, and keeps other sites' cookies" {
	form "<form method=post action=/in>$FIELDS</form>"
	{ record 127.0.0.1 FALSE / FALSE 0 session old && record other.test FALSE / FALSE 0 kept 1; } >jar
	login
	same "$(header_sent /login Cookie)" -
	same "$(awk 'NF == 7 { print $6 "=" $7 }' jar | sort | paste -sd' ')" 'csrf=c1 kept=1 session=s1'
}

@test "a form to change the password is not the login form come back" {
	form "<form method=post action=/in>$FIELDS</form>"
	reply /home 'body=<form><input type=password name=pw><input type=password name=new></form>'
	login user=ann
	reply /home "body=Signed in <form hidden>$FIELDS</form>"
	login user=ann --expect 'Signed in'
}

@test "the password goes to another origin only if --auth-origin names it" {
	serve
	form "<form method=post action=$OTHER/in>$FIELDS</form>"
	run -1 login
	has "$output" "add --auth-origin $OTHER"
	reply /sso status=307 "header=Location: $OTHER/in"
	form "<form method=post action=/sso>$FIELDS</form>"
	run -1 login
	same "$(asked /in)" 0
	PASSWORD=p login --auth-origin "$OTHER"
	same "$(header_sent /in :data) $(header_sent /in Referer)" "user=&pw=p $SITE/"
}

@test "the password is asked for on a terminal, and never taken from the command line" {
	form "<form method=post action=/in>$FIELDS</form>"
	run -2 login pw=hunter2
	lacks "$output" hunter2
	run -2 setsid -w swim-login -c jar "$SITE/login"
	has "$output" SWIM_PASSWORD
	same "$(asked /in)" 0
	run -0 python3 - "$SITE/login" <<-'EOF'
		import os, pty, sys
		pid, terminal = pty.fork()
		if not pid:
		    os.execlp("swim-login", "swim-login", "-c", "jar", sys.argv[1])
		os.read(terminal, 100)
		os.write(terminal, b"typed\n")
		print(os.read(terminal, 100))
		sys.exit(os.waitpid(pid, 0)[1] != 0)
	EOF
	lacks "$output" typed
	same "$(header_sent /in :data)" 'user=&pw=typed'
}

@test "a page without a usable form says why" {
	form '<div id=app></div>'
	run -1 login
	has "$output" 'has no form with a named password field'
	run -1 login --form '#absent'
	has "$output" 'no form that --form matches'
	form "<form action=javascript:go()>$FIELDS</form>"
	run -1 login
	has "$output" 'only a script can send it'
	reply /robots.txt $'body=User-agent: *\nDisallow: /login'
	run -1 login
	has "$output" --no-robots
	[ ! -e jar ]
}
