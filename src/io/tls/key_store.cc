// A JKS file. Integers are big-endian; "text" is a u16 length and the bytes, and "blob" has a u32 length.
//
//   file          FE ED FE ED  version:u32  count:u32  entries  digest
//   entry         1:u32  alias:text  time:u64  key:blob  count:u32  certificates
//              or 2:u32  alias:text  time:u64  certificate
//   certificate   type:text  DER:blob
//   key           DER of an algorithm and these octets: salt[20]  masked PKCS #8  check[20]
#include "io/tls/key_store.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/sha.h>
#include <simdutf.h>

#include <fstream>

#include "base/bytes.h"
#include "base/error.h"

namespace forager::io::tls {
namespace {

constexpr size_t kLargestFile = 4 << 20;

[[noreturn]] void FailDamaged() { Fail("it is damaged, or no store in JKS, PKCS #12 or PEM"); }
[[noreturn]] void FailLocked() { Fail("its password is wrong"); }

std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) FailWithErrno("cannot read it");
  std::string bytes(kLargestFile, '\0');
  bytes.resize(file.read(bytes.data(), kLargestFile).gcount());
  return bytes;
}

// Calls one of OpenSSL's d2i functions.
template <typename T>
T* Decode(T* (*decode)(T**, const unsigned char**, long), std::string_view der) {  // NOLINT(google-runtime-int)
  const auto* bytes = reinterpret_cast<const unsigned char*>(der.data());
  T* const object = decode(nullptr, &bytes, static_cast<int64_t>(der.size()));
  if (object == nullptr) FailDamaged();
  return object;
}

std::string Sha1(const std::string& bytes) {
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
       reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

// The mask is a chain of digests, each of the password in UTF-16 and the digest before.
EVP_PKEY* UnmaskKey(std::string_view der, const std::string& password) {
  constexpr size_t kDigest = SHA_DIGEST_LENGTH;
  const Handle<X509_SIG, X509_SIG_free> envelope(Decode(d2i_X509_SIG, der));
  const ASN1_OCTET_STRING* octets = nullptr;
  X509_SIG_get0(envelope.get(), nullptr, &octets);
  const std::string_view sealed(reinterpret_cast<const char*>(ASN1_STRING_get0_data(octets)),
                                ASN1_STRING_length(octets));
  if (sealed.size() <= 2 * kDigest) FailDamaged();

  std::u16string units(password.size(), 0);
  const size_t count = simdutf::convert_utf8_to_utf16be(password.data(), password.size(), units.data());
  const std::string secret(reinterpret_cast<const char*>(units.data()), 2 * count);
  std::string mask(sealed.substr(0, kDigest));
  std::string key(sealed.substr(kDigest, sealed.size() - 2 * kDigest));
  for (size_t i = 0; i < key.size(); ++i) {
    if (i % kDigest == 0) mask = Sha1(secret + mask);
    key[i] = static_cast<char>(key[i] ^ mask[i % kDigest]);
  }
  if (!sealed.ends_with(Sha1(secret + key))) FailLocked();
  return Decode(d2i_AutoPrivateKey, key);
}

KeyStore ReadJks(std::string_view bytes, const std::string& password, bool with_key) {
  KeyStore store;
  ByteReader in(bytes);
  in.Take(4 + 4);
  for (auto entries = in.BigEndian<uint32_t>(); entries > 0 && !store.key; --entries) {
    const bool has_key = in.BigEndian<uint32_t>() == 1;
    in.Take(in.BigEndian<uint16_t>() + 8);
    const std::string_view key = has_key ? in.Take(in.BigEndian<uint32_t>()) : "";
    if (has_key && with_key) store = {.key{UnmaskKey(key, password), {}}};
    for (uint32_t count = has_key ? in.BigEndian<uint32_t>() : 1; count > 0; --count) {
      in.Take(in.BigEndian<uint16_t>());
      store.certificates.emplace_back(Decode(d2i_X509, in.Take(in.BigEndian<uint32_t>())));
    }
  }
  return store;
}

KeyStore ReadPkcs12(std::string_view bytes, const std::string& password) {
  const Handle<PKCS12, PKCS12_free> file(Decode(d2i_PKCS12, bytes));
  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (PKCS12_parse(file.get(), password.c_str(), &key, &own, &others) != 1) {
    if (PKCS12_verify_mac(file.get(), password.c_str(), -1) != 1) FailLocked();
    Fail("its cipher is obsolete; convert it to JKS with keytool -importkeystore");
  }
  KeyStore store{.key{key, {}}};
  if (own != nullptr) store.certificates.emplace_back(own);
  while (X509* const other = sk_X509_shift(others)) store.certificates.emplace_back(other);
  sk_X509_free(others);
  return store;
}

KeyStore ReadPem(std::string_view text, std::string password, bool with_key) {
  const auto open = [&] { return Handle<BIO, BIO_free>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size()))); };
  KeyStore store;
  // Given no password, OpenSSL would ask for one on the terminal.
  for (const auto in = open(); X509* const next = PEM_read_bio_X509(in.get(), nullptr, nullptr, password.data());) {
    store.certificates.emplace_back(next);
  }
  if (with_key) store.key.reset(PEM_read_bio_PrivateKey(open().get(), nullptr, nullptr, password.data()));
  if (with_key && !store.key && text.find("ENCRYPTED") != std::string_view::npos) FailLocked();
  return store;
}

KeyStore Parse(std::string_view bytes, const std::string& password, bool with_key) {
  if (bytes.starts_with("\xfe\xed\xfe\xed")) return ReadJks(bytes, password, with_key);
  if (bytes.find("-----BEGIN ") != std::string_view::npos) return ReadPem(bytes, password, with_key);
  return ReadPkcs12(bytes, password);
}

}  // namespace

KeyStore KeyStore::Read(const std::string& path, const std::string& password, bool with_key) {
  return WithContext(path, [&] {
    KeyStore store = Parse(ReadFile(path), password, with_key);
    ERR_clear_error();
    if (store.certificates.empty()) Fail("it holds no certificate");
    if (with_key && !store.key) Fail("it holds no private key");
    return store;
  });
}

}  // namespace forager::io::tls
