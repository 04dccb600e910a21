#include "runtime/registry.hpp"

#include "exec/card.hpp"
#include "runtime/api_error.hpp"
#include "runtime/fatbin.hpp"

namespace tw::sim {
namespace {

[[noreturn]] void refuse_images(const std::vector<PtxImage>& images, unsigned arch) {
  if (images.empty()) {
    throw CannotTell(host_finding(
        "no-ptx", "this program holds machine code but no PTX, which is what the simulator runs",
        "Rebuild it without -rdc or -dlto and with, for example, -gencode arch=compute_90a,code=compute_90a."));
  }
  for (const Card& card : kCards) {
    const PtxImage* image = best_image(images, card.arch);
    if (image == nullptr) continue;
    throw ApiError(
        cudaErrorNoKernelImageForDevice,
        host_finding("invalid-launch", text("code built for ", image->target(), " cannot run on an sm_", arch, " GPU"),
                     text("Simulate it with --arch ", card.arch, ", or rebuild it for compute_", arch, ".")));
  }
  throw CannotTell(host_finding("unsupported", text("the simulator does not know ", images.front().target()),
                                "Rebuild the program for compute_80, compute_90, compute_90a or compute_100a."));
}

}  // namespace

RegisteredModule& Registry::add_module(const void* wrapper) {
  modules_.emplace_back().wrapper = wrapper;
  return modules_.back();
}

void Registry::remove_module(RegisteredModule& module) {
  std::erase_if(handles_, [&](const auto& entry) { return entry.second->module == &module; });
  std::erase_if(variables_, [&](const auto& entry) { return entry.second.module == &module; });
  module = {};
}

void Registry::add_kernel(RegisteredModule& module, const void* host_stub, const char* name) {
  kernels_.push_back({.module = &module, .name = name});
  handles_.emplace(host_stub, &kernels_.back());  // A template may be registered by several translation units.
  handles_.emplace(&kernels_.back(), &kernels_.back());
}

void Registry::add_variable(RegisteredModule& module, const void* host_variable, const char* name) {
  variables_.emplace(host_variable, Variable{&module, name});
}

unsigned Registry::default_arch() const {
  bool some_need_blackwell = false;
  for (const RegisteredModule& module : modules_) {
    if (module.wrapper == nullptr) continue;
    const auto images = ptx_images(registered_fatbin(module.wrapper));
    const bool runs_on_hopper = best_image(images, 90) != nullptr;
    const bool runs_on_blackwell = best_image(images, 100) != nullptr;
    if (runs_on_hopper && !runs_on_blackwell)
      return 90;  // A library may have kernels for each, and choose by the card.
    some_need_blackwell |= runs_on_blackwell && !runs_on_hopper;
  }
  return some_need_blackwell ? 100 : 90;
}

LoadedModule& Registry::load(RegisteredModule& module, Device& device) {
  if (module.loaded != nullptr) return *module.loaded;
  const auto images = ptx_images(registered_fatbin(module.wrapper));
  const PtxImage* image = best_image(images, device.options().arch);
  if (image == nullptr) refuse_images(images, device.options().arch);
  try {
    module.loaded = &device.load(image->ptx());
  } catch (const ptx::ParseError& error) {
    throw CannotTell(host_finding("unsupported", text("cannot read the program's PTX: ", error.what()),
                                  "`cuobjdump -ptx PROGRAM` prints the PTX."));
  }
  module.ptx_arch = image->arch;
  for (const auto& [name, pointer] : module.managed) {
    const auto variable = module.loaded->variables.find(name);
    if (variable == module.loaded->variables.end()) continue;
    *pointer = device.memory().find(variable->second.address)->data;
  }
  return *module.loaded;
}

RegisteredKernel& Registry::find_kernel(const void* handle) {
  const auto entry = handles_.find(handle);
  if (entry == handles_.end()) {
    throw ApiError(handle == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle,
                   host_finding("invalid-launch", "an address that is not a kernel's was used as one",
                                "Pass the address of a __global__ function."));
  }
  return *entry->second;
}

RegisteredKernel& Registry::kernel(const void* handle, Device& device) {
  RegisteredKernel& kernel = find_kernel(handle);
  if (kernel.code != nullptr) return kernel;
  const LoadedModule& module = load(*kernel.module, device);
  const auto code = module.kernels.find(kernel.name);
  if (code == module.kernels.end()) {
    throw ApiError(cudaErrorSymbolNotFound,
                   host_finding("invalid-launch", text("the PTX has no kernel ", demangled(kernel.name)),
                                "A kernel must be instantiated whether or not __CUDA_ARCH__ is defined."));
  }
  kernel.code = &code->second;
  return kernel;
}

LoadedModule::Symbol Registry::variable(const void* host_variable, Device& device) {
  const auto entry = variables_.find(host_variable);
  require(entry != variables_.end(), cudaErrorInvalidSymbol);
  const LoadedModule& module = load(*entry->second.module, device);
  const auto symbol = module.variables.find(entry->second.name);
  require(symbol != module.variables.end(), cudaErrorInvalidSymbol);
  return symbol->second;
}

void Registry::reset() {
  for (RegisteredModule& module : modules_) module.loaded = nullptr;
  for (RegisteredKernel& kernel : kernels_) {
    kernel.code = nullptr;
    kernel.settings = {};
  }
}

}  // namespace tw::sim
