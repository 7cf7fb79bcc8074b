#include "http/symptom.h"

#include "http/headers.h"
#include "http/status.h"

Symptom symptom_of(int status, Str error, Str headers)
{
	Str mitigation;
	if (headers_next(&headers, S("cf-mitigated"), &mitigation) &&
	    str_case_eq(mitigation, S("challenge")))
		return CHALLENGE;
	if (status == 401 || status == 403)
		return REFUSAL;
	if (status)
		return status == 429 ? TOO_MANY : status_temporary(status) ? SERVER_ERROR : ANSWER;
	if (str_eq(error, S("certificate")))
		return BAD_CERTIFICATE;
	if (str_eq(error, S("dns")))
		return NO_ADDRESS;
	return !error.n || str_listed(S("connect tls timeout network"), ' ', error) ? NO_ANSWER
										    : UNUSABLE;
}
