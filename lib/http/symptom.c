#include "http/symptom.h"

#include "http/status.h"

Symptom symptom_of(int status, Str error)
{
	if (status)
		return status == 429 ? TOO_MANY : status_temporary(status) ? SERVER_ERROR : ANSWER;
	if (str_eq(error, S("dns")))
		return NO_ADDRESS;
	return !error.n || str_listed(S("connect tls timeout network"), ' ', error) ? NO_ANSWER
										    : UNUSABLE;
}
