#include "engine/execution/rejects.h"

#include <utility>

#include "base/text.h"

namespace forager::engine {

void Rejects::Add(std::initializer_list<std::string_view> fields) {
  std::string line;
  for (const std::string_view field : fields) {
    for (const char byte : field) {
      if (byte == '\\' || byte == '\t' || byte == '\n' || byte == '\r') line += '\\';
      line += byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte;
    }
    line += '\t';
  }
  line.back() = '\n';
  const std::lock_guard lock(mutex_);
  if (path_.empty()) {
    path_ = io::Child(io::Resolve(folder_, settings_), "rejects-" + UniqueId());
    files_ = io::FileSystemFor(path_, settings_);
    out_ = files_->Create(path_);
  }
  if (out_) out_->Write(line);
}

std::string Rejects::Close() {
  const std::lock_guard lock(mutex_);
  if (out_) std::exchange(out_, nullptr)->Close();
  return path_;
}

}  // namespace forager::engine
