// Does what its argument says.
#include <cstdio>
#include <string>

__global__ void fill(int* data) { data[threadIdx.x * 8] = 1; }

__global__ void overrun_then_spin(volatile int* data) {
  data[256] = 1;
  for (unsigned i = 0;; ++i) data[0] = i;
}

// Keeps 96 values in registers, so 1024 such threads do not fit an SM.
__global__ void hoard(float* data, int steps) {
  float kept[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) kept[i] = threadIdx.x + i;
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < 96; ++i) kept[i] = kept[i] * kept[(i + 1) % 96] + 1;
  }
#pragma unroll
  for (int i = 0; i < 96; ++i) {
    if (steps > 0) data[i] = kept[i];
  }
}

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  if (mode == "idle") return 0;
  int* data;
  cudaMalloc(&data, 256 * sizeof(int));
  fill<<<1, 32>>>(data);
  if (mode == "crash") return *data;
  if (mode == "fail") return 7;
  if (mode == "spin") overrun_then_spin<<<1, 1>>>(data);
  if (mode == "hoard") hoard<<<1, 1024>>>(nullptr, 0);
  while (mode == "flood") printf("\033[2J<b>%0200d\xff\n", 0);
}
