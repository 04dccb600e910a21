// The author's own test of kernel.cuh.
#include "kernel.cuh"
#include "own_test.hpp"

int main(int argc, char** argv) { return own_test::run(tw::ch21::race::gemm, 128, 128, 256, argc, argv); }
