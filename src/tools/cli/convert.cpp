// rowfold convert
#include "io/binary_format.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "io/writers.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/support/load.hpp"
#include "tools/support/progress.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace rowfold::cli {
namespace {

bool names_text(const std::string& path) {
  const std::string ending = detail::lower_case_ending(path);
  return ending == ".mtx" || ending == ".mm" || ending == ".txt" || detail::names_a_stream(path);
}

// An ending such as .bin or .dat names no format, so the file that is there must show its own.
bool holds_another_format(const std::string& path) {
  const std::string ending = detail::lower_case_ending(path);
  if (ending.empty() || ending == ".rowfold" || !std::filesystem::is_regular_file(path))
    return false;
  std::string head(detail::binary_magic);  // stays so if the file is empty
  std::ifstream(path, std::ios::binary).read(head.data(), detail::binary_magic.size());
  return head != detail::binary_magic;
}

}  // namespace

void convert(const Arguments& arguments) {
  detail::Output output(arguments.output);  // first, so that a bad path costs no wait
  if (!names_text(arguments.output) && holds_another_format(arguments.output)) {
    throw tools::UsageError(arguments.output +
                            " is in another format; remove it, or name a .rowfold file");
  }
  const detail::FileMatrix matrix = tools::load(arguments.matrix, arguments.cache);
  tools::ProgressLine progress("Writing", arguments.output, STDOUT_FILENO);
  if (names_text(arguments.output)) {
    write_market(matrix, output, progress.callback());
  } else {
    write_binary(matrix, output, progress.callback());
  }
  output.commit();
}

}  // namespace rowfold::cli
