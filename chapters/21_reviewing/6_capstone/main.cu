// The author's own test of kernel.cuh.
#include "../1_race/own_test.hpp"
#include "kernel.cuh"

int main(int argc, char** argv) { return own_test::run(tw::ch21::capstone::gemm, 1536, 1536, 512, argc, argv); }
