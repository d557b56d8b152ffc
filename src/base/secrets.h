#pragma once

#include <string>
#include <string_view>

namespace forager {

// `text` with an asterisk for each byte of the secrets in its MongoDB addresses, so that offsets stay as they are. A
// password may hold any characters, so in doubt it hides too much: up to the last @ of the line.
std::string MaskSecrets(std::string_view text);

// Whether a setting or variable of this name, or a statement with this text, may hold a password.
bool MentionsSecret(std::string_view text);

}  // namespace forager
