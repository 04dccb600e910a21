// What linear_operator.py calls: a C function, which returns an empty text or the reason why it failed.
#include <kernel.cuh>

extern "C" const char* book_linear(const tw::ch22::TorchTensor* x, const tw::ch22::TorchTensor* w, tw::bfloat16_t* y,
                                   const tw::ch22::Context* context) {
  thread_local tw::Status status;
  status = tw::ch22::linear(*x, *w, y, *context);
  return status.message();
}
