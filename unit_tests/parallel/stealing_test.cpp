// The loop in which a CPU's threads help each other, driven by hand so that any back end tests it.
#include <rowfold/detail/parallel/stealing.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

namespace rowfold::detail {
namespace {

template <class Functor>
StealingKernel<Functor> started(const Functor& functor, std::vector<ShareCursor>& cursors,
                                std::int64_t count) {
  const StealingKernel<Functor> kernel{functor, cursors.data(), count,
                                       static_cast<int>(cursors.size())};
  kernel.reset();
  return kernel;
}

TEST(Stealing, AThreadTakesItsOwnShareFirstAndThenThoseOfLateOnes) {
  std::vector<std::int64_t> order;
  const auto note = [&](std::int64_t task) { order.push_back(task); };
  std::vector<ShareCursor> cursors(3);
  const auto kernel = started(note, cursors, 7);
  for (const int thread : {1, 0, 2}) kernel(thread);
  EXPECT_THAT(order, testing::ElementsAre(2, 3, 4, 5, 6, 0, 1));
}

TEST(Stealing, EveryTaskRunsOnce) {
  for (const int shares : {2, 5, 19}) {
    for (const int count : {0, 1, 18, 19, 20, 5003}) {
      std::vector<std::atomic<int>> runs(count);
      const auto tally = [&](std::int64_t task) { ++runs.at(task); };
      std::vector<ShareCursor> cursors(shares);
      const auto kernel = started(tally, cursors, count);
      std::vector<std::thread> threads(shares);
      for (int own = 0; own < shares; ++own) threads[own] = std::thread(kernel, own);
      for (std::thread& thread : threads) thread.join();
      EXPECT_THAT(std::vector<int>(runs.begin(), runs.end()), testing::Each(1))
          << count << " tasks in " << shares << " shares";
    }
  }
}

struct NoteThread {
  std::thread::id* threads;

  void operator()(std::int64_t task) const { threads[task] = std::this_thread::get_id(); }
};

// A thread should meet the memory that it touched first.
TEST(HostThreads, TakeTheTasksThatKokkosWouldGiveThem) {
  const Kokkos::DefaultHostExecutionSpace exec;
  for (const int count : {0, 1, exec.concurrency()}) {
    std::vector<std::thread::id> ours(count), theirs(count);
    for_each_on_threads("ours", exec, count, NoteThread{ours.data()});
    for_each_index("theirs", exec, count, NoteThread{theirs.data()});
    EXPECT_EQ(ours, theirs);
  }
}

#if KOKKOS_VERSION >= 40400
struct Linger {
  std::atomic<bool>*started, *finished;

  void operator()(std::int64_t) const {
    *started = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    *finished = true;
  }
};

struct ExpectSet {
  std::atomic<bool>* flag;
  void operator()(std::int64_t) const { EXPECT_TRUE(*flag); }
};

TEST(HostThreads, WaitForWhatAnotherLaunchesOnTheSameInstance) {
  const Kokkos::DefaultHostExecutionSpace exec;
  for (const std::int64_t work : {std::int64_t{1}, least_threaded_work}) {
    std::atomic<bool> started{false}, finished{false};
    std::thread other([&] { for_each_index("first", exec, 1, Linger{&started, &finished}); });
    while (!started) std::this_thread::yield();
    for_each_on_host("second", exec, 1, work, ExpectSet{&finished});
    other.join();
  }
}
#endif

#ifdef KOKKOS_ENABLE_OPENMP
// Kokkos' versions differ in what they allow there, so this launches nothing.
TEST(HostThreads, AreLeftToKokkosWithinTheCallersParallelRegion) {
  using Direct = DirectLaunch<Kokkos::OpenMP>;
  EXPECT_TRUE(Direct::allowed());
  bool allowed_within = false;
#pragma omp parallel num_threads(2) reduction(|| : allowed_within)
  allowed_within = Direct::allowed();
  EXPECT_FALSE(allowed_within);
}
#endif

}  // namespace
}  // namespace rowfold::detail
