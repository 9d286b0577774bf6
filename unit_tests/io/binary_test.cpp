// The binary format.
#include "files.hpp"
#include "io/binary_format.hpp"
#include "io/writers.hpp"
#include "reseal.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::test {
namespace {

using detail::Field;
using detail::FileMatrix;

// Written by the first release. Never write it again: it stands for the files that users keep.
constexpr const char* version_1 = ROWFOLD_IO_SAMPLES "/version-1.rowfold";
constexpr const char* version_1_matrix = "complex 4x5: (1,1)=1.5,-2 (1,5)=0,0 (3,2)=5e-324,1e+300";

class Binary : public WithFiles {
 protected:
  std::string encode(const FileMatrix& matrix) const {
    detail::Output output(path("out"));
    write_binary(matrix, output);
    output.commit();
    return contents(path("out"));
  }
};

template <class Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

TEST_F(Binary, Version1StillReads) {
  EXPECT_EQ(describe(detail::read_file(version_1)), version_1_matrix);
  EXPECT_EQ(describe(read(compress(contents(version_1), "zstd"))), version_1_matrix);
}

TEST_F(Binary, TheWriterStillWritesVersion1) {
  EXPECT_TRUE(encode(detail::read_file(version_1)) == contents(version_1));
}

TEST_F(Binary, WideOffsetsRead) {
  std::string offsets;
  for (const std::int64_t offset : {0, 2, 2, 3, 3}) offsets += bytes_of(offset);
  std::string bytes = contents(version_1).replace(48, 24, offsets);
  bytes[13] = 8;
  EXPECT_EQ(describe(read(reseal(bytes))), version_1_matrix);
}

TEST_F(Binary, EveryFieldAndShapeComesBack) {
  for (const char* text : {
           "coordinate pattern general / 3 3 2 / 2 3 / 3 1",
           "coordinate integer general / 1 2 1 / 1 2 -7",
           "array real general / 2 2 / nan / -0 / inf / 0.1",
           "coordinate real general / 3 0 0",
           "coordinate real general / 0 0 0",
       }) {
    const FileMatrix matrix = read(market(text));
    EXPECT_EQ(describe(read(encode(matrix))), describe(matrix));
  }
}

TEST_F(Binary, AnyChangedByteOrLengthIsRefused) {
  const std::string whole = contents(version_1);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 2;
    EXPECT_TRUE(contains(refusal(changed), "a.mtx:")) << at;
    EXPECT_TRUE(contains(refusal(whole.substr(0, at)), "a.mtx:")) << at;
  }
  EXPECT_TRUE(contains(refusal(whole + '\0'), "144 bytes declared, 145 found"));
  EXPECT_TRUE(contains(refusal(compress(whole + '\0', "gzip")), "bytes follow its checksum"));
}

TEST_F(Binary, ALaterVersionIsNamed) {
  EXPECT_TRUE(contains(refusal(reseal(contents(version_1).replace(8, 1, 1, 2))), "version is 2"));
}

TEST_F(Binary, AHeaderIsNotTrustedWithAnAllocation) {
  const std::string huge =
      reseal(contents(version_1).replace(32, 8, bytes_of(std::int64_t{1} << 47)));
  EXPECT_TRUE(contains(refusal(huge), "bytes declared, 144 found"));
  EXPECT_TRUE(contains(refusal(compress(huge, "gzip")), "damaged"));
}

TEST_F(Binary, ARightChecksumDoesNotExcuseAWrongStructure) {
  const auto refusal_of = [&](const FileMatrix& matrix) { return refusal(encode(matrix)); };
  EXPECT_TRUE(contains(refusal_of({2, 3, Field::pattern, {1, 1, 2}, {0, 1}, {}}), "row offsets"));
  EXPECT_TRUE(contains(refusal_of({2, 3, Field::pattern, {0, 3, 2}, {0, 1}, {}}), "row offsets"));
  EXPECT_TRUE(contains(refusal_of({2, 3, Field::pattern, {0, 1, 1}, {0, 1}, {}}), "row offsets"));
  EXPECT_TRUE(contains(refusal_of({2, 3, Field::pattern, {0, 1, 2}, {0, 3}, {}}), "a column"));
  EXPECT_TRUE(contains(refusal_of({2, 3, Field::pattern, {0, 1, 2}, {0, -1}, {}}), "a column"));
  EXPECT_TRUE(contains(refusal_of({2, 3, Field::pattern, {0, 0, 2}, {1, 1}, {}}), "a column"));
  // The fall into the last row must not be excused once for each empty row before it.
  EXPECT_TRUE(
      contains(refusal_of({3, 3, Field::pattern, {0, 1, 1, 3}, {2, 1, 0}, {}}), "a column"));
}

TEST_F(Binary, ColumnsAreCheckedAcrossPieces) {
  constexpr int piece = detail::binary_piece_bytes / sizeof(std::int32_t);
  for (const int fall : {piece - 1, piece, piece + 1}) {
    FileMatrix matrix{2, piece + 2, Field::pattern, {0, fall, piece + 3}, {}, {}};
    for (int at = 0; at < piece + 3; ++at) matrix.entries.push_back(at % fall);
    EXPECT_TRUE(read(encode(matrix)).entries == matrix.entries);
    matrix.row_map[1] = fall + 1;
    EXPECT_TRUE(contains(refusal(encode(matrix)), "out of order"));
  }
}

}  // namespace
}  // namespace rowfold::test
