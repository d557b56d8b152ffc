// TLS over another stream. The server's certificate is always verified.
#pragma once

#include <memory>
#include <string>

#include "io/socket.h"

struct ssl_ctx_st;  // NOLINT(readability-identifier-naming)

namespace forager::io::tls {

// A fault of TLS itself, which another attempt would meet again. It does not name the server.
class Failure : public Error {
 public:
  enum class Cause { kNotSpoken, kUntrusted, kOtherHost, kRejected };

  Failure(const std::string& message, Cause cause) : Error(message), cause(cause) {}

  Cause cause;
};

// Once set up, it is thread-safe. The files are those that KeyStore reads.
class Client {
 public:
  Client();

  void Trust(const std::string& path, const std::string& password);

  // For servers that ask for the client's certificate.
  void Identify(const std::string& path, const std::string& password);

  // Shakes hands. The certificate must name `host`, if `checks_host`.
  std::unique_ptr<Stream> Secure(std::unique_ptr<Stream> plain, const std::string& host, bool checks_host,
                                 Duration timeout) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace forager::io::tls
