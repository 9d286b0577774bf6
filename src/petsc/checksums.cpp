#include "checksums.hpp"

#include <rowfold/detail/core/lifetime.hpp>
#include <rowfold/detail/matrix/digest.hpp>
#include <rowfold/plan.hpp>

#include <xxhash.h>
#ifdef ROWFOLD_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>  // Redirects the calls to the widest vector unit there is.
#endif

#include <utility>

namespace rowfold::petsc {

/// Job i takes the ith pair of offsets, of columns and of values.
struct DigestPairs {
  detail::CsrRefOf<Rows> A;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Digest& digest) const {
    detail::Digest pattern;
    detail::DigestPattern<decltype(A)::Graph>{A}(i, pattern);
    digest.pattern += pattern.sum;
    if (2 * i >= A.nnz()) return;
    const PetscScalar first = A.values(2 * i),
                      second = A.values(detail::lesser(2 * i + 1, A.nnz() - 1));
    digest.values += detail::mix_value(detail::mix_value(i, first), second);
  }
};

namespace {

template <class View>
std::uint64_t checksum(const View& array, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(array.data(), array.size() * sizeof(*array.data()), seed);
}

template <class Exec>
void take(const Exec& exec, const std::vector<Rows>& matrices, std::vector<Digest>& digests) {
  if constexpr (is_gpu<Exec>) {
    using Slots = Kokkos::View<Digest*, typename Exec::memory_space>;
    static detail::UntilFinalize<Slots> slots(new Slots);
    const char* label = "rowfold::digest";
    if (slots->size() < digests.size())
      *slots = detail::allocate<Slots>(exec, label, digests.size());
    for (std::size_t i = 0; i < matrices.size(); ++i) {
      const Rows& A = matrices[i];
      const std::int64_t pairs = detail::divide_up(detail::greater(A.numRows() + 1, A.nnz()), 2);
      Kokkos::parallel_reduce(label, detail::Range<Exec>(exec, 0, pairs),
                              detail::Merging<Digest, DigestPairs>{{detail::reference_to(A)}},
                              Kokkos::subview(*slots, i));
    }
    Kokkos::deep_copy(exec,
                      Kokkos::View<Digest*, Kokkos::HostSpace>(digests.data(), digests.size()),
                      Kokkos::subview(*slots, std::pair(std::size_t{0}, digests.size())));
    detail::fence(exec, label);
  } else {
    for (std::size_t i = 0; i < matrices.size(); ++i) {
      const Rows& A = matrices[i];
      digests[i] = {checksum(A.graph.entries, checksum(A.graph.row_map)), checksum(A.values)};
    }
  }
}

}  // namespace

std::vector<Digest> digests_of(const std::vector<Rows>& matrices, Place place) {
  std::vector<Digest> digests(matrices.size());
  if (!matrices.empty())
    on_space(place == Place::gpu, [&](const auto& exec) { take(exec, matrices, digests); });
  return digests;
}

}  // namespace rowfold::petsc
