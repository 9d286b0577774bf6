// The list of generators, and the parser of `name:key=value,key=value`.
#include "io/reading.hpp"
#include "tools/generators/families.hpp"
#include "tools/generators/generators.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <locale>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace rowfold::generators {
namespace {

struct Parameter {
  std::string name;
  std::string fallback;  // A number, or the name of an earlier parameter.
  int least = 1;
  int most = std::numeric_limits<int>::max();
  bool whole = true;
};

struct Arguments {
  std::map<std::string, double> values;

  double real(const std::string& name) const { return values.at(name); }
  int operator[](const std::string& name) const { return static_cast<int>(real(name)); }
};

struct Generator {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  Pattern (*make)(const Arguments&);
  std::vector<double> (*values)(const Pattern&, const Arguments&) = nullptr;
};

template <int Points>
Pattern make_stencil(const Arguments& a) {
  return stencil(Points, a["side"]);
}

Pattern make_ragged_fem(const Arguments& a) {
  return ragged_fem(a["side"], a["unknowns"], a.real("keep"), a["seed"]);
}

const std::vector<Generator>& all_generators() {
  static const Parameter rows{"rows", "1000000"};
  static const Parameter cols{"cols", "rows"};
  static const Parameter per_row{"per-row", "32", 0};
  static const Parameter seed{"seed", "1", 0};
  static const std::vector<Parameter> mesh{
      {"side", "80"}, {"unknowns", "3"}, {"keep", "0.55", 0, 1, false}, seed};
  static const std::vector<Generator> list{
      {"uniform",
       "equal rows of random columns; `empty` is the share of rows left empty",
       {rows, cols, per_row, {"empty", "0", 0, 1, false}, seed},
       [](const Arguments& a) {
         return uniform(a["rows"], a["cols"], a["per-row"], a.real("empty"), a["seed"]);
       }},
      {"power-law",
       "random columns; row lengths fall as rank^-exponent and are shuffled",
       {rows, cols, per_row, {"exponent", "0.885", 0, 10, false}, seed},
       [](const Arguments& a) {
         return power_law(a["rows"], a["cols"], a["per-row"], a.real("exponent"), a["seed"]);
       }},
      {"rmat",
       "an R-MAT graph of 2^scale shuffled vertices, with repeated edges merged",
       {{"scale", "21", 0, 30}, {"per-row", "16", 0}, seed},
       [](const Arguments& a) { return rmat(a["scale"], a["per-row"], a["seed"]); }},
      {"stencil-5",
       "a square grid; each point and its 4 neighbours",
       {{"side", "2000"}},
       make_stencil<5>},
      {"stencil-7",
       "a cubic grid; each point and its 6 neighbours",
       {{"side", "160"}},
       make_stencil<7>},
      {"stencil-27",
       "a cubic grid; each point and its 26 neighbours",
       {{"side", "128"}},
       make_stencil<27>},
      {"ragged-fem", "a cubic grid of nodes; each of 26 neighbours is kept with chance `keep`",
       mesh, make_ragged_fem},
      {"band",
       "`width` full diagonals around the main one",
       {rows, {"width", "33"}},
       [](const Arguments& a) { return band(a["rows"], a["width"]); }},
      {"diagonal",
       "one entry in each row",
       {{"rows", "10000000"}},
       [](const Arguments& a) { return band(a["rows"], 1); }},
      {"wheel",
       "the diagonal, with a dense first row and first column",
       {rows},
       [](const Arguments& a) { return wheel(a["rows"]); }},
      {"dense-block",
       "dense square blocks along the diagonal",
       {{"rows", "500000"}, {"block", "64"}},
       [](const Arguments& a) { return dense_block(a["rows"], a["block"]); }},
      {"laplace-7",
       "stencil-7 with constant coefficients: 6 on the diagonal, -1 beside it",
       {{"side", "160"}},
       make_stencil<7>,
       [](const Pattern& p, const Arguments&) { return laplace_values(p, 6); }},
      {"laplace-27",
       "stencil-27 with constant coefficients: 26 on the diagonal, -1 beside it",
       {{"side", "128"}},
       make_stencil<27>,
       [](const Pattern& p, const Arguments&) { return laplace_values(p, 26); }},
      {"diffusion-7",
       "stencil-7, symmetric, with a random weight for each edge",
       {{"side", "160"}, seed},
       make_stencil<7>,
       [](const Pattern& p, const Arguments& a) { return diffusion_values(p, 6, a["seed"]); }},
      {"diffusion-27",
       "stencil-27, symmetric, with a random weight for each edge",
       {{"side", "128"}, seed},
       make_stencil<27>,
       [](const Pattern& p, const Arguments& a) { return diffusion_values(p, 26, a["seed"]); }},
      {"elasticity", "ragged-fem with random symmetric values", mesh, make_ragged_fem,
       [](const Pattern& p, const Arguments& a) { return symmetric_values(p, a["seed"]); }},
      {"convection-7",
       "stencil-7 with every value random",
       {{"side", "160"}, seed},
       make_stencil<7>,
       [](const Pattern& p, const Arguments& a) {
         return random_values(p.entries.size(), a["seed"]);
       }},
  };
  return list;
}

template <class Item>
const Item* find_named(const std::vector<Item>& items, std::string_view name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

template <class Item>
const Item& require_named(const std::vector<Item>& items, std::string_view name, const char* kind) {
  if (const Item* found = find_named(items, name)) return *found;
  std::string names;
  for (const Item& item : items) names += (names.empty() ? "" : ", ") + item.name;
  throw std::invalid_argument(std::string("unknown ") + kind + " '" + std::string(name) +
                              "'; choose from " + names);
}

double parse_value(const Parameter& parameter, const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double value = 0;
  const bool is_number = (stream >> value) && stream.eof();
  if (!is_number || value < parameter.least || value > parameter.most ||
      (parameter.whole && value != std::floor(value))) {
    throw std::invalid_argument(parameter.name + " must be a " + (parameter.whole ? "whole " : "") +
                                "number from " + std::to_string(parameter.least) + " to " +
                                std::to_string(parameter.most) + ", not '" + text + "'");
  }
  return value;
}

Arguments parse_arguments(const Generator& generator, const std::string& list) {
  std::map<std::string, double> values;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) {
    const auto equals = item.find('=');
    if (equals == std::string::npos) {
      throw std::invalid_argument("expected key=value, not '" + item + "'");
    }
    const auto key = std::string_view(item).substr(0, equals);
    const auto& parameter = require_named(generator.parameters, key, "parameter");
    if (!values.emplace(parameter.name, parse_value(parameter, item.substr(equals + 1))).second) {
      throw std::invalid_argument(parameter.name + " is given twice");
    }
  }
  for (const Parameter& parameter : generator.parameters) {
    const auto earlier = values.find(parameter.fallback);
    values.emplace(parameter.name, earlier != values.end()
                                       ? earlier->second
                                       : parse_value(parameter, parameter.fallback));
  }
  return {values};
}

Matrix make_matrix(const std::string& spec, bool with_values) {
  const auto colon = spec.find(':');
  try {
    const auto name = std::string_view(spec).substr(0, colon);
    const auto& generator = require_named(all_generators(), name, "generator");
    const Arguments arguments =
        parse_arguments(generator, colon == std::string::npos ? "" : spec.substr(colon + 1));
    Matrix matrix{generator.make(arguments)};
    if (with_values && generator.values != nullptr) {
      matrix.values = generator.values(matrix.pattern, arguments);
    }
    return matrix;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(spec + ": " + error.what());
  }
}

}  // namespace

bool is_spec(const std::string& argument) {
  if (detail::names_a_file(detail::Reading(argument).path)) return false;
  const auto colon = argument.find(':');
  // A misspelt generator deserves the list of names, and not "no such file".
  return find_named(all_generators(), argument.substr(0, colon)) != nullptr ||
         (argument.find('=', colon) != std::string::npos &&
          argument.find('/') == std::string::npos);
}

Pattern generate(const std::string& spec) {
  return make_matrix(spec, false).pattern;
}

Matrix generate_with_values(const std::string& spec) {
  return make_matrix(spec, true);
}

bool has_values(const std::string& spec) {
  const Generator* const generator = find_named(all_generators(), spec.substr(0, spec.find(':')));
  return generator != nullptr && generator->values != nullptr;
}

std::string help() {
  std::string text = "Generators, with their defaults (any parameter may be left out):\n";
  for (const Generator& generator : all_generators()) {
    text += "  " + generator.name;
    char separator = ':';
    for (const Parameter& parameter : generator.parameters) {
      text += separator + parameter.name + '=' + parameter.fallback;
      separator = ',';
    }
    text += "\n      " + generator.summary + '\n';
  }
  return text;
}

}  // namespace rowfold::generators
