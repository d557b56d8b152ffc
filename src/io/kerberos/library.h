// MIT's libkrb5: ownership of its objects, and its failures in our words.
#pragma once

#include <krb5.h>

#include <string>
#include <string_view>

#include "io/kerberos/credentials.h"

namespace forager::io::kerberos {

// For one thread.
class Library {
 public:
  // An empty `config` stands for KRB5_CONFIG, or else /etc/krb5.conf.
  explicit Library(std::string config);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() { krb5_free_context(context_); }

  operator krb5_context() const { return context_; }  // NOLINT(google-explicit-constructor)

  // Unless `code` is 0, throws "cannot `action`: " with the cause and the cure.
  void Check(krb5_error_code code, std::string_view action) const;

  std::string NameOf(krb5_const_principal principal) const;

 private:
  std::string Explain(krb5_error_code code) const;

  std::string config_;
  krb5_context context_ = nullptr;
};

// Owns what a call of the library has put in `value`, which is a pointer.
template <typename T, auto kFree>
struct Owned {
  explicit Owned(const Library& library) : library(library) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (value != nullptr) kFree(library, value);
  }

  const Library& library;
  T value = nullptr;
};

struct PrincipalName : Owned<krb5_principal, krb5_free_principal> {
  using Owned::Owned;
  PrincipalName(const Library& library, const std::string& name);
};

template <typename... Args>
[[noreturn]] void FailKerberos(fmt::format_string<Args...> format, Args&&... args) {
  throw KerberosError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace forager::io::kerberos
