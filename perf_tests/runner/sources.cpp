#include "runner/sources.hpp"

#include "runner/levels.hpp"
#include "runner/matrix_files.hpp"
#include "runner/suite.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>

namespace rowfold::bench {
namespace {

bool needs_values(const Settings& settings) {
  if (settings.values) return settings.values == Values::own;
  return settings.keeps_contender(compressed_contender);
}

void add_file(const std::string& path, const Settings& settings, std::vector<Source>& sources) {
  const std::string name = matrix_name(path);
  const bool taken = std::any_of(sources.begin(), sources.end(),
                                 [&](const Source& source) { return source.name == name; });
  sources.push_back({taken ? path : name, "other",
                     [path, cache = settings.cache, with_values = needs_values(settings)] {
                       return read_matrix(path, cache, with_values);
                     }});
}

void add_argument(const std::string& argument, const Settings& settings,
                  std::vector<Source>& sources) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(argument, ignored)) {
    if (!generators::is_spec(argument)) return add_file(argument, settings, sources);
    sources.push_back(generated(argument, "other", needs_values(settings)));
  } else {
    try {
      for (const std::string& path : matrix_files(argument)) add_file(path, settings, sources);
    } catch (const std::exception&) {
      const auto fail = [error = std::current_exception()]() -> generators::Matrix {
        std::rethrow_exception(error);
      };
      sources.push_back({argument, "other", fail});
    }
  }
}

}  // namespace

Source generated(const std::string& spec, const std::string& group, bool with_values) {
  return {spec, group, [=] {
            return with_values ? generators::generate_with_values(spec)
                               : generators::Matrix{generators::generate(spec)};
          }};
}

std::vector<Source> list_sources(const Settings& settings) {
  std::vector<Source> own;
  for (const std::string& argument : settings.matrices) add_argument(argument, settings, own);

  std::vector<Source> sources;
  if (!settings.suite_folder.empty()) sources = suite(settings);
  for (const Source& source : own) {
    if (settings.keeps(source.name, source.group)) sources.push_back(source);
  }
  return sources;
}

}  // namespace rowfold::bench
