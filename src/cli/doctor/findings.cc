#include "cli/doctor/findings.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/parallel.h"
#include "base/secrets.h"

namespace forager::cli::doctor {

void Findings::Add(Verdict verdict, std::string subject, std::string text) {
  findings_.push_back({verdict, std::move(subject), std::move(text)});
}

Findings::Finding Findings::Try(const std::string& subject, const Check& check, Verdict if_not) {
  try {
    return {Verdict::kOk, subject, check()};
  } catch (const Error& error) {
    return {if_not, subject, error.what()};
  }
}

bool Findings::Run(const std::string& subject, const Check& check, Verdict if_not) {
  return findings_.emplace_back(Try(subject, check, if_not)).verdict == Verdict::kOk;
}

bool Findings::RunEach(const std::string& subject, size_t count, bool any_will_do,
                       const std::function<std::string(size_t)>& check) {
  constexpr size_t kMostAtOnce = 256;
  std::vector<Finding> found(count);
  ParallelFor(count, kMostAtOnce,
              [&](size_t i) { found[i] = Try(subject, [&] { return check(i); }, Verdict::kFailed); });
  const bool any_passed = std::ranges::count(found, Verdict::kOk, &Finding::verdict) != 0;
  for (Finding& finding : found) {
    if (any_passed && any_will_do) finding.verdict = std::min(finding.verdict, Verdict::kWarning);
    findings_.push_back(std::move(finding));
  }
  return any_passed;
}

size_t Findings::Count(Verdict verdict) const { return std::ranges::count(findings_, verdict, &Finding::verdict); }

std::string Findings::Text() const {
  constexpr std::array kWords = {"ok", "skip", "warn", "FAIL"};
  std::string lines;
  for (const Finding& finding : findings_) {
    std::string text = MaskSecrets(finding.text);
    std::ranges::replace(text, '\n', ' ');
    lines += fmt::format("{:<4}  {:<14}  {}\n", kWords.at(static_cast<size_t>(finding.verdict)), finding.subject, text);
  }
  return lines;
}

}  // namespace forager::cli::doctor
