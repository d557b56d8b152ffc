// HDFS's own protocols, for the bytes of plain files. They cost a DataNode a third of what WebHDFS does.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "io/socket.h"

namespace google::protobuf {
class MessageLite;
}

namespace forager::io {

// Calls to the active NameNode, and the settings for reaching DataNodes. Thread-safe.
class NativeClient {
 public:
  using Message = google::protobuf::MessageLite;

  // Null if the settings rule these protocols out, or do not say where the NameNodes are.
  static std::shared_ptr<NativeClient> For(std::string_view authority, const Settings& settings, Duration timeout);

  NativeClient(std::vector<Address> name_nodes, const Settings& settings, Duration timeout);

  // Tries each NameNode once. Throws an Error, which is Transient if none is active or the active one is not ready.
  void CallOnce(std::string_view method, const Message& request, Message& reply);

  // Outlasts a failover. The NameNode knows a repeated call by its number, and does not run it twice.
  void Call(std::string_view method, const Message& request, Message& reply);

  // Once a server could not be reached, the rest of the run spares itself the wait and uses WebHDFS.
  static bool Reachable();
  std::unique_ptr<Socket> Connect(const Address& address) const;

  const std::string& Name() const { return name_; }
  Duration Timeout() const { return timeout_; }
  bool UsesHostNames() const { return uses_host_names_; }

 private:
  std::string Frame(int32_t call_id, int32_t retries, std::string_view method, const Message& request) const;
  void SendToAny(const std::string& frame, Message& reply);
  void SendTo(const Address& address, const std::string& frame, Message& reply) const;

  std::vector<Address> name_nodes_;
  Duration timeout_;
  bool uses_host_names_;
  std::string id_;    // 16 bytes
  std::string name_;  // of the holder of leases
  std::string user_;
  std::atomic<size_t> active_ = 0;
  std::atomic<int32_t> next_call_ = 0;
};

}  // namespace forager::io
