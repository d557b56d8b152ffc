#include "cli/shell/line_editor.h"

#include <fcntl.h>
#include <histedit.h>
#include <poll.h>
#include <simdutf.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <clocale>
#include <csignal>
#include <cwchar>

#include "base/cancel.h"
#include "base/display.h"
#include "base/error.h"
#include "cli/shell/terminfo.h"
#include "io/handle.h"

namespace forager::cli {

struct LineEditor::State {
  std::string history_file;
  Complete complete;
  std::FILE* screen = isatty(STDOUT_FILENO) != 0 ? stdout : stderr;
  io::Handle<std::remove_pointer_t<locale_t>, freelocale> locale;
  io::Handle<History, history_end> history;
  io::Handle<EditLine, el_end> editor;
  std::string prompt;
};

namespace {

using State = LineEditor::State;

constexpr int kHistoryEntries = 2000;

std::atomic<bool> was_resized = false;
std::atomic<bool> was_resumed = false;

// libedit decodes by the locale. Statements must not run under it, so it lasts only while libedit works.
class InLocale {
 public:
  explicit InLocale(const State& state) : outer_(uselocale(state.locale.get())) {}
  InLocale(const InLocale&) = delete;
  InLocale& operator=(const InLocale&) = delete;
  ~InLocale() { uselocale(outer_); }

 private:
  locale_t outer_;
};

// forager's text is UTF-8, even where LANG is unset or says otherwise.
locale_t FindUtf8Locale() {
  for (const char* name : {"C.UTF-8", "en_US.UTF-8", "zh_CN.UTF-8", ""}) {
    if (locale_t locale = newlocale(LC_CTYPE_MASK, name, nullptr)) return locale;
  }
  return nullptr;
}

io::Handle<History, history_end> LoadHistory(const std::string& file) {
  io::Handle<History, history_end> entries(history_init());
  HistEvent event;
  history(entries.get(), &event, H_SETSIZE, kHistoryEntries);
  history(entries.get(), &event, H_SETUNIQUE, 1);
  if (!file.empty()) history(entries.get(), &event, H_LOAD, file.c_str());
  return entries;
}

State& StateOf(EditLine* editor) {
  State* state = nullptr;
  el_get(editor, EL_CLIENTDATA, &state);
  return *state;
}

char* PromptOf(EditLine* editor) { return StateOf(editor).prompt.data(); }

bool HasInput(int milliseconds) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, milliseconds) > 0;
}

// A signal may go to any thread, so this looks for its marks several times a second. Returns false on a cancel.
bool AwaitInput(EditLine* editor) {
  for (bool ready = false; !IsCancelled(); ready = HasInput(100)) {
    if (was_resized.exchange(false)) el_resize(editor);
    if (was_resumed.exchange(false)) {
      el_set(editor, EL_PREP_TERM, 0);
      el_set(editor, EL_PREP_TERM, 1);
      el_set(editor, EL_REFRESH);
    }
    if (ready) return true;
  }
  return false;
}

// Returns 1 with a character, and 0 at the end or on a cancel. What is not UTF-8 shows as U+FFFD.
int ReadCharacter(EditLine* editor, wchar_t* character) {
  std::mbstate_t shift{};
  for (char byte = 0; AwaitInput(editor);) {
    const ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0) break;
    const size_t size = std::mbrtowc(character, &byte, 1, &shift);
    if (size == static_cast<size_t>(-1)) *character = L'\uFFFD';
    if (size != static_cast<size_t>(-2)) return 1;
  }
  *character = 0;
  return 0;
}

std::string CommonStart(const std::vector<std::string>& sorted) {
  const std::string& first = sorted.front();
  const size_t size = std::ranges::mismatch(first, sorted.back()).in1 - first.begin();
  return first.substr(0, simdutf::trim_partial_utf8(first.data(), size));
}

std::string InColumns(std::span<const std::string> choices, size_t screen_width) {
  constexpr size_t kMostShown = 200;
  const std::span<const std::string> shown = choices.first(std::min(choices.size(), kMostShown));
  size_t width = 0;
  for (const std::string& choice : shown) width = std::max(width, DisplayWidth(Printable(choice)) + 2);
  const size_t columns = std::max<size_t>(1, screen_width / width);
  std::string text;
  for (size_t i = 0; i < shown.size(); ++i)
    text += fmt::format("{}{:{}}", i % columns == 0 ? "\n" : "", Printable(shown[i]), width);
  return text + (shown.size() < choices.size() ? "\n...\n" : "\n");
}

unsigned char Offer(EditLine* editor, const Completions& completions) {
  const auto& [word, choices] = completions;
  if (choices.empty()) return CC_REFRESH_BEEP;
  if (const std::string start = CommonStart(choices); choices.size() == 1 || start.size() > word.size()) {
    el_deletestr(editor, static_cast<int>(simdutf::count_utf8(word.data(), word.size())));
    el_insertstr(editor, start.c_str());
    return CC_REFRESH;
  }
  int width = 0;
  el_get(editor, EL_GETTC, "co", &width, nullptr);
  std::fputs(InColumns(choices, width).c_str(), StateOf(editor).screen);
  return CC_REDISPLAY;
}

// A tab that indents, or has more input hard behind it as in pasted text, is just a tab.
unsigned char OnTab(EditLine* editor, int) {
  const LineInfo& line = *el_line(editor);
  const std::string before(line.buffer, line.cursor);
  if (before.find_first_not_of(" \t") == std::string::npos || HasInput(0)) {
    el_insertstr(editor, "\t");
    return CC_REFRESH;
  }
  try {
    return Offer(editor, StateOf(editor).complete(before, std::string(line.cursor, line.lastchar)));
  } catch (const std::exception&) {  // It must not pass through libedit. The next statement will meet it too.
    return CC_REFRESH_BEEP;
  }
}

}  // namespace

LineEditor::LineEditor(std::string history_file, Complete complete)
    : state_(new State{std::move(history_file), std::move(complete)}) {
  const SystemTerminfo terminfo;
  state_->locale.reset(FindUtf8Locale());
  const InLocale in_locale(*state_);
  state_->history = LoadHistory(state_->history_file);
  state_->editor.reset(el_init("forager", stdin, state_->screen, stderr));
  EditLine* editor = state_->editor.get();
  if (editor == nullptr) Fail("cannot set up the terminal");
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_PROMPT, PromptOf);
  el_set(editor, EL_GETCFN, ReadCharacter);
  el_set(editor, EL_HIST, history, state_->history.get());
  el_set(editor, EL_ADDFN, "complete", "Complete a name", OnTab);
  for (const auto& [keys, action] :
       {std::pair("^I", "complete"), std::pair("^R", "em-inc-search-prev"), std::pair("^W", "ed-delete-prev-word"),
        std::pair("\\e[3~", "ed-delete-next-char")}) {
    el_set(editor, EL_BIND, keys, action, nullptr);
  }
  el_source(editor, nullptr);
  std::signal(SIGWINCH, [](int) { was_resized = true; });
  std::signal(SIGCONT, [](int) { was_resumed = true; });
}

LineEditor::~LineEditor() = default;

LineEditor::Line LineEditor::Read(std::string prompt) {
  const InLocale in_locale(*state_);
  state_->prompt = std::move(prompt);
  was_resumed = false;
  el_set(state_->editor.get(), EL_PREP_TERM, 1);  // before the prompt, so that no key meets the terminal's own editing
  int count = 0;
  const char* text = el_gets(state_->editor.get(), &count);
  el_set(state_->editor.get(), EL_PREP_TERM, 0);
  const bool has_text = text != nullptr && count > 0 && !IsCancelled();
  if (!has_text) std::fputs("\n", state_->screen);
  std::fflush(state_->screen);
  if (has_text) return {Line::Kind::kText, text};
  return {IsCancelled() ? Line::Kind::kCancelled : Line::Kind::kEnd};
}

void LineEditor::Remember(const std::string& entry, bool on_disk) {
  const InLocale in_locale(*state_);
  HistEvent event;
  history(state_->history.get(), &event, H_ENTER, entry.c_str());
  if (!on_disk) return;
  // A history that cannot be kept is no reason to stop work.
  const char* path = state_->history_file.c_str();
  const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (lock < 0) return;
  if (struct stat status{};
      fstat(lock, &status) == 0 && S_ISREG(status.st_mode) && fchmod(lock, S_IRUSR | S_IWUSR) == 0) {
    flock(lock, LOCK_EX);
    const auto stored = LoadHistory(path);
    history(stored.get(), &event, H_ENTER, entry.c_str());
    history(stored.get(), &event, H_SAVE, path);
  }
  close(lock);
}

}  // namespace forager::cli
