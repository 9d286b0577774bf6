// Moves the elements of a vector between their owners and the ranks whose rows have those columns.
#pragma once

#include "levels.hpp"
#include "objects.hpp"
#include "spaces.hpp"

#include <rowfold/detail/multigrid/numbers.hpp>

#include <petscsf.h>

#include <cstdint>
#include <type_traits>
#include <vector>

namespace rowfold::petsc {

template <class T>
struct AddReceived {
  /// Element `shared[i]` has received the terms from `starts[i]` up to `starts[i + 1]`.
  const PetscInt *shared, *starts;
  const T* terms;
  T* y;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    for (PetscInt k = starts[i]; k < starts[i + 1]; ++k) y[shared[i]] += terms[k];
  }
};

template <class Exec, class T>
class Halo {
 public:
  explicit operator bool() const { return static_cast<bool>(graph_); }

  /// Collective, for a parallel matrix. `add_to_owners` needs `both_ways`, and then `allocate`.
  void connect(const Blocks& A, bool both_ways) {
    PetscLayout columns = nullptr;
    check(MatGetLayouts(A.whole, nullptr, &columns));
    check(PetscSFCreate(PetscObjectComm(as_object(A.whole)), graph_.receive()));
    check(PetscSFSetGraphLayout(graph_.get(), columns, A.ghost_count, nullptr, PETSC_COPY_VALUES,
                                const_cast<PetscInt*>(A.ghosts)));
    if (!both_ways) return;
    columns_ = columns->n;
    check(PetscSFComputeDegreeBegin(graph_.get(), &readers_));
    check(PetscSFComputeDegreeEnd(graph_.get(), &readers_));
    check(PetscSFGetMultiSF(graph_.get(), &term_by_term_));
  }

  void allocate(const Exec& exec) {
    std::vector<PetscInt> shared, starts{0};
    for (PetscInt column = 0; column < columns_; ++column) {
      if (readers_[column] == 0) continue;
      shared.push_back(column);
      starts.push_back(starts.back() + readers_[column]);
    }
    shared_ = detail::from_host(exec, shared);
    starts_ = detail::from_host(exec, starts);
    terms_ = detail::zeros<T>(exec, starts.back());
  }

  /// Does `meanwhile` while the ghosts are on their way.
  template <class Element, class Work>
  void fetch(const Element* owned, Element* ghosts, Work meanwhile) const {
    const PetscMemType memory = memory_type<Exec>();
    check(PetscSFBcastWithMemTypeBegin(graph_.get(), mpi_type<Element>(), memory, owned, memory,
                                       ghosts, MPI_REPLACE));
    meanwhile();
    check(PetscSFBcastEnd(graph_.get(), mpi_type<Element>(), owned, ghosts, MPI_REPLACE));
  }

  /// On a GPU, PETSc would add only its own type of number.
  void add_to_owners(const Exec& exec, const T* ghosts, T* y) const {
    const PetscMemType memory = memory_type<Exec>();
    check(PetscSFReduceWithMemTypeBegin(term_by_term_, mpi_type<T>(), memory, ghosts, memory,
                                        terms_.data(), MPI_REPLACE));
    check(PetscSFReduceEnd(term_by_term_, mpi_type<T>(), ghosts, terms_.data(), MPI_REPLACE));
    detail::for_each_index("rowfold::halo", exec, shared_.size(),
                           AddReceived<T>{shared_.data(), starts_.data(), terms_.data(), y});
  }

 private:
  template <class Element>
  static MPI_Datatype mpi_type() {
    if (std::is_same_v<Element, PetscScalar>) return MPIU_SCALAR;
    return std::is_same_v<Element, float> ? MPI_FLOAT : MPI_SHORT;
  }

  Owned<PetscSF, PetscSFDestroy> graph_;
  /// The graph owns these: one with a root for each ghost, and how many ranks read each column.
  PetscSF term_by_term_ = nullptr;
  const PetscInt* readers_ = nullptr;
  PetscInt columns_ = 0;
  detail::Numbers<Exec, PetscInt> shared_, starts_;
  detail::Numbers<Exec, T> terms_;
};

}  // namespace rowfold::petsc
