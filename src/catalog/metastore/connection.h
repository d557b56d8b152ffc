#pragma once

#include <memory>
#include <string>

#include "base/settings.h"
#include "catalog/metastore/thrift.h"
#include "io/kerberos/sasl.h"
#include "io/socket.h"

namespace forager::catalog::metastore {

// One connection to one Metastore, for one thread. Once a call has thrown, the connection is of no more use. A
// SocketError says that another connection may do better.
class Connection final : private Source {
 public:
  struct Reply {
    bool failed = false;  // `body` is Thrift's own exception, and not the method's result
    Struct body;
  };

  // Connects, and says who the user is.
  Connection(const io::Address& address, const Settings& settings);

  Reply Call(std::string_view method, const Struct& arguments);

  // Whether the server has closed it since the last call.
  bool IsClosed() const { return stream_->IsReadable(); }

 private:
  void Authenticate();
  void Introduce(const Settings& settings);
  std::string ReceiveFrame();
  void ReceiveMore();
  std::string_view Take(size_t size) override;

  Duration timeout_;
  bool framed_;
  std::unique_ptr<io::kerberos::SaslClient> sasl_;
  std::unique_ptr<io::Stream> stream_;
  int32_t calls_ = 0;
  std::string reply_;  // as far as it has arrived
  size_t taken_ = 0;
};

}  // namespace forager::catalog::metastore
