// Gives a program a module that runs only on Hopper.
__global__ void on_hopper() { asm volatile("wgmma.fence.sync.aligned;"); }
