// The files in which Java's users keep certificates and keys: JKS, PKCS #12 or PEM, told apart by their contents.
#pragma once

#include <openssl/evp.h>
#include <openssl/x509.h>

#include <string>
#include <vector>

#include "io/handle.h"

namespace forager::io::tls {

struct KeyStore {
  // Throws an Error that names `path`, and never `password`. Without `with_key` a JKS file needs none.
  static KeyStore Read(const std::string& path, const std::string& password, bool with_key);

  std::vector<Handle<X509, X509_free>> certificates;  // with a key: its own, and then its issuers'
  Handle<EVP_PKEY, EVP_PKEY_free> key;
};

}  // namespace forager::io::tls
