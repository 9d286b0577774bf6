// A launch that overlaps the end of the kernel before it: CUDA's programmatic dependent launch.
//
// The blocks are placed once that kernel's own have ended, and wait for all its writes before they
// read anything, so the stream's order holds. A small product takes little more than its launch,
// and this hides a quarter of it. A kernel could let the next one's blocks in sooner, but they
// would then crowd the processors that happened to be free, which cost an H100 up to a quarter.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/core/scalars.hpp>

#include <Kokkos_Core.hpp>

#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace rowfold::detail {

template <class Exec>
inline constexpr bool launches_early = false;

/// Calls `functor(i)` for each i below `count`, in blocks as the Kokkos::LaunchBounds allow. It is
/// static, as its kernel is, since each source file has its own pointers to the locks of atomics.
template <class Bounds, class Exec, class Functor>
static void launch_early(const Exec& exec, std::int64_t count, const Functor& functor);

// It needs compute capability 9.0, and graphs capture it from CUDA 12.3 on.
#if defined(KOKKOS_ENABLE_CUDA) && defined(__NVCC__) && CUDART_VERSION >= 12030 && \
    (defined(KOKKOS_ARCH_HOPPER) || defined(KOKKOS_ARCH_BLACKWELL)) && KOKKOS_VERSION >= 40200

template <>
inline constexpr bool launches_early<Kokkos::Cuda> = true;

namespace gpu {

template <unsigned Threads, unsigned Blocks, class Functor>
static __global__ __launch_bounds__(Threads,
                                    Blocks) void run_early(const __grid_constant__ Functor functor,
                                                           std::int64_t count) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  const std::int64_t i = std::int64_t{blockIdx.x} * Threads + threadIdx.x;
  if (i < count) functor(i);
}

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("rowfold: a launch failed: ") + cudaGetErrorString(status));
}

/// Scratch and the L1 cache share one memory. Sets aside what the resident blocks take, no more.
template <class Function>
bool leave_cache(const Kokkos::Cuda& exec, Function kernel, int threads) {
  cudaFuncAttributes needs{};
  check(cudaFuncGetAttributes(&needs, kernel));
  if (needs.sharedSizeBytes == 0) return true;
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0));
  const cudaDeviceProp& card = exec.cuda_device_prop();
  const auto percent = 100 * blocks * (needs.sharedSizeBytes + card.reservedSharedMemPerBlock) /
                       card.sharedMemPerMultiprocessor;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                             lesser(static_cast<int>(percent), 100)));
  return true;
}

/// Atomics on types of under four bytes take a lock, and the first launch of a source file must
/// tell the device where the locks are. That copy waits, so it cannot be made while a graph is
/// captured.
[[maybe_unused]] static void announce_locks(cudaStream_t stream) {
  static std::atomic<bool> done{false};
  if (done) return;
  cudaStreamCaptureStatus capture{};
  check(cudaStreamIsCapturing(stream, &capture));
  if (capture != cudaStreamCaptureStatusNone) return;
  desul::ensure_cuda_lock_arrays_on_device();
  done = true;
}

}  // namespace gpu

template <class Bounds, class Exec, class Functor>
static void launch_early(const Exec& exec, std::int64_t count, const Functor& functor) {
  constexpr unsigned threads = Bounds::maxTperB;
  const auto kernel = gpu::run_early<threads, Bounds::minBperSM, Functor>;
  gpu::check(cudaSetDevice(exec.cuda_device()));
  [[maybe_unused]] static const bool configured = gpu::leave_cache(exec, kernel, threads);
  gpu::announce_locks(exec.cuda_stream());

  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t launch{};
  launch.gridDim = static_cast<unsigned>(divide_up(count, threads));
  launch.blockDim = threads;
  launch.stream = exec.cuda_stream();
  launch.attrs = &overlap;
  launch.numAttrs = 1;
  gpu::check(cudaLaunchKernelEx(&launch, kernel, functor, count));
}

#endif

}  // namespace rowfold::detail
