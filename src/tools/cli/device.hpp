// The command's use of the library, on Kokkos' default execution space. This header needs no
// Kokkos, and so neither does the rest of the command.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>
#include <rowfold/detail/plan/selector.hpp>

#include "tools/cli/arguments.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::cli {

struct Analysis {
  detail::Statistics statistics;
  std::string backend;
  Decision decision;
};

/// One vector after another, in the matrix's field.
struct Vectors {
  std::int64_t rows = 0;
  std::int64_t count = 0;
  std::vector<double> values;
};

/// The kernels that multiply by a sparse X, or else by a dense one.
std::vector<std::string> kernel_names(bool sparse);

// These take a real or complex matrix. They start and end Kokkos, so a process may call one, once.

Analysis analyse_on_device(const detail::FileMatrix& matrix, const Arguments& arguments);

/// y = op(matrix) * x. A named kernel gets the options that it needs.
void multiply_on_device(const detail::FileMatrix& matrix, Arguments arguments, const Vectors& x,
                        Vectors& y);

/// A * B, which have the same field.
detail::FileMatrix multiply_on_device(const detail::FileMatrix& A, const detail::FileMatrix& B,
                                      const std::string& kernel);

/// The part of those three that depends on the scalar type. typed.cpp is compiled once for each.
template <detail::Field>
struct Typed {
  static Analysis analyse(const detail::FileMatrix& matrix, const Arguments& arguments);
  static void multiply(const detail::FileMatrix& matrix, const Arguments& arguments,
                       const Vectors& x, Vectors& y);
  static detail::FileMatrix multiply(const detail::FileMatrix& A, const detail::FileMatrix& B,
                                     const SpgemmOptions& options);
};

}  // namespace rowfold::cli
