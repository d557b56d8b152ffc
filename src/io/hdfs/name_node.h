// Calls to the WebHDFS interface of a NameNode.
#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "io/hdfs/addresses.h"
#include "io/hdfs/http.h"

namespace forager::io {

// HDFS itself has refused a call.
class HdfsRefusal : public Error {
 public:
  HdfsRefusal(std::string exception, const std::string& message) : Error(message), exception(std::move(exception)) {}

  std::string exception;  // Java's class, without its package
};

// Throws what a reply with an unwanted status says: an HdfsRefusal if it is from HDFS, and otherwise an Error that
// ends with `advice`.
[[noreturn]] void FailWithReply(HttpExchange& reply, std::string_view advice = "");

// The active one of a file system's NameNodes. Thread-safe.
class NameNode {
 public:
  struct Call {
    std::string method;
    std::string_view path;       // a full location
    std::string operation;       // with any parameters, escaped: "DELETE&recursive=true"
    bool repeatable = true;      // sending it twice does no harm
    bool is_redirected = false;  // to a DataNode
  };

  NameNode(std::string_view authority, const Settings& settings);

  // The reply's body, or the URL to which it redirects.
  std::string Send(const Call& call);

  std::chrono::seconds Timeout() const { return timeout_; }

 private:
  std::string SendTo(const WebAddress& address, const Call& call) const;
  std::string SendToAny(const Call& call);

  std::vector<WebAddress> addresses_;
  std::string user_;
  std::chrono::seconds timeout_;
  std::atomic<size_t> active_ = 0;
};

}  // namespace forager::io
