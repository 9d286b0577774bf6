// A Matrix Market file: its banner, its line of sizes, and its entries.
#include "limits.hpp"
#include "readers.hpp"
#include "scanner.hpp"
#include "triplets.hpp"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <tuple>
#include <utility>

namespace rowfold::detail {
namespace {

struct MarketHeader {
  bool vector = false;  ///< The "vector" extension: one column, whose index is not written.
  bool array = false;
  Field field = Field::real;
  bool is_unsigned = false;  ///< SciPy's extension of the integer field.
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t listed = 0;  ///< How many entries the file claims to list.
};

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

std::int64_t array_entries(const MarketHeader& header) {
  if (header.symmetry == Symmetry::general) return header.rows * header.cols;
  return header.rows * (header.rows + (header.symmetry == Symmetry::skew ? -1 : 1)) / 2;
}

void read_sizes(Scanner& scanner, MarketHeader& header) {
  if (!scanner.find_line()) scanner.fail_at(scanner.line() - 1, "the file ends before its sizes");
  const std::string place = scanner.place(scanner.line());
  const auto size = [&](const char* what, std::int64_t most) {
    return check_limit(place, scanner.integer(what), what, most);
  };
  header.rows = size("row count", max_dimension);
  header.cols = header.vector ? 1 : size("column count", max_dimension);
  header.listed = header.array
                      ? check_limit(place, array_entries(header), "entry count", max_entries)
                      : size("entry count", max_entries);
  scanner.end_line(header.array ? "an array's dimensions" : "the dimensions and the entry count");

  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    scanner.fail("a matrix with symmetry must be square, not " + std::to_string(header.rows) +
                 " by " + std::to_string(header.cols));
  }
  const std::int64_t fillable = header.listed * (header.symmetry == Symmetry::general ? 1 : 2);
  check_sizes(place, header.rows, header.cols, std::min(fillable, max_entries));
}

[[noreturn]] void fail_index(const Scanner& scanner, const char* what, std::int64_t index,
                             std::int64_t count) {
  scanner.fail(std::string("the ") + what + " " + std::to_string(index) + " is outside 1 to " +
               std::to_string(count) + (index == 0 ? "; Matrix Market counts from 1" : ""));
}

std::int32_t read_index(Scanner& scanner, const char* what, std::int64_t count) {
  const std::int64_t index = scanner.integer(what);
  if (index < 1 || index > count) fail_index(scanner, what, index, count);
  return static_cast<std::int32_t>(index - 1);
}

Position read_position(Scanner& scanner, const MarketHeader& header) {
  return {read_index(scanner, "row index", header.rows),
          header.vector ? 0 : read_index(scanner, "column index", header.cols)};
}

// Reads the rest of an entry's line.
Triplets::Value read_value(Scanner& scanner, const MarketHeader& header) {
  const Field field = header.field;
  Triplets::Value value{};
  if (field == Field::pattern) {
    scanner.end_line("indices, since the banner says pattern");
  } else if (field == Field::complex) {
    value = {scanner.real("real part"), scanner.real("imaginary part")};
    scanner.end_line("a real and an imaginary part for each entry");
  } else {
    value[0] = scanner.real("value");
    if (field == Field::integer && !is_whole(value[0])) {
      scanner.fail("the value is not a whole number, but the banner says integer");
    }
    if (header.is_unsigned && value[0] < 0) {
      scanner.fail("the value is negative, but the banner says unsigned-integer");
    }
    scanner.end_line("one value for each entry");
  }
  return value;
}

// An array runs down each column in turn; with symmetry, only through the lower triangle.
class ArrayWalk {
 public:
  explicit ArrayWalk(const MarketHeader& header) : header_(header), at_{first_row(0), 0} {}

  Position next() {
    if (at_.row == header_.rows) at_ = {first_row(at_.col + 1), at_.col + 1};
    return {at_.row++, at_.col};
  }

 private:
  std::int32_t first_row(std::int32_t col) const {
    if (header_.symmetry == Symmetry::general) return 0;
    return header_.symmetry == Symmetry::skew ? col + 1 : col;
  }

  const MarketHeader& header_;
  Position at_;
};

// Mirroring a file that lists both (i, j) and (j, i) would silently double them.
class TriangleCheck {
 public:
  void see(Position position, std::int64_t line) {
    if (position.row < position.col && first_above_ == 0) first_above_ = line;
    if (position.row > position.col && first_below_ == 0) first_below_ = line;
  }

  void finish(const Scanner& scanner, const Triplets& triplets) const {
    if (first_above_ == 0 || first_below_ == 0) return;
    const auto pair = triplets.find_mirrored_pair();
    if (!pair) return;
    const std::string i = std::to_string(pair->row + 1);
    const std::string j = std::to_string(pair->col + 1);
    scanner.fail_at(std::max(first_above_, first_below_),
                    "from here on the file lists both triangles, including (" + i + ", " + j +
                        ") and (" + j + ", " + i + "); list one, or make the banner say general");
  }

 private:
  std::int64_t first_above_ = 0;
  std::int64_t first_below_ = 0;
};

}  // namespace

FileMatrix read_market(Input& input) {
  Scanner scanner(input);
  MarketHeader header;
  read_banner(scanner, header);
  read_sizes(scanner, header);
  const std::string declared =
      std::to_string(header.listed) + (header.listed == 1 ? " entry" : " entries") + " declared, ";

  Triplets triplets(header.field, header.symmetry);
  ArrayWalk walk(header);
  TriangleCheck triangles;
  for (std::int64_t found = 0; found < header.listed; ++found) {
    if (!scanner.find_line()) {
      scanner.fail_at(scanner.line() - 1,
                      "the file ends early: " + declared + std::to_string(found) + " found");
    }
    const Position position = header.array ? walk.next() : read_position(scanner, header);
    triplets.add(position, read_value(scanner, header));
    if (header.symmetry != Symmetry::general) triangles.see(position, scanner.line());
  }
  if (scanner.find_line()) scanner.fail("too many entries: " + declared + "and more follow");
  triangles.finish(scanner, triplets);
  FileMatrix matrix = std::move(triplets).assemble(header.rows, header.cols);
  matrix.from_array = header.array;
  return matrix;
}

}  // namespace rowfold::detail
