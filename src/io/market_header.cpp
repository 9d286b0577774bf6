#include "market_header.hpp"

#include "limits.hpp"
#include "text.hpp"

#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace rowfold::detail {
namespace {

template <class Meaning>
Meaning keyword(Scanner& scanner, const std::string& what,
                std::initializer_list<std::pair<const char*, Meaning>> choices) {
  const std::string_view word = scanner.word();
  std::string names;
  for (const auto& [name, meaning] : choices) {
    if (lower_case(word) == name) return meaning;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  const std::string fault = word.empty() ? "the banner ends before the " + what
                                         : "unknown " + what + " " + in_quotes(word);
  scanner.fail(fault + "; expected one of " + names);
}

void read_banner(Scanner& scanner, MarketHeader& header) {
  if (!scanner.find_line(false)) scanner.fail_at(1, "the file is blank");
  const std::string_view first = scanner.word();
  if (lower_case(first) != "%%matrixmarket" && lower_case(first) != "%matrixmarket") {
    scanner.fail("not a Matrix Market file: it starts with " + in_quotes(first) +
                 ", and not with a banner such as "
                 "\"%%MatrixMarket matrix coordinate real general\"; " +
                 known_formats);
  }
  header.vector = keyword<bool>(scanner, "object", {{"matrix", false}, {"vector", true}});
  header.array = keyword<bool>(scanner, "format", {{"coordinate", false}, {"array", true}});
  std::tie(header.field, header.is_unsigned) =
      keyword<std::pair<Field, bool>>(scanner, "field",
                                      {{"real", {Field::real, false}},
                                       {"double", {Field::real, false}},
                                       {"integer", {Field::integer, false}},
                                       {"unsigned-integer", {Field::integer, true}},
                                       {"complex", {Field::complex, false}},
                                       {"pattern", {Field::pattern, false}}});
  header.symmetry = keyword<Symmetry>(scanner, "symmetry",
                                      {{"general", Symmetry::general},
                                       {"symmetric", Symmetry::symmetric},
                                       {"skew-symmetric", Symmetry::skew},
                                       {"hermitian", Symmetry::hermitian}});
  scanner.end_line("an object, a format, a field and a symmetry");

  if (header.vector && header.symmetry != Symmetry::general) {
    scanner.fail("a vector's symmetry must be general");
  }
  if (header.is_unsigned && header.symmetry == Symmetry::skew) {
    scanner.fail("an unsigned matrix cannot be skew-symmetric");
  }
  if (header.field == Field::pattern) {
    if (header.array) scanner.fail("an array cannot be a pattern");
    if (header.symmetry == Symmetry::skew) scanner.fail("a pattern cannot be skew-symmetric");
  }
}

std::int64_t within(const Scanner& scanner, std::int64_t count, const char* what,
                    std::int64_t most) {
  if (const auto cause = outside_limit(count, what, most)) scanner.fail(*cause);
  return count;
}

std::int64_t array_entries(const MarketHeader& header) {
  if (header.symmetry == Symmetry::general) return header.rows * header.cols;
  return header.rows * (header.rows + (header.symmetry == Symmetry::skew ? -1 : 1)) / 2;
}

void read_sizes(Scanner& scanner, MarketHeader& header) {
  if (!scanner.find_line()) scanner.fail_at(scanner.line() - 1, "the file ends before its sizes");
  const auto size = [&](const char* what, std::int64_t most) {
    return within(scanner, scanner.integer(what), what, most);
  };
  header.rows = size("row count", max_dimension);
  header.cols = header.vector ? 1 : size("column count", max_dimension);
  header.listed = header.array ? within(scanner, array_entries(header), "entry count", max_entries)
                               : size("entry count", max_entries);
  scanner.end_line(header.array ? "an array's dimensions" : "the dimensions and the entry count");

  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    scanner.fail("a matrix with symmetry must be square, not " + std::to_string(header.rows) +
                 " by " + std::to_string(header.cols));
  }
  const std::int64_t fillable = header.listed * (header.symmetry == Symmetry::general ? 1 : 2);
  if (const auto cause = too_many_rows(header.rows, fillable)) scanner.fail(*cause);
}

}  // namespace

MarketHeader read_market_header(Scanner& scanner) {
  MarketHeader header;
  read_banner(scanner, header);
  read_sizes(scanner, header);
  return header;
}

}  // namespace rowfold::detail
