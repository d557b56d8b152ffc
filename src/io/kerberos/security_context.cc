#include "io/kerberos/security_context.h"

#include <gssapi/gssapi.h>
#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>

#include "io/kerberos/library.h"
#include "io/kerberos/ticket_cache.h"

namespace forager::io::kerberos {
namespace {

constexpr OM_uint32 kWanted =
    GSS_C_MUTUAL_FLAG | GSS_C_SEQUENCE_FLAG | GSS_C_REPLAY_FLAG | GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG;

// Owns what a call of GSSAPI has put in `value`.
template <typename T, auto kRelease>
struct Output {
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() {
    OM_uint32 minor = 0;
    kRelease(&minor, &value);
  }

  T value{};
};

struct Buffer : Output<gss_buffer_desc, gss_release_buffer> {
  std::string Text() const { return {static_cast<const char*>(value.value), value.length}; }
};

gss_buffer_desc Borrow(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

std::string Describe(OM_uint32 major, OM_uint32 minor) {
  Buffer text;
  OM_uint32 ignored = 0;
  OM_uint32 more = 0;
  const bool detailed = GSS_ROUTINE_ERROR(major) == GSS_S_FAILURE && minor != 0;
  gss_display_status(&ignored, detailed ? minor : major, detailed ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID,
                     &more, &text.value);
  return text.Text();
}

}  // namespace

SecurityContext::SecurityContext(Credentials& credentials, Service service)
    : service_(std::move(service)), ticket_(credentials.TicketFor(service_)) {}

SecurityContext::~SecurityContext() {
  OM_uint32 minor = 0;
  if (context_ != nullptr) gss_delete_sec_context(&minor, &context_, GSS_C_NO_BUFFER);
}

std::string SecurityContext::Step(std::string_view token) {
  const std::lock_guard lock(mutex_);
  OM_uint32 minor = 0;
  const auto check = [&](OM_uint32 major) {
    if (GSS_ERROR(major) == 0) return major;
    if (context_ != nullptr || !token.empty()) FailAsRejected(Describe(major, minor));
    FailKerberos("cannot use the Kerberos ticket for {}: {}; run kinit, or set forager.kerberos.keytab",
                 ticket_.principal, Describe(major, minor));
  };
  Output<gss_name_t, gss_release_name> server;
  gss_buffer_desc name = Borrow(ticket_.principal);
  check(gss_import_name(&minor, &name, GSS_KRB5_NT_PRINCIPAL_NAME, &server.value));

  Output<gss_cred_id_t, gss_release_cred> user;
  gss_key_value_element_desc cache{"ccache", ticket_.cache->Name().c_str()};
  const gss_key_value_set_desc store{1, &cache};
  gss_OID_set_desc mechanisms{1, gss_mech_krb5};
  check(gss_acquire_cred_from(&minor, GSS_C_NO_NAME, GSS_C_INDEFINITE, &mechanisms, GSS_C_INITIATE, &store, &user.value,
                              nullptr, nullptr));

  gss_buffer_desc input = Borrow(token);
  Buffer output;
  established_ = check(gss_init_sec_context(&minor, user.value, &context_, server.value, gss_mech_krb5, kWanted, 0,
                                            GSS_C_NO_CHANNEL_BINDINGS, &input, nullptr, &output.value, nullptr,
                                            nullptr)) == GSS_S_COMPLETE;
  return output.Text();
}

std::string SecurityContext::Wrap(std::string_view message, bool encrypt) {
  const std::lock_guard lock(mutex_);
  OM_uint32 minor = 0;
  gss_buffer_desc input = Borrow(message);
  Buffer output;
  int encrypted = 0;
  const OM_uint32 major =
      gss_wrap(&minor, context_, encrypt ? 1 : 0, GSS_C_QOP_DEFAULT, &input, &encrypted, &output.value);
  if (major != GSS_S_COMPLETE || (encrypt && encrypted == 0)) {
    FailKerberos("cannot protect a message to {}: {}", service_.host, Describe(major, minor));
  }
  return output.Text();
}

std::string SecurityContext::Unwrap(std::string_view token, bool encrypted) {
  const std::lock_guard lock(mutex_);
  OM_uint32 minor = 0;
  gss_buffer_desc input = Borrow(token);
  Buffer output;
  int was_encrypted = 0;
  const OM_uint32 major = gss_unwrap(&minor, context_, &input, &output.value, &was_encrypted, nullptr);
  if (major != GSS_S_COMPLETE || (encrypted && was_encrypted == 0)) {
    FailKerberos("a message from {} fails Kerberos's check ({}); look for what alters it on the way", service_.host,
                 major == GSS_S_COMPLETE ? "it is not encrypted" : Describe(major, minor));
  }
  return output.Text();
}

void SecurityContext::FailAsRejected(std::string_view reason) const {
  FailKerberos(
      "the server on {} does not take the Kerberos ticket for {} ({}); check that {} is the principal that it "
      "runs as, and that its clock agrees with this machine's",
      service_.host, ticket_.principal, reason, service_.setting);
}

}  // namespace forager::io::kerberos
