#!/usr/bin/env bats
# --table: rows as items.
load ../helpers
load extract

# rows TABLE JSON...: a table with that content has these items.
rows() {
	same "$(page_of "<table id=t>$1</table>" | items --table '#t' | cut -d'|' -f2-)" "$(printf '%s\n' "${@:2}")"
}

@test "each row is an item, with the headers as names" {
	rows '<tfoot><tr><td>Sum<td>3<thead><tr><td>A=<td>B"<tbody><tr><th>x<td> 1 <b>2</b><tr><td><td><tr><th>A=<th>B"<tr><td>y' \
		'{"A=":"x","B\"":"1 2"}' '{"A=":"y","B\"":""}' '{"A=":"Sum","B\"":"3"}'
	rows '<tr><th>Size<td>L<tr><th>Fit<td>' '{"column_1":"Size","column_2":"L"}' '{"column_1":"Fit","column_2":""}'
	same "$(page_of '<div><table><tr><th>A<tr><td>1</table></div>' | items --table row=div --table 'table:not([a=b])')" $'row|{"A":"1"}\n-|{"A":"1"}'
}

@test "several header rows are joined, and repeated or empty headers get names of their own" {
	rows '<tr><td colspan=3>Title<tr><th rowspan=2>Name<th colspan=2>Price<tr><th>Net<th>Gross<tr><td>a<td>1<td>2' \
		'{"Name":"a","Price Net":"1","Price Gross":"2"}'
	rows '<tr><td><th>A<th>A<th>A_2<tr><td>1<td>2<td>3<td>4<td>5' '{"column_1":"1","A":"2","A_3":"3","A_2":"4","column_5":"5"}'
	rows '<tr><th colspan=2>A<tr><td>1<td>2' '{"A":"1","A_2":"2"}'
}

@test "spans are filled in, and end with their group of rows" {
	rows '<tr><th>A<th>B<th>C<tr><td rowspan=0>a<td colspan=2px>b<tr><td rowspan=9>c<td colspan=0>d<tr><td>e<tbody><tr><td>f' \
		'{"A":"a","B":"b","C":"b"}' '{"A":"a","B":"c","C":"d"}' '{"A":"a","B":"c","C":"e"}' '{"A":"f","B":"","C":""}'
}

@test "a nested table is text in its cell" {
	rows '<tr><th>A<th>B<tr><td><table><tr><th>x<tr><td>y</table><td>z' '{"A":"x y","B":"z"}'
}

@test "a huge span is bounded, and a table that is too wide is refused" {
	rows '<tr><th>A<th>B<tr><td colspan=99999999999999999999 rowspan=999999999>a<td>b' '{"A":"a","B":"a","column_3":"b"}'
	page_of "<table><tr>$(repeat 200 '<td colspan=1000>x')</table>" >in
	same "$(metas --table table <in 2>errors)" unprocessed=selector-limit
	has "$(<errors)" 'over 100000 columns'
}
