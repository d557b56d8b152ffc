#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "connectors/connector.h"

namespace forager::engine {

// The writers of a query whose batches come on any thread. It opens no more of them than are busy at once.
class WriterPool {
 public:
  explicit WriterPool(connectors::Sink& sink) : sink_(sink) {}

  // Thread-safe.
  void Use(const std::function<void(connectors::Writer&)>& action);

  std::vector<connectors::Manifest> Finish();

 private:
  connectors::Writer& Take();

  connectors::Sink& sink_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<connectors::Writer>> writers_;
  std::vector<connectors::Writer*> idle_;
};

}  // namespace forager::engine
