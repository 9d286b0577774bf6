#include "tools/generators/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace rowfold::generators {

void for_each_chunk(std::int64_t count, std::int64_t chunk,
                    const std::function<void(std::int64_t, std::int64_t)>& body) {
  std::atomic<std::int64_t> next{0};
  const auto work = [&] {
    for (auto at = next.fetch_add(chunk); at < count; at = next.fetch_add(chunk)) {
      body(at, std::min(at + chunk, count));
    }
  };
  if (count <= chunk) return work();
  const auto threads =
      std::clamp<std::int64_t>(std::thread::hardware_concurrency(), 1, count / chunk);
  std::vector<std::future<void>> workers(threads);
#ifdef _OPENMP
  // OpenMP may have bound this thread to one core, and a new thread would inherit that.
#pragma omp parallel for
  for (int i = 0; i < threads; ++i) (workers[i] = std::async(std::launch::deferred, work)).wait();
#else
  // Unlike OpenMP, this does not end the program if no thread can be started.
  for (auto& worker : workers) worker = std::async(work);
#endif
  for (auto& worker : workers) worker.get();
}

}  // namespace rowfold::generators
