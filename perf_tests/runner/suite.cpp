#include "runner/suite.hpp"

#include "runner/matrix_files.hpp"
#include "tools/generators/parallel.hpp"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace rowfold::bench {
namespace {

constexpr std::int64_t enlarged_entries = 30'000'000;

using Names = std::vector<std::string>;

struct Members {
  std::optional<Names> real;  ///< Every real matrix in the folder, unless they are named.
  Names enlarged;
  Names generated;  ///< Each generator's defaults are its size in the suite.
  std::string enlarged_group = "enlarged";
  std::string generated_group = "generated";
  std::string real_group = "real";
};

Members members_of(const Settings& settings) {
  if (settings.suite == Suite::values) {
    const Names own{"G3_circuit",  "Andrews",   "bcsstk16",     "ex15",        "shallow_water1",
                    "nlevp_gun_M", "Maragal_6", "qp_cont300_A", "lp_stocfor3", "lp_maros_r7",
                    "cnr-2000",    "dblp-2010", "USA-road-FLA"};
    if (settings.true_size) return {own, {}, {}};
    return {
        Names(),
        own,
        {"laplace-7", "laplace-27", "diffusion-7", "diffusion-27", "elasticity", "convection-7"},
        "own",
        "model"};
  }
  if (settings.suite == Suite::meshes) {
    Members meshes{Names(), {}, {}};
    for (const std::string family : {"poisson", "solid"}) {
      for (const char* part : {"", "-shuffled", "-prolong", "-restrict", "-coarse"})
        meshes.real->push_back(family + part);
    }
    meshes.real->insert(meshes.real->end(), {"quadratic", "flow"});
    meshes.real_group = "other";
    return meshes;
  }
  if (settings.suite == Suite::shapes) {
    return {Names{"bcsstk16", "Andrews", "shallow_water1", "cit-HepPh", "wave"},
            {"G3_circuit", "wave", "bcsstk33", "dblp-2010"},
            {"uniform", "stencil-7", "ragged-fem"}};
  }
  return {std::nullopt,
          {"G3_circuit", "cnr-2000", "USA-road-FLA", "ego-Twitter", "wave", "dblp-2010",
           "soc-Slashdot0902", "bundle1_pattern", "bcsstk33", "bcsstk16", "rajat01", "qp_boyd1_A"},
          {"uniform", "power-law", "rmat", "stencil-7", "stencil-27", "ragged-fem", "band",
           "diagonal"}};
}

bool has(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

struct File {
  std::string path;
  std::string name;
  generators::Matrix content;
  std::exception_ptr failure;

  const generators::Matrix& matrix() const {
    if (failure) std::rethrow_exception(failure);
    return content;
  }
};

using Files = std::vector<std::shared_ptr<File>>;

Files read_files(const Settings& settings, const Members& members) {
  Files files;
  for (const std::string& path : matrix_files(settings.suite_folder)) {
    const std::string name = matrix_name(path);
    if ((settings.keeps(name, members.real_group) && (!members.real || has(*members.real, name))) ||
        (settings.keeps(name, members.enlarged_group) && has(members.enlarged, name))) {
      files.push_back(std::make_shared<File>(File{path, name, {}, {}}));
    }
  }
  generators::for_each_chunk(static_cast<std::int64_t>(files.size()), 1, [&](auto index, auto) {
    File& file = *files[index];
    try {
      file.content = read_matrix(file.path, settings.cache, settings.values == Values::own);
    } catch (const std::exception&) {
      file.failure = std::current_exception();
    }
  });
  return files;
}

/// A file that is missing fails only when it is loaded.
std::shared_ptr<File> find_file(const Files& files, const std::string& name,
                                const std::string& folder) {
  for (const auto& file : files) {
    if (file->name == name) return file;
  }
  const std::runtime_error missing(folder + ": the suite's matrix " + name + " is missing");
  return std::make_shared<File>(File{{}, name, {}, std::make_exception_ptr(missing)});
}

Files real_files(const Files& files, const Members& members, const std::string& folder) {
  Files real;
  if (members.real) {
    for (const std::string& name : *members.real) real.push_back(find_file(files, name, folder));
  } else {
    std::copy_if(files.begin(), files.end(), std::back_inserter(real),
                 [](const auto& file) { return !file->content.is_complex; });
  }
  return real;
}

}  // namespace

std::vector<Source> suite(const Settings& settings) {
  const Members members = members_of(settings);
  const Files files = read_files(settings, members);
  std::vector<Source> sources;
  const auto add = [&](Source source) {
    if (settings.keeps(source.name, source.group)) sources.push_back(std::move(source));
  };
  for (const auto& file : real_files(files, members, settings.suite_folder)) {
    add({file->name, members.real_group, [file] { return file->matrix(); }});
  }
  for (const std::string& name : members.enlarged) {
    add({name, members.enlarged_group, [file = find_file(files, name, settings.suite_folder)] {
           return generators::enlarge(file->matrix(), enlarged_entries);
         }});
  }
  for (const std::string& name : members.generated) {
    add(generated(name, members.generated_group, settings.values == Values::own));
  }
  return sources;
}

}  // namespace rowfold::bench
