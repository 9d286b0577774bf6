// rowfold-time-ordinals MATRIX...: what 64-bit ordinals and offsets cost at each level. Prints a
// CSV with a line for each matrix.
#include <rowfold/spmv.hpp>

#include "runner/matrix_files.hpp"
#include "runner/median.hpp"
#include "runner/records.hpp"
#include "tools/generators/generators.hpp"
#include "tools/support/load.hpp"
#include "tools/support/program.hpp"
#include "tools/support/quiet_kokkos.hpp"
#include "tools/support/upload.hpp"

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

namespace rowfold::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Numbers = Kokkos::View<double*>;
using Call = std::function<void()>;

template <class T, class From>
tools::DeviceArray<T> on_device(const From& numbers) {
  const std::vector<T> converted(numbers.begin(), numbers.end());
  return tools::upload<T>(converted.data(), converted.size());
}

template <class Index>
Call product(const detail::FileMatrix& file, const std::optional<Options>& options, Numbers x,
             Numbers y) {
  const auto A = csr(file.rows, file.cols, on_device<Index>(file.row_map),
                     on_device<Index>(file.entries), on_device<double>(file.values));
  if (!options) return [=] { spmv(Exec(), "N", 1, A, x, 0, y); };
  const auto plan = std::make_shared<Plan<Exec, std::decay_t<decltype(A)>>>(Exec(), A, *options);
  return [=] { plan->apply(Exec(), "N", 1, x, 0, y); };
}

double seconds(const Call& call, int calls) {
  const auto batch = [&] {
    for (int done = 0; done < calls; ++done) call();
    Kokkos::fence();
  };
  batch();  // It fills the caches.
  const Kokkos::Timer timer;
  batch();
  return timer.seconds() / calls;
}

/// The time with 64 bits over that with 32: the median of rounds in which they take turns.
double cost(const detail::FileMatrix& file, const std::optional<Options>& options) {
  constexpr int rounds = 15;
  constexpr double batch_seconds = 0.005;
  const Numbers x = on_device<double>(generators::random_values(file.cols, 2));
  const Numbers y("y", file.rows), wide_y("y", file.rows);
  const Call narrow = product<int>(file, options, x, y);
  const Call wide = product<std::int64_t>(file, options, x, wide_y);
  const int calls = 1 + static_cast<int>(batch_seconds / seconds(narrow, 1));
  std::vector<double> ratios(rounds);
  for (double& ratio : ratios) ratio = seconds(wide, calls) / seconds(narrow, calls);

  const auto one = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  const auto other = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), wide_y);
  const auto agree = [](double a, double b) { return std::abs(a - b) <= 1e-8 * (1 + std::abs(b)); };
  if (!std::equal(one.data(), one.data() + one.size(), other.data(), agree))
    throw std::runtime_error("the two products disagree");
  return median(ratios);
}

}  // namespace
}  // namespace rowfold::bench

int main(int argc, char** argv) {
  using namespace rowfold;  // NOLINT(google-build-using-namespace)
  if (argc < 2) {
    std::fputs("usage: rowfold-time-ordinals MATRIX...\n", stderr);
    return 2;
  }
  return tools::run_program("rowfold-time-ordinals", [&] {
    const tools::QuietKokkos kokkos;
    Options live, packing;
    live.live_pattern = packing.pack = true;
    std::puts("matrix,no handle,handle,Plan,pack");
    for (int argument = 1; argument < argc; ++argument) {
      detail::FileMatrix file = tools::load(argv[argument], false);
      tools::require_int_offsets(file);
      file.values = generators::random_values(file.entries.size(), 1);
      std::fputs(bench::csv_text(bench::matrix_name(argv[argument])).c_str(), stdout);
      for (const auto& options : {std::optional<Options>(), {live}, {Options()}, {packing}})
        std::printf(",%.2f", bench::cost(file, options));
      std::puts("");
    }
    return tools::done;
  });
}
