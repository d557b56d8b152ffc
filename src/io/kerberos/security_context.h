#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "io/kerberos/credentials.h"

struct gss_ctx_id_struct;  // NOLINT(readability-identifier-naming)

namespace forager::io::kerberos {

// A GSSAPI context with one server, which must prove who it is too. Thread-safe. Failures are KerberosErrors.
class SecurityContext {
 public:
  SecurityContext(Credentials& credentials, Service service);
  SecurityContext(const SecurityContext&) = delete;
  SecurityContext& operator=(const SecurityContext&) = delete;
  ~SecurityContext();

  // The token that answers the server's. The first call takes none.
  std::string Step(std::string_view token);
  bool IsEstablished() const { return established_; }

  std::string Wrap(std::string_view message, bool encrypt);

  // Refuses a token that is out of order, or that should be `encrypted` and is not.
  std::string Unwrap(std::string_view token, bool encrypted);

  [[noreturn]] void FailAsRejected(std::string_view reason) const;

 private:
  Service service_;
  ServiceTicket ticket_;
  std::mutex mutex_;
  gss_ctx_id_struct* context_ = nullptr;
  bool established_ = false;
};

}  // namespace forager::io::kerberos
