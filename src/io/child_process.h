// Runs another program.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace forager::io {

// Paths are the operating system's. An empty one leaves the child with what this process has.
struct Command {
  std::vector<std::string> words;                // the program, looked up by the child's PATH, and its arguments
  std::map<std::string, std::string> variables;  // added to the environment
  std::string folder;
  std::string input;
  std::string output;
};

struct Ending {
  std::string failure;  // "failed with exit code 3", or empty
  uint64_t input_read = 0;
};

// Waits for it. A cancel asks it to end, and kills it a second later.
Ending RunToEnd(const Command& command);

}  // namespace forager::io
