// Writing: files that appear whole or not at all, and text that reads back exactly.
#include "io/output.hpp"
#include "files.hpp"
#include "io/writers.hpp"

#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

namespace rowfold::test {
namespace {

namespace fs = std::filesystem;

class Writing : public WithFiles {
 protected:
  void replace(const std::string& name) const {
    detail::Output output(path(name));
    output.write("new", 3);
    output.commit();
  }

  std::string as_text(const detail::FileMatrix& matrix) const {
    detail::Output output(path("out"));
    write_market(matrix, output);
    output.commit();
    return contents(path("out"));
  }
};

TEST_F(Writing, WithoutACommitNothingChanges) {
  save("old", "kept");
  for (const char* name : {"kept", "fresh"}) detail::Output(path(name)).write("new", 3);
  EXPECT_EQ(contents(path("kept")), "old");
  EXPECT_EQ(listing(), std::vector<std::string>{"kept"});
}

// A cache is written while the command's own output is already open.
TEST_F(Writing, ASignalHandlerCanDiscardOverlappingOutputs) {
  const detail::Output first(path("first"));
  replace("finished");
  const detail::Output last(path("last"));
  ASSERT_EQ(listing().size(), 3U);
  detail::Output::discard_unfinished();
  EXPECT_EQ(listing(), std::vector<std::string>{"finished"});
}

TEST_F(Writing, AReplacedFileKeepsItsPermissionsAndLinks) {
  const auto permissions = fs::perms::owner_all | fs::perms::group_write;
  fs::permissions(save("old", "file"), permissions);
  fs::create_symlink("file", path("link"));
  replace("link");
  EXPECT_EQ(contents(path("file")), "new");
  EXPECT_EQ(fs::status(path("file")).permissions(), permissions);
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(listing(), (std::vector<std::string>{"file", "link"}));
}

TEST_F(Writing, AReplacedFileKeepsItsOwnerAndGroupWhereTheSystemAllows) {
  if (geteuid() != 0) GTEST_SKIP() << "needs root";
  using Access = std::array<unsigned, 3>;  // owner, group, permissions
  fs::permissions(path(""), fs::perms::all);
  const auto replaced_by = [&](uid_t user, gid_t also_in, Access before) {
    EXPECT_EQ(chown(save("old", "file").c_str(), before[0], before[1]), 0);
    chmod(path("file").c_str(), before[2]);
    EXPECT_EXIT(
        {
          if (setgroups(1, &also_in) != 0 || setgid(user) != 0 || setuid(user) != 0) _exit(1);
          replace("file");
          _exit(0);
        },
        testing::ExitedWithCode(0), "");
    struct stat after {};
    stat(path("file").c_str(), &after);
    return Access{after.st_uid, after.st_gid, after.st_mode & ALLPERMS};
  };
  EXPECT_EQ(replaced_by(0, 0, {11, 12, 0640}), (Access{11, 12, 0640}));
  EXPECT_EQ(replaced_by(13, 12, {11, 12, 0660}), (Access{13, 12, 0660}));
  EXPECT_EQ(replaced_by(11, 11, {11, 12, 0664}), (Access{11, 11, 0644}));
}

#ifdef __linux__
TEST_F(Writing, AReplacedFileKeepsItsAccessControlList) {
  // A version, and then tag, permissions and id: the owner and user 7 may read and write.
  const std::array<std::uint32_t, 11> list{2,   0x60001, ~0U, 0x60002, 7,  0x04,
                                           ~0U, 0x60010, ~0U, 0x20,    ~0U};
  const char* const name = "system.posix_acl_access";
  if (setxattr(save("old", "file").c_str(), name, list.data(), sizeof list, 0) != 0) {
    GTEST_SKIP() << "the file system has no such lists";
  }
  replace("file");
  std::array<std::uint32_t, 11> after{};
  getxattr(path("file").c_str(), name, after.data(), sizeof after);
  EXPECT_EQ(after, list);
}
#endif

TEST_F(Writing, ABadPathIsNamedWithItsCause) {
  fs::create_symlink("loop", path("loop"));
  EXPECT_TRUE(contains(error_of([&] { replace("no/file"); }), "no/file: cannot write: No such"));
  EXPECT_TRUE(contains(error_of([&] { replace("."); }), "cannot write: Is a directory"));
  EXPECT_TRUE(contains(error_of([&] { replace("loop"); }), "loop: cannot write: Too many"));
}

TEST_F(Writing, TextKeepsTheField) {
  for (const char* text : {
           "coordinate pattern general / 2 3 2 / 1 3 / 2 1",
           "coordinate integer general / 1 2 2 / 1 1 -3 / 1 2 1000000000000",
           "coordinate real general / 3 1 3 / 1 1 0.1 / 2 1 -0 / 3 1 -inf",
           "coordinate complex general / 1 1 1 / 1 1 5e-324 1e+300",
           "coordinate real general / 0 0 0",
       }) {
    EXPECT_EQ(as_text(read(market(text))), market(text));
  }
  EXPECT_EQ(as_text(read(market("array integer general / 1 1 / 100000000000000000000"))),
            market("coordinate real general / 1 1 1 / 1 1 1e+20"));
}

TEST_F(Writing, AnyDoubleReadsBackExactly) {
  constexpr int count = 20'000;  // several buffers
  detail::FileMatrix matrix{1, count, detail::Field::real, {0, count}, {}, {}};
  std::mt19937_64 random(1);
  for (int col = 0; col < count; ++col) {
    const std::uint64_t bits = random() & ~(std::uint64_t{1} << (52 + col % 11));  // finite
    matrix.entries.push_back(col);
    std::memcpy(&matrix.values.emplace_back(), &bits, sizeof bits);
  }
  EXPECT_TRUE(read(as_text(matrix)).values == matrix.values);
}

}  // namespace
}  // namespace rowfold::test
