#include "cli/script_files.h"

#include <cstdio>

#include "base/error.h"
#include "io/file_system.h"
#include "io/handle.h"

namespace forager::cli {
namespace {

void CheckSize(uint64_t size, const std::string& name, size_t most) {
  if (size > most) Fail("{} is over the limit of {} MB", name, most >> 20);
}

// Scripts come through pipes too, so their size is not known beforehand.
std::string ReadAll(std::FILE* file, const std::string& name, size_t most) {
  std::string text;
  char buffer[1 << 16];
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(buffer, std::fread(buffer, 1, sizeof(buffer), file));
    CheckSize(text.size(), name, most);
  }
  if (file == nullptr || std::ferror(file) != 0) FailWithErrno("cannot read " + name);
  return text;
}

}  // namespace

std::string ReadLocalFile(const std::string& path, size_t most) {
  const io::Handle<std::FILE, std::fclose> file(std::fopen(path.c_str(), "rb"));
  return ReadAll(file.get(), path, most);
}

std::string ReadStandardInput() { return ReadAll(stdin, "standard input", kLargestScript); }

std::string ReadScript(const std::string& path, const Settings& settings) {
  if (!HasScheme(path)) return ReadLocalFile(path, kLargestScript);
  const std::string location = io::Resolve(path, settings);
  const auto files = io::FileSystemFor(location, settings);
  const std::optional<io::FileStatus> status = files->Status(location);
  if (!status || status->is_folder) Fail("cannot read {}: there is no such file", path);
  CheckSize(status->size, path, kLargestScript);
  return files->ReadRange(location, 0, status->size);
}

bool HasScheme(std::string_view path) {
  const size_t slash = path.find('/');
  return slash != std::string_view::npos && slash >= 2 && path[slash - 1] == ':';
}

std::string LocateFile(const std::string& path, const Settings& settings) {
  return HasScheme(path) ? io::Resolve(path, settings) : io::ResolveLocal(path);
}

bool FileExists(const std::string& path, const Settings& settings) {
  const std::string location = LocateFile(path, settings);
  return io::FileSystemFor(location, settings)->Status(location).has_value();
}

}  // namespace forager::cli
