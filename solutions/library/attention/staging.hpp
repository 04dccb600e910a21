// Turns any valid arguments into a call that the kernels take, with copies around it where they are needed.
#pragma once

#include <array>

#include "attention/copy_heads.hpp"
#include "attention/kernels.hpp"

namespace tw::library {

struct AttentionStaging {
  std::array<HeadsCopy, 3> before = {};  // Of Q, K and V.
  AttentionCall call = {};
  HeadsCopy after = {};   // Of O.
  int copies = 0;         // Those that do something.
  std::size_t bytes = 0;  // Of the workspace, from its start. A multiple of 256.
};

// For arguments that are valid and have an output. To learn the size alone, `workspace` may be null.
AttentionStaging stage(const AttentionArguments& arguments, void* workspace);

}  // namespace tw::library
