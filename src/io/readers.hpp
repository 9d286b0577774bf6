// The reader of each format.
#pragma once

#include "input.hpp"
#include "reading.hpp"

#include <cstdint>
#include <optional>

namespace rowfold::detail {

FileMatrix read_market(Input& input);

/// The input must be a zip of arrays, as from scipy.sparse.save_npz.
FileMatrix read_npz(Input& zip);

bool is_petsc(Input& input);
/// Gives the first matrix among the file's objects, or else the first vector, as one column.
FileMatrix read_petsc(Input& input, const Reading& reading);
/// Mirrors an upper triangle if `reading` asks for that, and refuses one if it says nothing.
void complete_triangle(FileMatrix& matrix, const Reading& reading);

/// With a `source_stamp`, refuses a file that has another.
FileMatrix read_binary(Input& input, std::optional<std::uint64_t> source_stamp = std::nullopt);
/// The input's size must be known. If this throws, the sink may already hold part of the matrix.
void read_binary(Input& input, MatrixSink& sink);

}  // namespace rowfold::detail
