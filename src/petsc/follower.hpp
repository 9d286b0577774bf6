// What the plug-in keeps with one sequential matrix.
#pragma once

#include "lane.hpp"
#include "subject.hpp"

#include <petscmat.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace rowfold::petsc {

class Follower {
 public:
  /// A's own, which A keeps from the first call on.
  static Follower& of(Mat A);
  /// Null if A has none.
  static Follower* find(Mat A);
  static void dismiss(Mat A);

  /// False, with nothing done, if A as it stands is not for rowfold.
  bool serve(Mat A, const Product& product);

  /// Of an A within reach. On aijkokkos, PETSc must have multiplied by A since it changed.
  static Subject& subject_of(Mat A) { return of(A).follow(A, place_of(A)); }

  /// One line for people: which kernel serves A, or will, and why.
  std::string describe(Mat A);

 private:
  Subject& follow(Mat A, Place place);
  std::int64_t least_entries() const;
  /// Null if there is none.
  const char* obstacle(Mat A);
  bool awaits_petsc(Mat A) const;
  std::optional<std::string> describe_lanes() const;

  Settings settings_ = Settings::read();
  Subject subject_;
  PetscObjectState seen_by_petsc_ = -1;
  std::array<std::optional<Lane>, 4> lanes_;  ///< Each direction for a vector, then for a matrix.
};

}  // namespace rowfold::petsc
