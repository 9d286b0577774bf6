// A file that appears whole or not at all.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Writes to a temporary name in the same folder, which `commit` renames. Without a commit, what
/// was at the path stays as it was. Standard output ("-"), devices and pipes are written directly.
class Output {
 public:
  enum class Kind : std::uint8_t {
    result,       ///< Follows links. A file that it replaces keeps its owner and permissions.
    private_copy  ///< Takes the place of whatever has that name, and only its maker can read it.
  };

  explicit Output(const std::string& path, Kind kind = Kind::result);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  /// Not buffered.
  void write(const void* data, std::size_t bytes);
  void commit();

  /// For a signal handler: removes the temporary file of every live Output.
  static void discard_unfinished() noexcept;

 private:
  void open_temporary(const std::string& target, mode_t permissions);

  std::string name_;
  std::string target_;     // with symbolic links followed
  std::string temporary_;  // empty when writing directly
  int descriptor_ = -1;
};

}  // namespace rowfold::detail
