// Keeps a program's output off its input, and off the files of other formats.
#pragma once

#include <string>
#include <string_view>

namespace rowfold::tools {

/// Throws UsageError if a MATRIX argument and an output are one regular file, under any names or
/// links. "-" is standard input for the first, and standard output for the second.
void refuse_to_overwrite(const std::string& matrix, const std::string& output);

/// Throws UsageError if the output's ending is that of a known format, other than the `own` ones.
void refuse_other_endings(const std::string& output, std::string_view own);

}  // namespace rowfold::tools
