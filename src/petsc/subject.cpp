#include "subject.hpp"

#include "objects.hpp"
#include "solves.hpp"

#include <petsc/private/matimpl.h>
#include <xxhash.h>
#ifdef ROWFOLD_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>  // Redirects the calls to the widest vector unit there is.
#endif

#include <stdexcept>
#include <tuple>

namespace rowfold::petsc {
namespace {

auto place_of(const Rows& A) {
  return std::tuple(A.numRows(), A.numCols(), A.values.size(), A.graph.row_map.data(),
                    A.graph.entries.data(), A.values.data());
}

template <class View>
std::uint64_t checksum(const View& array, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(array.data(), array.size() * sizeof(*array.data()), seed);
}

Digest digest_of(const Rows& A) {
  return {checksum(A.graph.entries, checksum(A.graph.row_map)), checksum(A.values)};
}

}  // namespace

std::optional<Rows> Subject::rows_of(Mat A) {
  if (!has_type(A, {MATSEQAIJ}) || !A->assembled || A->factortype || A->structure_only) {
    return std::nullopt;
  }
  const PetscInt *offsets = nullptr, *columns = nullptr;
  PetscScalar* values = nullptr;
  check(MatSeqAIJGetCSRAndMemType(A, &offsets, &columns, &values, nullptr));
  const PetscInt rows = A->rmap->n;
  const auto entries = static_cast<std::size_t>(offsets[rows]);
  return Rows(rows, A->cmap->n, Indices(offsets, rows + 1), Indices(columns, entries),
              Values(values, entries));
}

bool Subject::follow(Mat A, const Rows& now) {
  const bool same = A->nonzerostate == pattern_state_ && place_of(now) == place_of(rows_);
  if (!same) {
    rows_ = now;
    pattern_state_ = A->nonzerostate;
    filled_rows_.reset();
  }
  block_size_ = static_cast<int>(A->rmap->bs);
  const std::pair stamp(closed_solve(), as_object(A)->state);
  if (!same || stamp != stamp_ || stamp.first == 0) {
    stamp_ = stamp;
    ++stamps_;
    digest_.reset();
  }
  return same;
}

std::int64_t Subject::filled_rows() {
  if (filled_rows_) return *filled_rows_;
  std::int64_t filled = 0;
  for (std::int64_t row = 0; row < rows_.numRows(); ++row) {
    filled += rows_.graph.row_map(row + 1) > rows_.graph.row_map(row);
  }
  return filled_rows_.emplace(filled);
}

Digest Subject::digest() {
  return digest_ ? *digest_ : digest_.emplace(digest_of(rows_));
}

void Subject::audit() const {
  const Digest now = digest_of(rows_);
  if (!digest_ || (now.pattern == digest_->pattern && now.values == digest_->values)) return;
  throw std::runtime_error(
      "rowfold: a matrix was changed during KSPSolve without PETSc's knowledge; call "
      "MatAssemblyBegin and MatAssemblyEnd after such a change");
}

}  // namespace rowfold::petsc
