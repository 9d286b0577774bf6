#include "spaces.hpp"

#include "objects.hpp"

#include <rowfold/detail/core/compat.hpp>
#include <rowfold/detail/core/lifetime.hpp>

#ifdef ROWFOLD_PETSC_ON_GPUS
#include <petscdevice.h>
#endif

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

namespace rowfold::petsc {
namespace {

using Words = std::vector<std::string>;

#ifdef ROWFOLD_PETSC_ON_GPUS

#ifdef KOKKOS_ENABLE_CUDA
using Stream = cudaStream_t;
#else
using Stream = hipStream_t;
#endif

PetscDeviceContext current_context() {
  PetscDeviceContext context = nullptr;
  check(PetscDeviceContextGetCurrentContext(&context));
  return context;
}

/// Has Kokkos take the GPU that PETSc gives this rank. Empty if there is none.
std::optional<Words> choice_of_gpu() {
  check(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
  const bool fails = PetscDeviceInitialize(PETSC_DEVICE_DEFAULT()) != 0;
  check(PetscPopErrorHandler());
  if (fails || PETSC_DEVICE_DEFAULT() == PETSC_DEVICE_HOST) return std::nullopt;
  PetscDevice device = nullptr;
  PetscInt number = 0;
  check(PetscDeviceContextGetDevice(current_context(), &device));
  check(PetscDeviceGetDeviceId(device, &number));
  return Words{"--kokkos-device-id=" + std::to_string(number)};
}

#else

std::optional<Words> choice_of_gpu() {
  return Words();
}

#endif

bool start_kokkos() {
  const std::optional<Words> choice = detail::kokkos_can_start() ? choice_of_gpu() : std::nullopt;
  if (!choice) return false;
  Words words{"rowfold", "--kokkos-disable-warnings"};
  words.insert(words.end(), choice->begin(), choice->end());
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  auto argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  Kokkos::initialize(argc, argv.data());
  // Not at PetscFinalize, since PETSc can be started again and Kokkos cannot.
  std::atexit([] {
    if (Kokkos::is_initialized()) Kokkos::finalize();
  });
  return true;
}

}  // namespace

bool kokkos_runs() {
  [[maybe_unused]] static const bool started = start_kokkos();
  return Kokkos::is_initialized();
}

#ifdef ROWFOLD_PETSC_ON_GPUS

/// Kokkos takes the GPU even for work on the host, and to wake one takes up to a second.
double price_of_starting() {
  return Kokkos::is_initialized() || PetscDeviceInitialized(PETSC_DEVICE_DEFAULT()) ? 0 : 1;
}

Gpu gpu_instance() {
  static detail::UntilFinalize<Gpu> instance;
  static Stream of_instance{};
  void* handle = nullptr;
  check(PetscDeviceContextGetStreamHandle(current_context(), &handle));
  const Stream stream = *static_cast<Stream*>(handle);
  if (instance && stream == of_instance) return *instance;
  const auto release = [] {  // While the stream still exists.
    instance = {};
    return PetscErrorCode{};
  };
  if (!instance) check(PetscRegisterFinalize(release));
  instance = detail::UntilFinalize<Gpu>(new Gpu(of_instance = stream));
  return *instance;
}

void log_flops(bool on_gpu, double flops) {
  check(on_gpu ? PetscLogGpuFlops(flops) : PetscLogFlops(flops));
}

#else

double price_of_starting() {
  return 0;
}

void log_flops(bool, double flops) {
  check(PetscLogFlops(flops));
}

#endif

}  // namespace rowfold::petsc
