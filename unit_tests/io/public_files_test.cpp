// Other projects' test files, from ROWFOLD_TEST_DATA. Each folder's INDEX.tsv lists them.
#include "files.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace rowfold::test {
namespace {

class PublicFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder + "INDEX.tsv")) {
      GTEST_SKIP() << "ROWFOLD_TEST_DATA has no matrix-market/INDEX.tsv";
    }
    std::ifstream lines(folder + "INDEX.tsv");
    std::string line;
    std::getline(lines, line);  // the titles
    while (std::getline(lines, line)) {
      index[line.substr(0, line.find('\t'))] = line.substr(line.rfind('\t') + 1);
    }
    ASSERT_FALSE(index.empty());
  }

  // The matrix, or the message with which it is refused.
  std::string outcome(const std::string& name) const {
    std::string matrix;
    const std::string error =
        error_of([&] { matrix = describe(detail::read_file(folder + name)); });
    return matrix.empty() ? error : matrix;
  }

  const std::string folder = ROWFOLD_TEST_DATA "/matrix-market/";
  std::map<std::string, std::string> index;  // from a file to accept, reject or policy
};

TEST_F(PublicFiles, AreAcceptedOrRejectedAsListed) {
  for (const auto& [name, expect] : index) {
    const std::string file = folder + name;
    const std::string error = error_of([&] { detail::read_file(file); });
    if (expect == "reject") {
      EXPECT_EQ(error.find(file + ':'), 0U) << error;
      EXPECT_EQ(error.find_first_of("123456789", file.size()), file.size() + 1) << error;
    } else if (expect == "accept" || name.rfind("valid/", 0) == 0) {
      EXPECT_EQ(error, "no error");
    }
  }
}

TEST_F(PublicFiles, WithSymmetryEqualTheirExpandedTwins) {
  int twins = 0;
  for (const auto& entry : index) {
    const std::string& name = entry.first;
    const std::string twin = name.substr(0, name.rfind('.')) + "_general.mtx";
    // A skew array leaves out the diagonal, whose zeros its twin stores.
    if (index.count(twin) == 0 || name == "valid/fmm_array_skew-symmetric.mtx") continue;
    EXPECT_EQ(outcome(name), outcome(twin)) << name;
    ++twins;
  }
  EXPECT_GE(twins, 6);
}

TEST_F(PublicFiles, InFreeFormatEqualTheCleanOne) {
  for (const char* name :
       {"valid/fmm_nist_ex1_freeformat.mtx", "valid/fmm_nist_ex1_more_freeformat.mtx",
        "valid/fmm_windows_lineendings_nist_ex1_more_freeformat.mtx"}) {
    EXPECT_EQ(outcome(name), outcome("valid/fmm_nist_ex1.mtx"));
  }
}

TEST_F(PublicFiles, LeftToPolicyHaveTheDocumentedOutcome) {
  const std::string identity = "real 3x3: (1,1)=1 (2,2)=1 (3,3)=1";
  const std::map<std::string, std::string> policies{
      {"valid/fmm_permissive_banner_leading_spaces_eye3.mtx", identity},
      {"valid/fmm_permissive_banner_one_percent_eye3.mtx", identity},
      {"valid/fmm_permissive_lines_indented.mtx", "real 1x1: (1,1)=1"},
      {"valid/fmm_coordinate_hermitian_real_row.mtx", "(1,3)=10 (2,3)=20 (3,1)=10 (3,2)=20"},
      {"valid/fmm_coordinate_symmetric_row_general_dup.mtx", "(3,3)=60"},
      {"valid/fmm_vector_array.mtx", "real 4x1: (1,1)=101 (2,1)=202 (3,1)=0 (4,1)=404"},
      {"valid/fmm_vector_coordinate.mtx", "real 4x1: (1,1)=101 (2,1)=202 (4,1)=404"},
      {"invalid/fmm_overflow_value_gt_float64.mtx", "is too large for a double"},
      {"invalid/fmm_overflow_value_gt_complex128.mtx", "is too large for a double"},
      {"invalid/fmm_overflow_value_gt_int64.mtx", "(3,3)=19223372036854775808"},
  };
  for (const auto& [name, expect] : index) {
    if (expect != "policy") continue;
    ASSERT_EQ(policies.count(name), 1U) << name;
    EXPECT_TRUE(contains(outcome(name), policies.at(name))) << name;
  }
}

TEST_F(PublicFiles, FromPetscAreReadOrRefusedForTheirPrecision) {
  const std::string petsc = ROWFOLD_TEST_DATA "/petsc-binary/";
  if (!std::filesystem::exists(petsc)) GTEST_SKIP() << "ROWFOLD_TEST_DATA has no petsc-binary";
  const detail::FileMatrix real = detail::read_file(petsc + "spd-real-int32-float64");
  const detail::FileMatrix complex = detail::read_file(petsc + "hpd-complex-int32-float64");
  EXPECT_TRUE(contains(describe(real), "real 12x12: (1,1)=4 (1,2)=-1 "));
  EXPECT_TRUE(contains(describe(complex), "complex 12x12: (1,1)=4,0 (1,2)=-1,1 "));
  EXPECT_EQ(real.nnz(), 46);
  EXPECT_EQ(complex.nnz(), 46);
  const std::string single = petsc + "hpd-complex-int64-float32";
  EXPECT_TRUE(contains(error_of([&] { detail::read_file(single); }), "single precision"));
  EXPECT_EQ(describe(detail::read_file("single:" + single)), describe(complex));
}

}  // namespace
}  // namespace rowfold::test
