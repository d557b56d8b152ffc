#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace forager::io::kerberos {

// A private cache in memory, with one ticket-granting ticket and the services' tickets that it has bought. Thread-safe.
// Failures are KerberosErrors. A wait for the KDC is bounded, and can be interrupted.
class TicketCache : public std::enable_shared_from_this<TicketCache> {
 public:
  using Clock = std::chrono::system_clock;
  using Pointer = std::shared_ptr<const TicketCache>;

  // `config` is as for Library. An empty `principal` stands for the cache's, or for the keytab's first.
  static Pointer FromUsersCache(const std::string& config, const std::string& principal);
  static Pointer FromKeytab(const std::string& config, const std::string& principal, const std::string& keytab);

  // A new cache, whose ticket lasts longer.
  Pointer Renewed() const;

  // Gets the service's ticket unless it is here. Returns its full name, or nothing if the KDC does not know it.
  std::optional<std::string> Obtain(const std::string& service) const;

  const std::string& Name() const { return name_; }
  const std::string& Principal() const { return principal_; }
  Clock::time_point Expiry() const { return expiry_; }
  bool IsRenewable() const { return renewable_; }

  struct Ticket;
  TicketCache(std::string config, Ticket& ticket);
  TicketCache(const TicketCache&) = delete;
  TicketCache& operator=(const TicketCache&) = delete;
  ~TicketCache();

 private:
  std::optional<std::string> Find(const std::string& service, bool ask_kdc) const;

  std::string config_;
  std::string name_;
  std::string principal_;
  Clock::time_point expiry_;
  bool renewable_;
};

}  // namespace forager::io::kerberos
