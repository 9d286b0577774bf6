// The writer of each format. As text, a number is the shortest that reads back as the same double.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include "output.hpp"

#include <cstdint>

namespace rowfold::detail {

void write_binary(const FileMatrix& matrix, Output& output, const Progress& progress = {},
                  std::uint64_t source_stamp = 0);

/// Writes Matrix Market's coordinate form, row by row and without symmetry.
void write_market(const FileMatrix& matrix, Output& output, const Progress& progress = {});

/// Writes what comes before the entries of the coordinate form.
void write_market_sizes(const FileShape& shape, Output& output);

/// Writes the array form. `values` holds shape.nnz entries, one column after another.
void write_market_array(const FileShape& shape, const double* values, Output& output,
                        const Progress& progress = {});

}  // namespace rowfold::detail
