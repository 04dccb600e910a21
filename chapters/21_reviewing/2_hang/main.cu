// The author's own test of kernel.cuh. Until that is repaired, run this only in the simulator: it hangs a GPU.
#include "../1_race/own_test.hpp"
#include "kernel.cuh"

int main(int argc, char** argv) { return own_test::run(tw::ch21::hang::gemm, 4, 128, 512, argc, argv); }
