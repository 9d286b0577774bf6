// The kinds of matrix that the plug-in serves.
#pragma once

#include "objects.hpp"

#include <petscmat.h>

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace rowfold::petsc {

struct Family {
  const char *sequential, *parallel;
  /// PETSc's function that can give such a matrix a format other than CSR.
  const char* set_format = nullptr;
};

inline constexpr std::array<Family, 5> families{
    {{"seqaij", "mpiaij"},
     {"seqaijkokkos", "mpiaijkokkos"},
     {"seqaijcusparse", "mpiaijcusparse", "MatCUSPARSESetFormat_C"},
     {"seqaijhipsparse", "mpiaijhipsparse", "MatHIPSPARSESetFormat_C"},
     {"seqbaij", "mpibaij"}}};

inline constexpr std::size_t plain_family = 0, blocked_family = 4;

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

/// Of BAIJ, or a subclass of it.
inline bool is_blocked(Mat A) {
  const char* type = as_object(A)->type_name;
  return type != nullptr && std::string_view(type).find("baij") == 3;
}

/// The block of a rank's rows that lies in its own columns. Null before it has been allocated.
inline Mat own_columns_of(Mat A) {
  if (!is_parallel(A)) return A;
  Mat own = nullptr;
  check((is_blocked(A) ? MatMPIBAIJGetSeqBAIJ : MatMPIAIJGetSeqAIJ)(A, &own, nullptr, nullptr));
  return own;
}

}  // namespace rowfold::petsc
