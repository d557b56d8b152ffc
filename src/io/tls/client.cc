// OpenSSL reads and writes memory here, so that every wait is the inner stream's. That is fed whole records:
//
//   | type:u8 | version:u16 | length:u16 | payload |
#include "io/tls/client.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>

#include "base/bytes.h"
#include "io/tls/key_store.h"

namespace forager::io::tls {
namespace {

using Cause = Failure::Cause;

std::string LastReason() {
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason == nullptr ? "no reason is given" : reason;
}

class SecureStream : public Stream {
 public:
  SecureStream(SSL_CTX* context, std::unique_ptr<Stream> plain) : plain_(std::move(plain)), ssl_(SSL_new(context)) {
    if (!ssl_) throw std::bad_alloc();
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }

  void ShakeHands(const std::string& host, bool checks_host, Duration timeout) {
    const bool is_address = Handle<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free>(a2i_IPADDRESS(host.c_str())) != nullptr;
    if (!is_address)
      SSL_ctrl(ssl_.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, std::string(host).data());
    if (checks_host && (host.empty() || SSL_set1_host(ssl_.get(), host.c_str()) != 1)) {
      throw Failure("no certificate can have its name", Cause::kOtherHost);
    }
    Drive([&] { return SSL_connect(ssl_.get()); }, timeout);
    Flush(timeout);
  }

  void Send(std::string_view head, std::string_view body, Duration timeout) override {
    constexpr size_t kSlice = 128 << 10;
    for (std::string_view bytes : {head, body}) {
      for (size_t written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        if (BIO_ctrl_pending(SSL_get_wbio(ssl_.get())) >= kSlice) Flush(timeout);
        Drive([&] { return SSL_write_ex(ssl_.get(), bytes.data(), std::min(bytes.size(), kSlice), &written); },
              timeout);
      }
    }
    Flush(timeout);
  }

  void Receive(std::span<char> buffer, Duration timeout) override {
    while (!buffer.empty()) buffer = buffer.subspan(ReceiveSome(buffer, timeout));
  }

  size_t ReceiveSome(std::span<char> buffer, Duration timeout) override {
    size_t read = 0;
    Drive([&] { return SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &read); }, timeout);
    return read;
  }

  bool IsReadable() const override { return SSL_pending(ssl_.get()) > 0 || plain_->IsReadable(); }

 private:
  // Repeats a call of OpenSSL's until it has had the records that it needs.
  template <typename Step>
  void Drive(Step&& step, Duration timeout) {
    ERR_clear_error();
    for (int result = step(); result <= 0; result = step()) {
      const int error = SSL_get_error(ssl_.get(), result);
      if (error == SSL_ERROR_ZERO_RETURN) throw SocketError("it closed the connection");
      if (error != SSL_ERROR_WANT_READ) FailWithReason();
      Flush(timeout);
      Feed(timeout);
    }
  }

  void Flush(Duration timeout) {
    BIO* const out = SSL_get_wbio(ssl_.get());
    char* bytes = nullptr;
    const size_t size = BIO_ctrl(out, BIO_CTRL_INFO, 0, static_cast<void*>(&bytes));
    if (size == 0) return;
    plain_->Send({bytes, size}, {}, timeout);
    BIO_ctrl(out, BIO_CTRL_RESET, 0, nullptr);
  }

  void Feed(Duration timeout) {
    constexpr size_t kHeader = 5;
    plain_->Receive({record_.data(), kHeader}, timeout);
    if (record_[0] < SSL3_RT_CHANGE_CIPHER_SPEC || record_[0] > SSL3_RT_APPLICATION_DATA) {
      throw Failure("it does not speak TLS", Cause::kNotSpoken);
    }
    const size_t size = LoadBigEndian<uint16_t>(&record_[3]);
    plain_->Receive({&record_[kHeader], size}, timeout);
    BIO_write(SSL_get_rbio(ssl_.get()), record_.data(), static_cast<int>(kHeader + size));
  }

  [[noreturn]] void FailWithReason() const {
    const std::string reason = LastReason();
    const auto verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_OK) throw Failure(fmt::format("TLS failed ({})", reason), Cause::kRejected);
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
      throw Failure("its certificate is for another host", Cause::kOtherHost);
    }
    throw Failure(fmt::format("its certificate is not trusted ({})", X509_verify_cert_error_string(verdict)),
                  Cause::kUntrusted);
  }

  std::unique_ptr<Stream> plain_;
  Handle<SSL, SSL_free> ssl_;
  std::array<char, 5 + UINT16_MAX + 1> record_{};
};

}  // namespace

Client::Client() : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
  if (!context_) Fail("cannot set up TLS: {}", LastReason());
  SSL_CTX_ctrl(context_.get(), SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_2_VERSION, nullptr);
  SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
  // As in Java, any certificate of a trust store ends a chain.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context_.get()), X509_V_FLAG_PARTIAL_CHAIN);
}

void Client::Trust(const std::string& path, const std::string& password) {
  for (const auto& certificate : KeyStore::Read(path, password, /*with_key=*/false).certificates) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context_.get()), certificate.get());
  }
}

void Client::Identify(const std::string& path, const std::string& password) {
  const KeyStore store = KeyStore::Read(path, password, /*with_key=*/true);
  if (SSL_CTX_use_cert_and_key(context_.get(), store.certificates.front().get(), store.key.get(), nullptr, 1) != 1) {
    Fail("{}: cannot use its key ({})", path, LastReason());
  }
  for (const auto& issuer : std::span(store.certificates).subspan(1)) {
    SSL_CTX_ctrl(context_.get(), SSL_CTRL_CHAIN_CERT, 1, issuer.get());
  }
}

std::unique_ptr<Stream> Client::Secure(std::unique_ptr<Stream> plain, const std::string& host, bool checks_host,
                                       Duration timeout) const {
  auto stream = std::make_unique<SecureStream>(context_.get(), std::move(plain));
  stream->ShakeHands(host, checks_host, timeout);
  return stream;
}

}  // namespace forager::io::tls
