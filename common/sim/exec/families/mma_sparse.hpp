/// \file
/// The sparse forms of `mma`, which mma.cpp hands on.
#pragma once

#include "exec/decoder.hpp"

namespace tw::sim {

/// Decodes `mma.sp` and `mma.sp::ordered_metadata`, once `.sync.aligned.row.col` has been taken.
Handler decode_sparse_mma(Decoder& decoder);

}  // namespace tw::sim
