// The checks of tw::attention's arguments.
#pragma once

#include "tilewright/attention.hpp"

namespace tw::library {

inline std::int64_t kv_heads_of(const AttentionArguments& p) { return p.kv_heads != 0 ? p.kv_heads : p.heads; }

inline bool has_no_output(const AttentionArguments& p) { return p.batch == 0 || p.heads == 0 || p.queries == 0; }

// All that can be judged without knowing where the pointers lead. They may be null.
Status validate_shape(const AttentionArguments& p);

// That whatever is read or written is there, for arguments that passed validate_shape() and have an output.
Status validate_pointers(const AttentionArguments& p);

}  // namespace tw::library
