// Keeps the ranks of a cycle in step when some of them cannot go on.
#pragma once

#include <petscsys.h>

#include <new>

namespace rowfold::petsc {

/// Why a copy of a cycle cannot go on. All ranks throw it together.
struct Refusal {
  const char* cause;
};

inline bool everywhere(MPI_Comm comm, bool here) {
  int holds = here ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_MIN, comm);
  return holds != 0;
}

/// For work that is not collective, and may run out of memory.
template <class Work>
void on_each_rank(MPI_Comm comm, Work work) {
  bool done = true;
  try {
    work();
  } catch (const std::bad_alloc&) {
    done = false;
  }
  if (!everywhere(comm, done)) throw Refusal{"there is no memory for a copy"};
}

}  // namespace rowfold::petsc
