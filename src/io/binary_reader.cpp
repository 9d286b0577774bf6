// Checks the structure as well as the checksum, since other programs may write the format too.
#include "binary_format.hpp"
#include "checksum.hpp"
#include "limits.hpp"
#include "pages.hpp"
#include "pattern_check.hpp"
#include "readers.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace rowfold::detail {
namespace {

class FileMatrixSink final : public MatrixSink {
 public:
  FileMatrix matrix;

  /// Unless the shape is trusted, the arrays grow only as pieces arrive.
  explicit FileMatrixSink(bool trust_shape) : trust_shape_(trust_shape) {}

  void start(const FileShape& shape) override {
    matrix = {shape.rows, shape.cols, shape.field, {}, {}, {}};
    if (!trust_shape_) return;
    reserve_huge(matrix.row_map, shape.rows + 1);
    reserve_huge(matrix.entries, shape.nnz);
    reserve_huge(matrix.values, shape.nnz * doubles_per_entry(shape.field));
  }
  void append_row_map(const std::int64_t* piece, std::size_t count) override {
    matrix.row_map.insert(matrix.row_map.end(), piece, piece + count);
  }
  void append_entries(const std::int32_t* piece, std::size_t count) override {
    matrix.entries.insert(matrix.entries.end(), piece, piece + count);
  }
  void append_values(const double* piece, std::size_t count) override {
    matrix.values.insert(matrix.values.end(), piece, piece + count);
  }

 private:
  bool trust_shape_;
};

class BinaryReader {
 public:
  /// Reads the header. Where the input's size is known, it must be the one that the header implies.
  explicit BinaryReader(Input& input) : input_(input) {
    std::array<char, binary_magic.size()> magic{};
    take(magic.data(), magic.size());
    take(&header_, sizeof header_);
    if (header_.version != 1) {
      fail_file(input_.name(), "the binary format's version is " + std::to_string(header_.version) +
                                   ", and this release of rowfold reads version 1");
    }
    if (field() > Field::complex) fail_damaged("its field is unknown");
    if ((header_.offset_bytes != 4 && header_.offset_bytes != 8) || header_.column_bytes != 4 ||
        header_.value_bytes != 8) {
      fail_damaged("the widths of its numbers are unknown");
    }
    if (std::min({header_.rows, header_.cols, header_.nnz}) < 0 ||
        std::max(header_.rows, header_.cols) > max_dimension || header_.nnz > max_entries) {
      fail_damaged("its sizes are out of range");
    }
    const auto padded = [](std::uint64_t bytes) { return bytes + padding_after(bytes); };
    const std::uint64_t expected = binary_magic.size() + sizeof header_ +
                                   padded((header_.rows + 1) * header_.offset_bytes) +
                                   padded(header_.nnz * header_.column_bytes) +
                                   value_count() * header_.value_bytes + sizeof checksum_.value();
    const std::uint64_t actual = input_.size().value_or(expected);
    if (actual != expected) {
      fail_damaged(std::to_string(expected) + " bytes declared, " + std::to_string(actual) +
                   " found");
    }
  }

  std::uint64_t source_stamp() const { return header_.source_stamp; }

  void stream(MatrixSink& sink) {
    sink.start({header_.rows, header_.cols, header_.nnz, field()});
    if (header_.offset_bytes == 4) {
      stream_pattern(sink, sink.row_map_in_place());
    } else {
      stream_pattern<std::int64_t>(sink, nullptr);
    }
    double* const values = sink.values_in_place();
    stream_array(value_count(), values, [&](const double* piece, std::size_t count) {
      if (values == nullptr) sink.append_values(piece, count);
    });

    const std::uint64_t computed = checksum_.value();
    std::uint64_t stored = 0;
    take(&stored, sizeof stored);
    if (stored != computed) fail_damaged("its checksum does not match");
    char extra = 0;
    if (input_.read(&extra, 1) != 0) fail_damaged("bytes follow its checksum");
  }

 private:
  template <class Offset>
  void stream_pattern(MatrixSink& sink, Offset* in_place) {
    std::vector<Offset> kept;  // checking the columns needs the offsets
    std::vector<std::int64_t> widened;
    if (in_place == nullptr && input_.size()) reserve_huge(kept, header_.rows + 1);
    stream_array(header_.rows + 1, in_place, [&](const Offset* piece, std::size_t count) {
      if (in_place != nullptr) return;
      kept.insert(kept.end(), piece, piece + count);
      widened.assign(piece, piece + count);
      sink.append_row_map(widened.data(), count);
    });
    const Offset* const row_map = in_place != nullptr ? in_place : kept.data();
    if (!offsets_rise_to(header_.nnz, row_map, header_.rows)) {
      fail_damaged("its row offsets do not rise from 0 to the entry count");
    }

    ColumnCheck<Offset> check(row_map, static_cast<std::int32_t>(header_.cols));
    std::int32_t* const entries = sink.entries_in_place();
    stream_array(header_.nnz, entries, [&](const std::int32_t* piece, std::size_t count) {
      if (!check.accepts(piece, count)) fail_damaged("a column is out of range or out of order");
      if (entries == nullptr) sink.append_entries(piece, count);
    });
  }

  template <class T, class Use>
  void stream_array(std::size_t count, T* in_place, Use use) {
    std::vector<T> buffer(std::min(count, binary_piece_bytes / sizeof(T)));
    for (std::size_t done = 0; done < count; done += buffer.size()) {
      T* const piece = in_place != nullptr ? in_place + done : buffer.data();
      const std::size_t length = std::min(buffer.size(), count - done);
      take(piece, length * sizeof(T));
      use(piece, length);
    }
    std::uint64_t padding = 0;
    take(&padding, padding_after(count * sizeof(T)));
  }

  void take(void* data, std::size_t bytes) {
    if (input_.read(data, bytes) != bytes) fail_damaged("it is cut short");
    checksum_.add(data, bytes);
  }

  [[noreturn]] void fail_damaged(const std::string& cause) const {
    fail_file(input_.name(), "the binary file is damaged: " + cause);
  }

  Field field() const { return static_cast<Field>(header_.field); }
  std::size_t value_count() const { return header_.nnz * doubles_per_entry(field()); }

  Input& input_;
  Checksum checksum_;
  BinaryHeader header_;
};

}  // namespace

FileMatrix read_binary(Input& input, std::optional<std::uint64_t> source_stamp) {
  BinaryReader reader(input);
  if (source_stamp && source_stamp != reader.source_stamp()) fail_file(input.name(), "it is stale");
  FileMatrixSink sink(input.size().has_value());
  reader.stream(sink);
  return std::move(sink.matrix);
}

void read_binary(Input& input, MatrixSink& sink) {
  BinaryReader(input).stream(sink);
}

}  // namespace rowfold::detail
