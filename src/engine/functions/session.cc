// Where and as whom a statement runs.
#include "engine/functions/function.h"
#include "io/file_system.h"

namespace forager::engine {
namespace {

Scalar Text(std::optional<Constant> text) { return Literal({TypeKind::kString}, std::move(text)); }

Scalar CurrentDatabase(Call& call) { return Text(call.circumstances->database); }

Scalar CurrentUser(Call& call) { return Text(io::UserName(call.circumstances->settings)); }

// Only a session of HiveServer2 has one.
Scalar LoggedInUser(Call&) { return Text(std::nullopt); }

// Hive gives its release and its revision. Scripts test the first, so it is that of the Hive whose answers we give.
Scalar Version(Call&) { return Text("3.1.3 forager"); }

constexpr Function kFunctions[] = {
    {"current_database", "", CurrentDatabase},
    {"current_user", "", CurrentUser},
    {"logged_in_user", "", LoggedInUser},
    {"version", "", Version},
};

}  // namespace

std::span<const Function> SessionFunctions() { return kFunctions; }

}  // namespace forager::engine
