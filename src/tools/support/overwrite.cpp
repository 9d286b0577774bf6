#include "tools/support/overwrite.hpp"

#include "io/reading.hpp"
#include "io/text.hpp"
#include "tools/support/exit_status.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <utility>

namespace rowfold::tools {
namespace {

std::optional<std::pair<dev_t, ino_t>> regular_file_at(const std::string& path, int stream) {
  struct stat status {};
  const int failed = path == "-" ? fstat(stream, &status) : stat(path.c_str(), &status);
  if (failed != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void refuse_to_overwrite(const std::string& matrix, const std::string& output) {
  if (output == "-" && (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDONLY) return;
  const auto file = regular_file_at(detail::Reading(matrix).path, STDIN_FILENO);
  if (!file || file != regular_file_at(output, STDOUT_FILENO)) return;
  throw UsageError((output == "-" ? "standard output" : output) +
                   ": the output would overwrite MATRIX");
}

void refuse_other_endings(const std::string& output, std::string_view own) {
  constexpr std::string_view known =
      ".7z .bz2 .gz .lz .lz4 .lzma .rar .tar .tbz2 .tgz .txz .xz .z .zip .zst "
      ".coo .crs .csc .csr .dimacs .edges .gr .graph .ij .info .m .mat .mm .mtx .npy .npz .petsc "
      ".cha .csa .cua .hb .psa .pua .rb .rra .rsa .rua .rza .rowfold .rowfold-cache .tuning "
      ".arrow .csv .feather .h5 .hdf .hdf5 .jld .jld2 .json .nc .ods .parquet .pickle .pkl .pt "
      ".rda .rdata .rds .tsv .xls .xlsx .xml .yaml .yml .pdf .png .svg .vtk .vtu ";
  const std::string ending = detail::lower_case_ending(output) + ' ';
  if (ending == " " || known.find(ending) == known.npos) return;
  if ((std::string(own) + ' ').find(ending) != std::string::npos) return;
  throw UsageError("this command writes no " + ending + "file there, only " + std::string(own));
}

}  // namespace rowfold::tools
