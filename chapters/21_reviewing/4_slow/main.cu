// The author's own test of kernel.cuh.
#include "../1_race/own_test.hpp"
#include "kernel.cuh"

int main(int argc, char** argv) { return own_test::run(tw::ch21::slow::gemm, 256, 256, 512, argc, argv); }
