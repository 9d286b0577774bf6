// A file's name, and the words before it that say what a PETSc file leaves open: "real:A.petsc".
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <system_error>

namespace rowfold::detail {

/// Whether anything but a folder has that name. A broken link counts.
inline bool names_a_file(const std::string& path) {
  std::error_code ignored;
  return exists(std::filesystem::symlink_status(path, ignored)) &&
         !std::filesystem::is_directory(path, ignored);
}

struct Reading {
  std::string argument, path;
  std::string symmetry, field, precision;  ///< Empty unless named.

  /// A file that exists wins over a word.
  explicit Reading(const std::string& given) : argument(given), path(given) {
    while (!names_a_file(path) && path.find(':') != std::string::npos) {
      const std::string word = path.substr(0, path.find(':'));
      std::string* named = nullptr;
      if (word == "general" || word == "symmetric" || word == "hermitian") named = &symmetry;
      if (word == "real" || word == "complex") named = &field;
      if (word == "single" || word == "double") named = &precision;
      if (named == nullptr || !named->empty()) return;
      *named = word;
      path.erase(0, word.size() + 1);
    }
  }

  /// The end of a refusal that any of these words would settle.
  std::string advice(std::initializer_list<const char*> words) const {
    std::string names;
    for (const char* word : words)
      names += (names.empty() ? "" : " or ") + (word + (':' + argument));
    return "; to say how it is to be read, name it " + names;
  }
};

}  // namespace rowfold::detail
