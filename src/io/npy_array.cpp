// After a magic string, a version and a length comes a Python literal, and then the elements:
//   {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
#include "npy_array.hpp"

#include "limits.hpp"
#include "text.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

namespace rowfold::detail {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::int64_t max_header_bytes = 65535;

/// The literal from just past "'key':", given without blanks and with one kind of quote.
std::string_view after_key(std::string_view literal, const std::string& key) {
  const std::string label = "'" + key + "':";
  const std::size_t at = literal.find(label);
  return at == std::string_view::npos ? std::string_view() : literal.substr(at + label.size());
}

std::optional<std::string_view> between(std::string_view text, char open, char close) {
  const std::size_t end = text.find(close, 1);
  if (end == std::string_view::npos || text.front() != open) return std::nullopt;
  return text.substr(1, end - 1);
}

std::optional<std::vector<std::int64_t>> parse_shape(std::string_view list) {
  std::vector<std::int64_t> shape;
  for (const char *next = list.data(), *const end = next + list.size(); next != end;) {
    const auto [last, error] = std::from_chars(next, end, shape.emplace_back());
    if (error != std::errc() || shape.back() < 0) return std::nullopt;
    next = last;
    if (next != end && *next == 'L') ++next;  // Python 2's long
    if (next != end && *next++ != ',') return std::nullopt;
  }
  return shape;
}

std::optional<NpyHeader> parse_header(std::string literal) {
  literal.erase(std::remove(literal.begin(), literal.end(), ' '), literal.end());
  std::replace(literal.begin(), literal.end(), '"', '\'');
  const auto type = between(after_key(literal, "descr"), '\'', '\'');
  const auto extents = between(after_key(literal, "shape"), '(', ')');
  const auto shape = extents ? parse_shape(*extents) : std::nullopt;
  const std::string_view order = after_key(literal, "fortran_order").substr(0, 4);
  if (!type || type->size() < 2 || !shape || (order != "True" && order != "Fals")) {
    return std::nullopt;
  }
  return NpyHeader{std::string(*type), order == "True", *shape};
}

std::string spell(const std::vector<std::int64_t>& shape) {
  std::string text;
  for (const std::int64_t extent : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + ")";
}

std::optional<Encoding> encoding_of(std::string_view type) {
  using Kind = Encoding::Kind;
  if (type[0] != '<' && type[0] != '>' && type[0] != '|') return std::nullopt;
  const bool big_endian = type[0] == '>';
  const std::string_view name = type.substr(1);
  if (name == "f4" || name == "c8") return Encoding{Kind::floating, 4, big_endian};
  if (name == "f8" || name == "c16") return Encoding{Kind::floating, 8, big_endian};
  if (name == "b1") return Encoding{Kind::unsigned_integer, 1, big_endian};
  for (const std::size_t bytes : {1, 2, 4, 8}) {
    if (name.substr(1) != std::to_string(bytes)) continue;
    if (name[0] == 'i') return Encoding{Kind::signed_integer, bytes, big_endian};
    if (name[0] == 'u') return Encoding{Kind::unsigned_integer, bytes, big_endian};
  }
  return std::nullopt;
}

}  // namespace

std::int64_t NpyHeader::stride(std::size_t axis) const {
  std::int64_t elements = 1;
  for (std::size_t other = 0; other < shape.size(); ++other) {
    if (fortran_order ? other < axis : other > axis) elements *= shape[other];
  }
  return elements;
}

NpyArray::NpyArray(Input& zip, const std::string& name) : input_(zip) {
  if (!zip.open_member(name + ".npy")) {
    fail("the zip holds NumPy arrays, but no " + name +
         ".npy; save a sparse matrix with scipy.sparse.save_npz");
  }
  read_header();
}

void NpyArray::read_header() {
  if (take_from_header(npy_magic.size()) != npy_magic) fail("this is not a NumPy array");
  const int version = static_cast<unsigned char>(take_from_header(2).front());
  if (version < 1 || version > 3) {
    fail("the .npy version is " + std::to_string(version) + ", and rowfold reads 1 to 3");
  }
  const Encoding length_encoding{Encoding::Kind::unsigned_integer, version == 1 ? 2U : 4U, false};
  const std::int64_t length = read_integers(input_, length_encoding, 1, "header").front();
  check_limit(input_.name(), length, "header's length", max_header_bytes);
  const auto header = parse_header(take_from_header(length));
  if (!header) fail("the header does not describe an array of plain numbers");
  header_ = *header;

  std::int64_t bound = 1;  // leaves out extents of 0, so that no stride overflows either
  for (const std::int64_t extent : header_.shape) {
    if (extent > max_entries / bound) {
      fail("the shape " + spell(header_.shape) + " is above the limit of " +
           std::to_string(max_entries) + " entries");
    }
    bound *= std::max<std::int64_t>(extent, 1);
    header_.count *= extent;
  }
}

NpyArray& NpyArray::of_shape(const std::vector<std::int64_t>& shape) {
  if (header_.shape == shape) return *this;
  fail("the array's shape is " + spell(header_.shape) + ", where the matrix needs " + spell(shape));
}

Encoding NpyArray::encoding() const {
  if (const auto encoding = encoding_of(header_.type)) return *encoding;
  fail("the type " + in_quotes(header_.type) +
       " is not read; use boolean, integer, float32, float64, complex64 or complex128");
}

Encoding NpyArray::integer_encoding() const {
  if (field() == Field::integer && !header_.is_boolean()) return encoding();
  fail("the type is " + in_quotes(header_.type) + ", where the matrix needs integers");
}

Field NpyArray::field() const {
  if (encoding().kind != Encoding::Kind::floating) return Field::integer;
  return header_.type[1] == 'c' ? Field::complex : Field::real;
}

std::string NpyArray::text() {
  of_shape({});
  if (header_.type[1] != 'S' && header_.type[1] != 'U') fail("the array does not hold text");
  constexpr std::size_t longest = 64;
  std::string letters = input_.peek(longest);
  input_.skip(longest);
  finish();
  // Padding, and the upper bytes of 'U', which is UTF-32.
  letters.erase(std::remove(letters.begin(), letters.end(), '\0'), letters.end());
  return letters;
}

std::vector<std::int64_t> NpyArray::integers() {
  auto integers = read_integers(input_, integer_encoding(), header_.count, "numbers");
  finish();
  return integers;
}

std::vector<std::int32_t> NpyArray::indices(std::int64_t bound) {
  auto indices = read_indices(input_, integer_encoding(), header_.count, bound, "indices");
  finish();
  return indices;
}

std::vector<double> NpyArray::values() {
  const std::size_t count = header_.count * doubles_per_entry(field());
  std::vector<double> values;
  append_doubles(input_, encoding(), count, values);
  if (values.size() < count) fail_cut_short(input_, "values");
  finish();
  return values;
}

std::string NpyArray::take_from_header(std::size_t bytes) {
  std::string taken(bytes, '\0');
  if (input_.read(taken.data(), bytes) != bytes) fail_cut_short(input_, "header");
  return taken;
}

void NpyArray::finish() {
  if (!input_.peek(1).empty()) fail("the file is damaged: bytes follow the array");
}

void NpyArray::fail(const std::string& cause) const {
  fail_file(input_.name(), cause);
}

}  // namespace rowfold::detail
