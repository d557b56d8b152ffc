#pragma once

#include <vector>

#include "base/retry.h"
#include "base/settings.h"
#include "io/socket.h"

namespace forager::catalog::metastore {

constexpr std::string_view kUrisSetting = "hive.metastore.uris";
constexpr std::string_view kSaslSetting = "hive.metastore.sasl.enabled";

// Those of hive.metastore.uris, in its order.
std::vector<io::Address> AddressesOf(const Settings& settings);

// A time as Hive writes one: "600", "600s", "10min". A bare number counts seconds.
Duration TimeSetting(const Settings& settings, std::string_view name, Duration fallback);

}  // namespace forager::catalog::metastore
