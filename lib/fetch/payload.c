#include "fetch/payload.h"

#include "base/error.h"
#include "http/headers.h"
#include "record/keys.h"
#include "record/meta.h"

bool payload_set(Payload *payload, Str method, Str data, Str type)
{
	bool get = str_case_eq(method, S("GET"));
	payload->post = method.n ? str_case_eq(method, S("POST")) : data.n > 0;
	if (method.n && !get && !payload->post)
		return fail("the method is neither GET nor POST");
	if (get && data.n)
		return fail("a GET cannot have data");
	if (!header_is_value(type))
		return fail("the content-type is not one line of text");
	buf_set(&payload->data, data);
	buf_set(&payload->type, str_trim(type));
	return true;
}

bool payload_from_meta(Payload *payload, Str meta)
{
	if (!meta_has(meta, "method") && !meta_has(meta, "data"))
		return true;
	Buf method = {0}, data = {0}, type = {0};
	if (!meta_text(meta, "method", &method).n)
		buf_set(&method, S("POST"));
	meta_text(meta, "data", &data);
	bool ok = data.n <= DATA_LIMIT || fail("the data is over 64 KiB");
	ok = ok && payload_set(payload, buf_str(&method), buf_str(&data),
			       meta_text(meta, "content-type", &type));
	buf_free(&method);
	buf_free(&data);
	buf_free(&type);
	return ok;
}

void payload_free(Payload *payload)
{
	buf_free(&payload->data);
	buf_free(&payload->type);
	payload->post = false;
}
