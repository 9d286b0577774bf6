// The binary copy that is kept beside a text file.
#include "files.hpp"
#include "reseal.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

namespace rowfold::test {
namespace {

namespace fs = std::filesystem;

class Cache : public WithFiles {
 protected:
  double value_read(const std::string& file) {
    const auto warn = [&](const std::string& warning) { warnings += warning; };
    return detail::read_file_cached(file, warn).values.at(0);
  }

  // A valid cache that disagrees with its source shows which of the two is read.
  void plant_in_cache(double value) const {
    std::string bytes = contents(cache);
    std::memcpy(&bytes[bytes.size() - 16], &value, sizeof value);
    save(reseal(bytes), fs::path(cache).filename());
  }

  const std::string source = save(market("array real general / 1 1 / 1"));
  const std::string cache = source + ".rowfold-cache";
  std::string warnings;
};

TEST_F(Cache, IsUsedWhileTheSourceIsUnchanged) {
  EXPECT_EQ(value_read(source), 1);
  plant_in_cache(5);
  EXPECT_EQ(value_read(source), 5);
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(listing(), (std::vector<std::string>{"a.mtx", "a.mtx.rowfold-cache"}));
}

// Only the first write to a mapped page changes the file's times.
TEST_F(Cache, IsRebuiltAfterEachEditThroughOneMemoryMap) {
  const std::string text =
      market("array real general / " + std::string(2 << 20, '%') + " / 1 1 / 1");
  const int file = open(save(text).c_str(), O_RDWR);
  auto* const map =
      static_cast<char*>(mmap(nullptr, text.size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  ASSERT_NE(map, MAP_FAILED);
  for (const char digit : {'2', '3'}) {
    map[text.size() - 2] = digit;
    EXPECT_EQ(value_read(source), digit - '0');
    EXPECT_EQ(detail::read_file(cache).values.at(0), digit - '0');
  }
  munmap(map, text.size());
  close(file);
}

TEST_F(Cache, IsNotKeptOfASourceThatChangesWhileItIsRead) {
  const auto warn = [&](const std::string& warning) { warnings += warning; };
  detail::read_file_cached(source, warn,
                           [&](double) { save(market("array real general / 1 1 / 2")); });
  EXPECT_TRUE(contains(warnings, "changed while it was read"));
  EXPECT_FALSE(fs::exists(cache));
}

TEST_F(Cache, IsRebuiltWhenDamaged) {
  value_read(source);
  const std::string good = contents(cache);
  for (const std::string& bad :
       {std::string(), good.substr(0, 60), std::string(good).replace(good.size() - 9, 1, 1, 'x'),
        market("array real general / 1 1 / 9")}) {
    save(bad, fs::path(cache).filename());
    EXPECT_EQ(value_read(source), 1);
    EXPECT_TRUE(contents(cache) == good);
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Cache, NeverStandsInForABrokenOrMissingSource) {
  value_read(source);
  save(market("array real general / 1 1"));
  EXPECT_TRUE(contains(error_of([&] { value_read(source); }), "ends early"));
  fs::remove(source);
  EXPECT_TRUE(contains(error_of([&] { value_read(source); }), "cannot open"));
}

TEST_F(Cache, ThatCannotBeWrittenIsOnlyAWarning) {
  fs::create_directory(cache);  // unlike permissions, this stops root too
  EXPECT_EQ(value_read(source), 1);
  EXPECT_TRUE(contains(warnings, "a.mtx.rowfold-cache: cannot write"));
}

TEST_F(Cache, IsNotWrittenThroughALink) {
  fs::create_symlink(save("precious", "other"), cache);
  EXPECT_EQ(value_read(source), 1);
  EXPECT_EQ(contents(path("other")), "precious");
}

TEST_F(Cache, IsForItsMakerAlone) {
  fs::permissions(source, fs::perms::all);
  fs::permissions(save("an older cache", fs::path(cache).filename()), fs::perms::all);
  value_read(source);
  EXPECT_EQ(fs::status(cache).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Cache, OfAnotherUserIsNotBelieved) {
  value_read(source);
  plant_in_cache(5);
  if (chown(cache.c_str(), geteuid() + 1, getegid()) != 0) GTEST_SKIP() << "needs root";
  EXPECT_EQ(value_read(source), 1);
}

TEST_F(Cache, IsNotMadeOfABinaryFile) {
  EXPECT_EQ(value_read(save(contents(ROWFOLD_IO_SAMPLES "/version-1.rowfold"), "b.rowfold")), 1.5);
  EXPECT_EQ(listing(), (std::vector<std::string>{"a.mtx", "b.rowfold"}));
}

}  // namespace
}  // namespace rowfold::test
