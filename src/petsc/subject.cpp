#include "subject.hpp"

#include "families.hpp"
#include "solves.hpp"

#include <rowfold/detail/multigrid/numbers.hpp>

#include <petsc/private/matimpl.h>

#include <stdexcept>
#include <tuple>

namespace rowfold::petsc {
namespace {

auto whereabouts(const Rows& A) {
  return std::tuple(A.numRows(), A.numCols(), A.values.size(), A.graph.row_map.data(),
                    A.graph.entries.data(), A.values.data());
}

}  // namespace

bool Subject::follow(Mat A, Place place) {
  const Rows now = rows_of(A, place);
  const bool same = A->nonzerostate == pattern_state_ && whereabouts(now) == whereabouts(given_);
  A_ = A;
  if (!same) {
    place_ = place;
    side_ = is_blocked(A) ? block_size() : 1;
    given_ = now;
    rows_.reset();
    pattern_state_ = A->nonzerostate;
    filled_rows_.reset();
  }
  const std::pair stamp(closed_solve(), as_object(A)->state);
  if (!same || stamp != stamp_ || stamp.first == 0) {
    stamp_ = stamp;
    ++stamps_;
    digest_.reset();
  }
  return same;
}

const Rows& Subject::rows() {
  if (rows_) return *rows_;
  Rows whole = given_;
  if constexpr (is_gpu<Gpu>) {
    if (on_gpu() && 2 * filled_rows() <= given_.numRows()) {  // With a margin to PETSc's own rule.
      own_offsets_ = detail::UntilFinalize<Offsets>(
          new Offsets(detail::from_host(gpu_instance(), offsets_of(A_))));
      whole.graph.row_map = Indices(own_offsets_->data(), own_offsets_->size());
    }
  }
  return rows_.emplace(whole);
}

int Subject::block_size() const {
  return static_cast<int>(A_->rmap->bs);
}

std::int64_t Subject::filled_rows() {
  if (filled_rows_) return *filled_rows_;
  const std::vector<PetscInt> copy = on_gpu() ? offsets_of(A_) : std::vector<PetscInt>();
  const PetscInt* offsets = on_gpu() ? copy.data() : given_.graph.row_map.data();
  std::int64_t filled = 0;
  for (std::int64_t row = 0; row < given_.numRows(); ++row)
    filled += offsets[row + 1] > offsets[row];
  return filled_rows_.emplace(filled);
}

Digest Subject::digest() {
  return digest_ ? *digest_ : digest_.emplace(digests_of({rows()}, place_).front());
}

void Subject::take_digests(const std::vector<Subject*>& subjects) {
  std::vector<Subject*> unread;
  std::vector<Rows> matrices;
  for (Subject* subject : subjects) {
    if (subject->digest_) continue;
    unread.push_back(subject);
    matrices.push_back(subject->rows());
  }
  if (unread.empty()) return;
  const std::vector<Digest> digests = digests_of(matrices, unread.front()->place_);
  for (std::size_t i = 0; i < unread.size(); ++i) unread[i]->digest_ = digests[i];
}

void Subject::audit() {
  const Digest now = digests_of({rows()}, place_).front();
  if (!digest_ || (now.pattern == digest_->pattern && now.values == digest_->values)) return;
  throw std::runtime_error(
      "rowfold: a matrix was changed during KSPSolve without PETSc's knowledge; call "
      "MatAssemblyBegin and MatAssemblyEnd after such a change");
}

}  // namespace rowfold::petsc
