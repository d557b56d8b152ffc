#include "io/trust.h"

#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

namespace forager::io {

std::string TrustedAuthorities(const Settings& settings) {
  std::string file(Trim(settings.Get("forager.tls.ca.file", SystemAuthorities())));
  if (file.empty())
    Fail("TLS needs the certificate of the cluster's authority; set forager.tls.ca.file to its PEM file");
  if (access(file.c_str(), R_OK) != 0) FailWithErrno(fmt::format("cannot read {} (forager.tls.ca.file)", file));
  return file;
}

// OpenSSL's own default is the folder in which it was built.
std::string SystemAuthorities() {
  for (const char* path : {"/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/certs/ca-certificates.crt"}) {
    if (access(path, R_OK) == 0) return path;
  }
  return "";
}

}  // namespace forager::io
