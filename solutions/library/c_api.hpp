// What the functions of the C API share.
#pragma once

#include <cstdint>

#include "tilewright/gemm.hpp"

namespace tw::library {

// Keeps `status` for this thread's tw_last_error(). Returns 0 for a success, and 1 for a failure.
int report(const Status& status);

// These refuse numbers that the narrower C++ enumerations would wrap around.
Status convert_type(std::int32_t from, DataType& to);
Status convert_activation(std::int32_t from, Activation& to);

}  // namespace tw::library
