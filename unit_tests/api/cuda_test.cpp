// What only a CUDA device shows: graphs, streams, and more entries than 32 bits can count.
#include <support/changes.hpp>
#include <support/reference.hpp>
#include <support/views.hpp>

#include <rowfold/spmv.hpp>

#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

namespace rowfold::test {
namespace {

// One set of types, so that the kernels are compiled once.
using Crs = DeviceMatrix<float, int, std::int64_t>;
using CrsPlan = Plan<Exec, Crs>;
using Vec = Kokkos::View<float*>;

Exec new_stream() {
  return Kokkos::Experimental::partition_space(Exec(), std::vector<int>{1})[0];
}

/// Keeps the work that follows on this stream waiting, so that it is surely still in flight.
void stall(const Exec& exec) {
  const auto sleep = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(5)); };
  ASSERT_EQ(cudaLaunchHostFunc(exec.cuda_stream(), sleep, nullptr), cudaSuccess);
}

/// What an action launches, captured to be run later.
class Graph {
 public:
  template <class Action>
  Graph(const Exec& exec, Action action) : stream_(exec.cuda_stream()) {
    EXPECT_EQ(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_NO_THROW(action());
    EXPECT_EQ(cudaStreamEndCapture(stream_, &graph_), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiateWithFlags(&runnable_, graph_, 0), cudaSuccess);
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    EXPECT_EQ(cudaGraphExecDestroy(runnable_), cudaSuccess);
    EXPECT_EQ(cudaGraphDestroy(graph_), cudaSuccess);
  }

  void launch() const { EXPECT_EQ(cudaGraphLaunch(runnable_, stream_), cudaSuccess); }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

/// A call's vectors on the device.
struct Vectors {
  Call call;
  Vec x = upload<float>(call.x);
  Vec y = upload<float>(call.y);
};

/// The numbers are small integers, so every sum is exact in any order.
class Streams : public testing::TestWithParam<Method> {
 protected:
  void SetUp() override {
    std::vector<std::int64_t> lengths(300, 5);
    lengths[9] = lengths[200] = 5000;
    matrix = draw.matrix(lengths, 70);
    A = upload<float, int, std::int64_t>(matrix);
    if (options) plan = CrsPlan(first, A, *options);
  }

  Vectors vectors(const char* mode) { return {draw_call(draw, matrix, mode)}; }

  /// y += op(A) * x
  void add_product(const Exec& exec, const Vectors& v) const {
    if (!options) return rowfold::spmv(exec, v.call.mode, 1, A, v.x, 1, v.y);
    plan.apply(exec, v.call.mode, 1, v.x, 1, v.y);
  }

  void expect_products(int count, const Vectors& v) const {
    Call call = v.call;
    call.alpha = count;
    call.beta = 1;
    EXPECT_TRUE(matches_reference(matrix, call, download(v.y), 0));
  }

  const std::optional<Options>& options = GetParam().options;
  const Exec first = new_stream();
  const Exec second = new_stream();
  Draw draw{Field::integer};
  Matrix matrix;
  Crs A;
  CrsPlan plan;
};

TEST_P(Streams, APreparedPlanIsCapturedInAGraph) {
  for (const char* mode : {"N", "T"}) {
    const Vectors v = vectors(mode);
    if (options) plan.prepare(second, mode, v.x, v.y);

    const Graph graph(second, [&] { add_product(second, v); });
    expect_products(0, v);
    for (int run = 0; run < 3; ++run) graph.launch();
    expect_products(3, v);
  }
}

TEST_P(Streams, TwoStreamsShareAPlan) {
  for (const char* mode : {"N", "T"}) {
    const Vectors on_first = vectors(mode), on_second = vectors(mode);
    if (options) plan.prepare(first, mode, on_first.x, on_first.y);
    stall(first);
    stall(second);
    for (int run = 0; run < 10; ++run) {
      add_product(first, on_first);
      add_product(second, on_second);
    }
    expect_products(10, on_first);
    expect_products(10, on_second);
  }
}

TEST_P(Streams, APlanIsDestroyedWithWorkInFlight) {
  const Vectors forward = vectors("N"), transposed = vectors("T");
  if (options) plan.prepare(first, "T", transposed.x, transposed.y);
  stall(first);
  for (int run = 0; run < 10; ++run) {
    add_product(first, forward);
    add_product(first, transposed);
  }
  plan = {};
  A = {};
  // These would take over memory that was freed too early, and clear it.
  std::vector<Vec> others;
  for (int size = 64; size < (1 << 22); size *= 2) {
    others.emplace_back(Kokkos::view_alloc(second, "other"), size);
  }
  expect_products(10, forward);
  expect_products(10, transposed);
}

INSTANTIATE_TEST_SUITE_P(, Streams, testing::ValuesIn(all_methods()), method_name);

TEST(Graphs, AHandlesProductFollowsAPatternThatChangesBetweenLaunches) {
  const Exec exec = new_stream();
  Draw draw{Field::integer};
  for (const std::int64_t longest : {4, 30, 5000}) {
    for (const char* mode : {"N", "T"}) {
      std::vector<std::int64_t> lengths(20'000, 4);
      lengths[9] = longest;
      Matrix matrix = with_room(draw.matrix(lengths, 20'000), 200'000);
      const Crs A = upload<float, int, std::int64_t>(matrix);
      const Vectors v{draw_call(draw, matrix, mode)};
      SPMVHandle<Exec, Crs, Vec, Vec> handle;
      const auto multiply = [&] { rowfold::spmv(exec, &handle, mode, 1, A, v.x, 0, v.y); };
      multiply();
      const Graph graph(exec, multiply);
      for (int turn = 0; turn < 3 * kinds_of_change; ++turn) {
        matrix = changed(draw, matrix, static_cast<int>(draw.below(kinds_of_change)));
        Kokkos::deep_copy(A.graph.row_map, upload<std::int64_t>(matrix.row_map));
        Kokkos::deep_copy(A.graph.entries, upload<int>(matrix.entries));
        Kokkos::deep_copy(A.values, upload<float>(matrix.values));
        graph.launch();
        EXPECT_TRUE(matches_reference(matrix, v.call, download(v.y), 0)) << mode << turn;
      }
    }
  }
}

/// A band that wraps around. Values depend on their position, so a truncated one shows.
struct Band {
  static constexpr std::int64_t size = 34000000;
  static constexpr int per_row = 64;
  static constexpr std::int64_t entries = size * per_row;
  static_assert(entries > std::int64_t{1} << 31);

  KOKKOS_FUNCTION static std::int64_t column(std::int64_t position) {
    return (position / per_row + 3 * (position % per_row)) % size;
  }
  KOKKOS_FUNCTION static float value(std::int64_t position) {
    return static_cast<float>(1 + position % 7);
  }
  KOKKOS_FUNCTION static float x(std::int64_t row) { return static_cast<float>(1 + row % 11); }
};

struct FillBand {
  Crs A;
  Vec x;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    A.graph.entries(i) = static_cast<int>(Band::column(i));
    A.values(i) = Band::value(i);
    if (i <= Band::size) A.graph.row_map(i) = i * Band::per_row;
    if (i < Band::size) x(i) = Band::x(i);
  }
};

struct CountRightRows {
  Vec y;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& right) const {
    float sum = 0;
    for (std::int64_t k = row * Band::per_row; k < (row + 1) * Band::per_row; ++k) {
      sum += Band::value(k) * Band::x(Band::column(k));
    }
    if (y(row) == sum) ++right;
  }
};

TEST(HugeMatrix, HasMoreEntriesThanAnIntCounts) {
  std::size_t free_bytes = 0, total_bytes = 0;
  ASSERT_EQ(cudaMemGetInfo(&free_bytes, &total_bytes), cudaSuccess);
  if (free_bytes < 60'000'000'000U) GTEST_SKIP() << "the device has under 60 GB free";

  using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
  const Exec exec;
  const std::int64_t size = Band::size, entries = Band::entries;
  const Crs A = csr(size, size, Kokkos::View<std::int64_t*>("row_map", size + 1),
                    Kokkos::View<int*>("entries", entries), Vec("values", entries));
  const Vec x("x", size), y("y", size);
  Kokkos::parallel_for("fill", Range(exec, 0, entries), FillBand{A, x});

  for (const Method& method : all_methods()) {
    if (method.options && !method.options->kernel.empty()) continue;
    Kokkos::deep_copy(y, -1.0F);
    if (method.options) {
      const CrsPlan plan(exec, A, *method.options);
      plan.apply(exec, "N", 1, x, 0, y);
      RecordProperty(method.name, plan.decision().kernel);
    } else {
      rowfold::spmv(exec, "N", 1, A, x, 0, y);
    }
    std::int64_t right = 0;
    Kokkos::parallel_reduce("check", Range(exec, 0, size), CountRightRows{y}, right);
    EXPECT_EQ(right, size) << method.name;
  }
}

}  // namespace
}  // namespace rowfold::test
