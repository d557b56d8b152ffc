// Who the user is to Kerberos, and whom the user calls.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/settings.h"

namespace forager::io::kerberos {

// One sentence with the cause and the cure. Another attempt would fail in the same way.
class KerberosError : public Error {
 public:
  using Error::Error;
};

// The KDC has no such service, or its host's name does not resolve. Another server may do.
class UnknownServer : public KerberosError {
 public:
  using KerberosError::KerberosError;
};

// Whether `setting`, such as hadoop.security.authentication, is "kerberos". Any value but that and "simple" is an
// Error.
bool IsChosenBy(std::string_view setting, const Settings& settings);

// A server, as Kerberos knows it.
struct Service {
  // The principal in `setting`, for the server on `host`. Throws a KerberosError if it is not set.
  static Service Configured(std::string_view setting, std::string_view host, const Settings& settings);

  std::string principal;  // _HOST stands for `host`, or for its canonical name if the KDC knows only that
  std::string host;
  std::string setting;  // that gives the principal, for messages
};

class TicketCache;

// A ticket for one service, in a private cache.
struct ServiceTicket {
  std::string principal;  // the service's, in full
  std::shared_ptr<const TicketCache> cache;
};

// The user's tickets. They come from the first of: the keytab in forager.kerberos.keytab, a ticket cache that holds a
// live ticket, and the keytab in KRB5_CLIENT_KTNAME. They are kept in memory and renewed before they expire; the user's
// own cache is only read. Thread-safe. Failures are KerberosErrors.
class Credentials {
 public:
  // The same object for the same forager.kerberos.* settings, for the rest of the run. Nothing is read until it is
  // used.
  static Credentials& For(const Settings& settings);

  // "alice@EXAMPLE.COM"
  virtual std::string Principal() = 0;

  virtual ServiceTicket TicketFor(const Service& service) = 0;

 protected:
  ~Credentials() = default;
};

}  // namespace forager::io::kerberos
