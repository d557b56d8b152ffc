// TCP connections whose every wait is bounded and can be interrupted.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/retry.h"

struct addrinfo;  // NOLINT(readability-identifier-naming)

namespace forager::io {

struct Address {
  std::string host;
  uint16_t port = 0;

  // "host", "host:port" or "[v6]:port". Throws an Error.
  static Address Parse(std::string_view text, int64_t default_port);

  std::string Text() const;

  auto operator<=>(const Address&) const = default;
};

// Says what went wrong, but not with which address.
class SocketError : public Error {
 public:
  using Error::Error;
};

// The connection was never made.
class NotConnected : public SocketError {
 public:
  using SocketError::SocketError;
};

class UnknownHost : public NotConnected {
 public:
  using NotConnected::NotConnected;
};

// A connection, for one thread at a time. A `timeout` bounds the time in which no byte moves. A failure of the network
// is a SocketError.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  // Sends `head` and then `body`.
  virtual void Send(std::string_view head, std::string_view body, Duration timeout) = 0;

  // Fills `buffer`.
  virtual void Receive(std::span<char> buffer, Duration timeout) = 0;

  // Waits for at least one byte, and returns how many came.
  virtual size_t ReceiveSome(std::span<char> buffer, Duration timeout) {
    Receive(buffer.first(1), timeout);
    return 1;
  }

  // Whether Receive() would find bytes, or the end of the connection, without waiting.
  virtual bool IsReadable() const = 0;
};

class Socket final : public Stream {
 public:
  Socket(const Address& address, Duration timeout);

  void Send(std::string_view head, std::string_view body, Duration timeout) override;
  void Receive(std::span<char> buffer, Duration timeout) override;
  size_t ReceiveSome(std::span<char> buffer, Duration timeout) override;
  bool IsReadable() const override;

 private:
  struct Descriptor {
    ~Descriptor();
    int number = -1;
  };

  void Connect(const addrinfo& peer, Duration timeout);
  void Await(int16_t events, Duration timeout) const;

  Descriptor descriptor_;
};

}  // namespace forager::io
