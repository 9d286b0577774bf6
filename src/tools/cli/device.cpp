#include "tools/cli/device.hpp"

#include <rowfold/detail/spgemm/selector.hpp>
#include <rowfold/kernels.hpp>

#include "tools/support/load.hpp"
#include "tools/support/progress.hpp"
#include "tools/support/quiet_kokkos.hpp"

namespace rowfold::cli {
namespace {

using detail::Field;
using detail::FileMatrix;

// Calls `work` with the Typed that suits the matrix, while Kokkos runs.
template <class Work>
auto with_kokkos(const FileMatrix& matrix, Work work) {
  tools::require_int_offsets(matrix);
  const tools::QuietKokkos kokkos;
  return matrix.field == Field::complex ? work(Typed<Field::complex>())
                                        : work(Typed<Field::real>());
}

}  // namespace

std::vector<std::string> kernel_names(bool sparse) {
  if (sparse) return {detail::thin::kernel_names.begin(), detail::thin::kernel_names.end()};
  std::vector<std::string> names;
  for (const KernelInfo& kernel : kernels()) names.push_back(kernel.name);
  return names;
}

Analysis analyse_on_device(const FileMatrix& matrix, const Arguments& arguments) {
  const tools::ProgressLine progress("Analysing");
  return with_kokkos(matrix, [&](auto typed) { return typed.analyse(matrix, arguments); });
}

void multiply_on_device(const FileMatrix& matrix, Arguments arguments, const Vectors& x,
                        Vectors& y) {
  Options& options = arguments.options;
  // The few products that follow would never repay it, but the flag asks to see it done.
  if (options.compress) options.expected_calls = 1'000'000;
  for (const KernelInfo& info : kernels()) {
    if (info.name == options.kernel) options.pack = info.needs_pack;
  }
  with_kokkos(matrix, [&](auto typed) { typed.multiply(matrix, arguments, x, y); });
}

FileMatrix multiply_on_device(const FileMatrix& A, const FileMatrix& B, const std::string& kernel) {
  tools::require_int_offsets(B);
  return with_kokkos(A, [&](auto typed) { return typed.multiply(A, B, {kernel}); });
}

}  // namespace rowfold::cli
