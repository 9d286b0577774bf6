// Compressed files, tar and zip archives, and pipes.
#include "files.hpp"

#include <array>
#include <cstddef>
#include <string>
#include <utility>

namespace rowfold::test {
namespace {

constexpr std::array filters{"gzip", "bzip2", "xz", "zstd"};

class Archive : public WithFiles {
 protected:
  const std::string wanted = market("coordinate real general / 2 2 1 / 2 1 1.5");
  const std::string other = market("array real general / 1 1 / 9");
  const std::string expected = "real 2x2: (2,1)=1.5";
};

TEST_F(Archive, EveryCompressionIsKnownByItsContent) {
  EXPECT_EQ(describe(read_from_pipe(wanted)), expected);
  for (const char* filter : filters) {
    SCOPED_TRACE(filter);
    EXPECT_EQ(describe(read(compress(wanted, filter))), expected);
    EXPECT_EQ(describe(read_from_pipe(compress(wanted, filter))), expected);
    EXPECT_EQ(describe(read(tar({{"m/m.mtx", wanted}}, filter))), expected);
  }
}

TEST_F(Archive, StreamsFromParallelCompressorsAreJoined) {
  for (const char* filter : filters) {
    const std::string parts =
        compress(wanted.substr(0, 20), filter) + compress(wanted.substr(20), filter);
    EXPECT_EQ(describe(read(parts)), expected) << filter;
  }
}

TEST_F(Archive, ADownloadCutAnywhereIsRefused) {
  for (const char* filter : filters) {
    for (const std::string& whole :
         {compress(wanted, filter), tar({{"m/m.mtx", wanted}, {"m/m_b.mtx", other}}, filter)}) {
      for (std::size_t size = 0; size < whole.size(); size += size + 16 < whole.size() ? 7 : 1) {
        EXPECT_TRUE(contains(refusal(whole.substr(0, size)), "a.mtx")) << filter << " " << size;
      }
    }
  }
}

TEST_F(Archive, AChangedByteNeverGivesAnotherMatrix) {
  // A checksum is optional in zstd, and libarchive writes none.
  for (const char* filter : {"gzip", "bzip2", "xz"}) {
    const std::string whole = compress(wanted, filter);
    for (std::size_t at = 0; at < whole.size(); ++at) {
      std::string changed = whole;
      changed[at] ^= 1;
      // A byte that means nothing, such as one of gzip's date, may pass.
      error_of([&] { EXPECT_EQ(describe(read(changed)), expected) << filter << " " << at; });
    }
  }
}

TEST_F(Archive, TheChecksumOfGzipIsVerified) {
  const std::string long_tail(300'000, '%');
  for (std::string bytes :
       {compress(wanted, "gzip"), tar({{"m/m.mtx", wanted}, {"m/notes", long_tail}}, "gzip")}) {
    bytes[bytes.size() - 8] ^= 1;
    EXPECT_EQ(refusal(bytes), "a.mtx: the compressed file or archive is damaged or cut short");
  }
}

// A decompressor fills 64 or 128 KiB at a time, and the tar's end may lie before its last piece.
TEST_F(Archive, TheChecksumIsReachedPastAnyPadding) {
  const std::string archive = tar({{"m/m.mtx", wanted + std::string(125'000, '%')}});
  for (const std::size_t size : {131'072, 131'584, 133'120, 262'144, 400'384}) {
    const std::string padded = archive + std::string(size - archive.size(), '\0');
    for (const auto& [filter, from_end] : {std::pair("gzip", 8), {"bzip2", 3}, {"xz", 30}}) {
      std::string bytes = compress(padded, filter);
      EXPECT_EQ(describe(read(bytes)), expected);
      bytes[bytes.size() - from_end] ^= 1;
      EXPECT_TRUE(contains(refusal(bytes), "damaged")) << filter << " " << size;
    }
    // A last frame with the header's checksum flag, one empty block, and a wrong checksum.
    const std::string frame("\x28\xB5\x2F\xFD\x24\0\1\0\0\x99\xE9\xD8\x51", 13);
    std::string bytes = compress(padded, "zstd") + frame;
    EXPECT_EQ(describe(read(bytes)), expected);
    bytes.back() ^= 1;
    EXPECT_TRUE(contains(refusal(bytes), "damaged")) << "zstd " << size;
  }
}

TEST_F(Archive, EndlessZerosAreRefused) {
  EXPECT_TRUE(contains(error_of([] { detail::read_file("/dev/zero"); }), "holds no .mtx file"));
}

TEST_F(Archive, AMemberThatWasUpdatedIsNeverReadStale) {
  for (const auto& [older, newer] : Members{{"m/m.mtx", "m/m.mtx"},
                                            {"m/m.mtx", "./m/m.mtx"},
                                            {"m.mtx", "m.mtx"},
                                            {"./m.mtx", "m.mtx"}}) {
    const std::string both = "an older " + older + " and a newer " + newer;
    for (const std::string& stale : {other, other + "broken"}) {
      const Members members{{older, stale}, {"README", "text"}, {newer, wanted}};
      EXPECT_TRUE(contains(refusal(tar(members)), both));
      EXPECT_TRUE(contains(refusal(tar(members, "xz")), both));
      EXPECT_TRUE(contains(refusal(zip(members)), both));
      EXPECT_TRUE(contains(refusal(tar({{older, stale}}) + tar({{newer, wanted}})), both));
    }
  }
  const Members extra_updated{{"m/m.mtx", wanted}, {"m/m_b.mtx", other}, {"m/m_b.mtx", other}};
  EXPECT_EQ(describe(read(tar(extra_updated))), expected);
}

TEST_F(Archive, AZipIsReadHoweverItIsPacked) {
  for (const char* options : {"compression=store", "compression=deflate", "zip64"}) {
    const std::string whole = zip({{"m.mtx", wanted}, {"__MACOSX/._m.mtx", "x"}}, options);
    EXPECT_EQ(describe(read(whole)), expected) << options;
    EXPECT_EQ(describe(read(compress(whole, "gzip"))), expected) << options;
    EXPECT_EQ(describe(read(compress(whole, "xz"))), expected) << options;
  }
}

TEST_F(Archive, ACutOrChangedZipIsRefused) {
  std::string bytes = zip({{"m.mtx", wanted}}, "compression=store");
  for (std::size_t size = 4; size < bytes.size(); ++size) {
    EXPECT_TRUE(contains(refusal(bytes.substr(0, size)), "damaged or cut short")) << size;
  }
  bytes[bytes.find("1.5")] = '2';
  EXPECT_TRUE(contains(refusal(bytes), "damaged or cut short"));
}

TEST_F(Archive, ASoundFileThatCannotBeUnpackedIsNotCalledDamaged) {
  // A zstd frame that asks for a window of 2 GiB, and has one block that is stored as it is.
  const std::string long_window = std::string("\x28\xB5\x2F\xFD\0\xA8", 6) +
                                  static_cast<char>(1 + 8 * 4) + std::string(2, '\0') + "%%Ma";
  std::string deflate64 = zip({{"m.mtx", wanted}});
  deflate64[8] = deflate64[deflate64.find("PK\1\2") + 10] = 9;
  for (const auto& [bytes, cause] : Members{
           {long_window, "zstd -d --long=31"},
           {deflate64, "Unsupported ZIP compression method"},
           {zip({{"m.mtx", wanted}}, "encryption=traditional"), "Passphrase required"},
           {zip({}), "holds no .mtx file"},
       }) {
    EXPECT_TRUE(contains(refusal(bytes), cause));
    EXPECT_FALSE(contains(refusal(bytes), "damaged"));
  }
}

TEST_F(Archive, TheMainMatrixIsChosen) {
  const Members suite_sparse{
      {"m/", ""}, {"m/m_b.mtx", other}, {"m/m.mtx", wanted}, {"m/m_coord.mtx", other}};
  EXPECT_EQ(describe(read_from_pipe(tar(suite_sparse, "gzip"))), expected);
  for (const Members& members : {
           suite_sparse,
           Members{{"./m_b/m_b_b.mtx", other}, {"./m_b/m_b.mtx", wanted}},
           Members{{"m_b.mtx", other}, {"m.mtx", wanted}},
           Members{{"README", "text"}, {"d.mtx/", ""}, {"d/._M.MTX", "x"}, {"d/M.MTX", wanted}},
       }) {
    EXPECT_EQ(describe(read(tar(members, "gzip"))), expected) << members.back().first;
    EXPECT_EQ(describe(read(zip(members))), expected) << members.back().first;
    EXPECT_EQ(describe(read_from_pipe(zip(members))), expected) << members.back().first;
  }
}

TEST_F(Archive, AnUnclearChoiceIsNotGuessed) {
  EXPECT_TRUE(contains(refusal(tar({{"p.mtx", wanted}, {"q.mtx", other}})), "no main matrix"));
  EXPECT_TRUE(contains(refusal(zip({{"p.mtx", wanted}, {"q.mtx", other}})), "no main matrix"));
  EXPECT_TRUE(contains(refusal(tar({{"p/p.mtx", wanted}, {"q/q.mtx", other}})),
                       "two main matrices, p/p.mtx and q/q.mtx"));
}

TEST_F(Archive, AnotherFormatIsRefusedWithTheListOfThoseRead) {
  using namespace std::string_literals;
  const std::string boeing = "A title    KEY\n  3  1  1  1\nrua  1  1  1  0\n(1I8) (1I8) (1E9.2)\n";
  for (const std::string& bytes :
       {boeing, "0 4 0 4\n0 0 1.5\n"s, "MATLAB 5.0 MAT-file" + std::string(109, ' ') + "\17\0\0\0"s,
        "\x89HDF\r\n\x1A\n"s, tar({{"m/m.rb", boeing}}, "gzip"), zip({{"m.mat", boeing}})}) {
    EXPECT_TRUE(contains(refusal(bytes), "rowfold reads Matrix Market, SciPy's save_npz, PETSc's"));
  }
}

TEST_F(Archive, AMessageNamesTheMember) {
  EXPECT_TRUE(contains(refusal(tar({{"m/m.mtx", wanted + "1"}})), "a.mtx(m/m.mtx):4: too many"));
}

}  // namespace
}  // namespace rowfold::test
