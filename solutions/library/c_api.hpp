// What every function of the C API ends with.
#pragma once

#include "tw/arch/status.hpp"

namespace tw::library {

// Keeps `status` for this thread's tw_last_error(). Returns 0 for a success, and 1 for a failure.
int report(const Status& status);

}  // namespace tw::library
