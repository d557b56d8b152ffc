#pragma once

#include <string>

#include "base/settings.h"

namespace forager::io {

// The PEM file of the authorities whose certificates TLS accepts: forager.tls.ca.file, or else the system's. Throws an
// Error if there is none to read.
std::string TrustedAuthorities(const Settings& settings);

// Empty if the system has none.
std::string SystemAuthorities();

}  // namespace forager::io
