// The kinds of AIJ matrix that the plug-in serves.
#pragma once

#include "objects.hpp"

#include <petscmat.h>

#include <array>
#include <cstddef>
#include <optional>

namespace rowfold::petsc {

struct Family {
  const char *sequential, *parallel;
  /// PETSc's function that can give such a matrix a format other than CSR.
  const char* set_format = nullptr;
};

inline constexpr std::array<Family, 4> families{
    {{"seqaij", "mpiaij"},
     {"seqaijkokkos", "mpiaijkokkos"},
     {"seqaijcusparse", "mpiaijcusparse", "MatCUSPARSESetFormat_C"},
     {"seqaijhipsparse", "mpiaijhipsparse", "MatHIPSPARSESetFormat_C"}}};

/// A matrix that has been given another format has a function of this name.
inline constexpr const char* mark_of_another_format = "rowfold_not_csr";

/// Its place in `families`.
inline std::optional<std::size_t> family_of(Mat A) {
  for (std::size_t i = 0; i < families.size(); ++i) {
    if (has_type(A, {families[i].sequential, families[i].parallel})) return i;
  }
  return std::nullopt;
}

inline bool is_parallel(Mat A) {
  const auto family = family_of(A);
  return family && has_type(A, {families[*family].parallel});
}

}  // namespace rowfold::petsc
