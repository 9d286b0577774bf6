// The command line of `rowfold`, and the commands that it can name.
#pragma once

#include <rowfold/options.hpp>

#include "tools/support/exit_status.hpp"

#include <string>

namespace rowfold::cli {

struct Arguments {
  void (*command)(const Arguments&) = nullptr;  ///< Without one, `text` is printed.
  std::string text;                             ///< The help, the version or the kernels.
  std::string matrix;
  bool cache = false;
  bool json = false;
  std::string x;  ///< Empty for all ones.
  std::string mode = "N";
  Options options;
  int vectors = 1;
  std::string layout = "left";
  std::string output = "-";
};

/// Throws tools::UsageError.
Arguments parse_arguments(int argc, const char* const* argv);

// Each throws if it fails.
void info(const Arguments& arguments);
void multiply(const Arguments& arguments);
void convert(const Arguments& arguments);

}  // namespace rowfold::cli
