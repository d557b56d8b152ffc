// The dfs commands, named as Hadoop's shell names them. Their flags and counts of operands are already checked.
#pragma once

#include "cli/dfs/call.h"

namespace forager::cli::dfs {

// looking.cc
void Ls(Call& call);
void Du(Call& call);
void Count(Call& call);
void Test(Call& call);

// contents.cc
void Cat(Call& call);
void Text(Call& call);
void Head(Call& call);
void Tail(Call& call);
void Cp(Call& call);
void Put(Call& call);
void Get(Call& call);
void Getmerge(Call& call);
void Mv(Call& call);

// changing.cc
void Mkdir(Call& call);
void Touchz(Call& call);
void Rm(Call& call);
void Rmdir(Call& call);
void Chmod(Call& call);

// `permissions` after a mode such as 755 or u+x,go-w. Throws an Error for a malformed one.
unsigned ApplyMode(std::string_view mode, unsigned permissions, bool is_folder);

}  // namespace forager::cli::dfs
