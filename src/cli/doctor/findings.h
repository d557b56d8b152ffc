// What the checks of one service have found.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace forager::cli::doctor {

enum class Verdict { kOk, kSkipped, kWarning, kFailed };

class Findings {
 public:
  // A check returns what it found to be well, or throws an Error with the cause and the cure.
  using Check = std::function<std::string()>;

  void Add(Verdict verdict, std::string subject, std::string text);

  // Returns whether it passed.
  bool Run(const std::string& subject, const Check& check, Verdict if_not = Verdict::kFailed);

  // Checks some servers at once, and returns whether any passed. If `any_will_do`, the others are then only warned of.
  bool RunEach(const std::string& subject, size_t count, bool any_will_do,
               const std::function<std::string(size_t index)>& check);

  size_t Count(Verdict verdict) const;

  // A line for each.
  std::string Text() const;

 private:
  struct Finding {
    Verdict verdict;
    std::string subject;
    std::string text;
  };

  static Finding Try(const std::string& subject, const Check& check, Verdict if_not);

  std::vector<Finding> findings_;
};

}  // namespace forager::cli::doctor
