#include "fetch/transfer/certificates.h"

#include "base/error.h"

#include <errno.h>
#include <unistd.h>

static const char *variable(const char *name)
{
	const char *value = getenv(name);
	return value && *value ? value : NULL;
}

static bool check_file(const char *path, const char *source)
{
	return !path || eaccess(path, R_OK) == 0 ||
	       fail("cannot read %s %s: %s", source, path, strerror(errno));
}

/* A libcurl that was built on another system, as for `make portable`, may look in the wrong place.
 */
static const char *system_file(void)
{
	static const char *const places[] = {"/etc/ssl/certs/ca-certificates.crt",
					     "/etc/pki/tls/certs/ca-bundle.crt",
					     "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};
	const char *built_in = curl_version_info(CURLVERSION_NOW)->cainfo;
	if (!built_in || eaccess(built_in, R_OK) == 0)
		return NULL;
	for (size_t i = 0; i < COUNT(places); i++)
		if (eaccess(places[i], R_OK) == 0)
			return places[i];
	return NULL;
}

/* libcurl keeps a parsed file from 7.87 on; see CURLOPT_CA_CACHE_TIMEOUT. */
static bool can_cache(const char *file)
{
#if CURL_AT_LEAST_VERSION(7, 87, 0)
	return file || curl_version_info(CURLVERSION_NOW)->cainfo;
#else
	(void)file;
	return false;
#endif
}

bool certificates_init(Certificates *certificates, const Options *options)
{
	const char *own = opt_text(options, OPT_CACERT);
	const char *for_proxy = opt_text(options, OPT_PROXY_CACERT);
	bool bundle = variable("CURL_CA_BUNDLE");
	const char *file = variable(bundle ? "CURL_CA_BUNDLE" : "SSL_CERT_FILE");
	file = file ? file : system_file();
	*certificates = (Certificates){
		.file = own ? own : file,
		.proxy_file = for_proxy ? for_proxy : file,
		.folder = bundle ? NULL : variable("SSL_CERT_DIR"),
		.only_file = own,
		.proxy_only_file = for_proxy,
		.verify = !opt_has(options, OPT_INSECURE),
		.verify_proxy = !opt_has(options, OPT_PROXY_INSECURE),
		.file_first = !own && can_cache(file),
	};
	return check_file(own, "--cacert") && check_file(for_proxy, "--proxy-cacert");
}

void certificates_apply(const Certificates *certificates, CURL *easy, bool thorough)
{
	curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, certificates->verify ? 1L : 0L);
	curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, certificates->verify ? 2L : 0L);
	if (certificates->file)
		curl_easy_setopt(easy, CURLOPT_CAINFO, certificates->file);
	if (certificates->only_file || (certificates->file_first && !thorough))
		curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
	else if (certificates->folder)
		curl_easy_setopt(easy, CURLOPT_CAPATH, certificates->folder);

	curl_easy_setopt(easy, CURLOPT_PROXY_SSL_VERIFYPEER, certificates->verify_proxy ? 1L : 0L);
	curl_easy_setopt(easy, CURLOPT_PROXY_SSL_VERIFYHOST, certificates->verify_proxy ? 2L : 0L);
	if (certificates->proxy_file)
		curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, certificates->proxy_file);
	if (certificates->proxy_only_file || certificates->folder)
		curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH,
				 certificates->proxy_only_file ? NULL : certificates->folder);
}
