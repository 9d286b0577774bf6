// The same caller of Kokkos Kernels, with rowfold::kokkos_kernels and without. A right result says
// nothing of who gave it, so each test also counts rowfold's launches.
#include "caller.hpp"
#include "problem.hpp"
#include "support/events.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <stdexcept>

namespace rowfold::test {
namespace {

std::ptrdiff_t count_ours(const Labels& labels) {
  return std::count_if(labels.begin(), labels.end(), is_ours);
}

/// Checks the result, and returns the number of rowfold's launches.
template <Build build, class T>
std::ptrdiff_t launches(const Call<T>& call, typename T::Handle* handle = nullptr,
                        const Exec* exec = nullptr) {
  const auto expected = expected_of(call);
  const Events events = record([&] { multiply<build>(exec, handle, call); });
  EXPECT_TRUE(read(call.y) == expected) << "in mode " << call.mode;
  return count_ours(events.kernels);
}

template <class T>
void check_every_form_and_mode(bool is_taken) {
  const Exec instance;
  for (const Exec* exec : {&instance, static_cast<const Exec*>(nullptr)}) {
    for (const char* mode : {"N", "C", "T", "H"}) {
      const auto call = make_call<T>(mode);
      typename T::Handle ours, theirs;
      EXPECT_EQ(launches<Build::linked>(call, nullptr, exec) > 0, is_taken) << mode;
      EXPECT_EQ(launches<Build::linked>(call, &ours, exec) > 0, is_taken) << mode;
      EXPECT_EQ(launches<Build::plain>(call, nullptr, exec), 0) << mode;
      EXPECT_EQ(launches<Build::plain>(call, &theirs, exec), 0) << mode;
    }
  }
}

TEST(BackEnd, TakesOneVector) {
  check_every_form_and_mode<OneVector>(true);
}

TEST(BackEnd, TakesComplexNumbers) {
  check_every_form_and_mode<ComplexVector>(true);
}

TEST(BackEnd, TakesBothLayouts) {
  check_every_form_and_mode<LeftVectors>(true);
  check_every_form_and_mode<RightVectors>(true);
}

TEST(BackEnd, TakesBlocks) {
  check_every_form_and_mode<BlockVectors>(true);
}

TEST(BackEnd, LeavesIntegers) {
  check_every_form_and_mode<IntegerVector>(false);
}

TEST(BackEnd, LeavesTheNativeAlgorithms) {
  // Kokkos Kernels calls itself again for a single column.
  for (const int vectors : {1, 3}) {
    for (const auto algorithm : {KokkosSparse::SPMV_NATIVE, KokkosSparse::SPMV_NATIVE_MERGE_PATH}) {
      LeftVectors::Handle handle(algorithm);
      EXPECT_EQ(launches<Build::linked>(make_call<LeftVectors>("N", vectors), &handle), 0);
    }
    for (const auto algorithm : {KokkosSparse::SPMV_BSR_V41, KokkosSparse::SPMV_BSR_V42}) {
      BlockVectors::Handle handle(algorithm);
      EXPECT_EQ(launches<Build::linked>(make_call<BlockVectors>("N", vectors), &handle), 0);
    }
  }
  OneVector::Handle may_call_a_vendor(KokkosSparse::SPMV_MERGE_PATH);
  EXPECT_GT(launches<Build::linked>(make_call<OneVector>("N"), &may_call_a_vendor), 0);
}

TEST(BackEnd, LeavesAProductInPlace) {
  // It adds the second element to the first.
  Call<OneVector> call{"N", 1.0, make_matrix<Crs<double>>(4, 4), {}, 1.0, {}};
  write(call.A.graph.row_map, {0, 6, 6, 6, 6});
  write(call.A.graph.entries, {1, 1, 1, 1, 1, 1});
  write(call.A.values, {1, 0, 0, 0, 0, 0});
  call.x = call.y = filled(Dense<double*>("both", 4), 0);
  OneVector::Handle handle;
  EXPECT_EQ(launches<Build::linked>(call), 0);
  EXPECT_EQ(launches<Build::linked>(call, &handle), 0);
}

TEST(BackEnd, ReadsNoPatternToScaleY) {
  auto call = make_call<OneVector>("N");
  call.alpha = 0;
  const auto expected = expected_of(call);
  Kokkos::deep_copy(call.A.graph.entries, -1);
  OneVector::Handle handle;
  multiply<Build::linked>(nullptr, &handle, call);
  EXPECT_EQ(read(call.y), expected);
}

TEST(BackEnd, LeavesAnUnknownModeToKokkosKernels) {
  auto call = make_call<OneVector>("T");
  call.mode = "X";
  EXPECT_THAT([&] { multiply<Build::linked>(nullptr, nullptr, call); },
              testing::ThrowsMessage<std::exception>(testing::Not(testing::HasSubstr("rowfold:"))));
}

TEST(BackEnd, RefusesVectorsOfTheWrongSize) {
  auto call = make_call<OneVector>("T");
  call.mode = "N";
  OneVector::Handle handle;
  EXPECT_THROW(multiply<Build::linked>(nullptr, nullptr, call), std::runtime_error);
  EXPECT_THROW(multiply<Build::linked>(nullptr, &handle, call), std::runtime_error);
}

TEST(BackEnd, SetsUpOnlyAHandleThatWillBeUsedAgain) {
  const auto call = make_call<OneVector>("N");
  OneVector::Handle once(KokkosSparse::SPMV_FAST_SETUP), often;
  const auto first = launches<Build::linked>(call, &often);
  EXPECT_GT(first, launches<Build::linked>(call, &often));

  for (OneVector::Handle* handle : {&often, &once, static_cast<OneVector::Handle*>(nullptr)}) {
    const Events events = record([&] { multiply<Build::linked>(nullptr, handle, call); });
    EXPECT_GT(count_ours(events.kernels), 0);
    EXPECT_EQ(events.fences, Labels());
    EXPECT_EQ(events.allocations, Labels());
    EXPECT_EQ(events.deep_copies, 0);
  }
  EXPECT_EQ(once.tpl_rank2, nullptr);
}

TEST(BackEnd, FollowsChangesInPlace) {
  for (const char* mode : {"N", "T"}) {
    const auto call = make_call<OneVector>(mode);
    OneVector::Handle handle;
    for (int change = 0; change < 4; ++change) {
      write_pattern(call.A, change);
      filled(call.A.values, change);
      EXPECT_GT(launches<Build::linked>(call, &handle), 0);
    }
  }
}

template <class T>
void check_that_no_reference_is_held() {
  const auto call = make_call<T>("N");
  const auto references = [&A = call.A] {
    return A.graph.row_map.use_count() + A.graph.entries.use_count() + A.values.use_count();
  };
  const int before = references();
  typename T::Handle handle;
  EXPECT_GT(launches<Build::linked>(call, &handle), 0);
  EXPECT_EQ(references(), before);
}

TEST(BackEnd, HoldsNoReferenceToTheMatrix) {
  check_that_no_reference_is_held<OneVector>();
  check_that_no_reference_is_held<BlockVectors>();
}

TEST(BackEnd, ServesKokkosKernelsOwnSolver) {
  const auto A = make_matrix<Crs<double>>(4, 4);
  write(A.graph.row_map, {0, 2, 3, 4, 6});
  write(A.graph.entries, {0, 3, 1, 2, 1, 3});
  write(A.values, {2, 1, 3, 4, 1, 5});
  const Dense<double*> b = write(Dense<double*>("b", 4), {3, 3, 4, 6}), x("x", 4);
  int iterations = 0;
  const Events events = record([&] { iterations = solve(A, b, x); });
  EXPECT_GT(iterations, 1);
  EXPECT_GE(count_ours(events.kernels), iterations);
  for (const double element : read(x)) EXPECT_NEAR(element, 1.0, 1e-10);
}

TEST(SharedHandle, ServesBothBuildsInEitherOrder) {
  const auto call = make_call<LeftVectors>("N", 1);
  LeftVectors::Handle ours_first, theirs_first;
  EXPECT_GT(launches<Build::linked>(call, &ours_first), 0);
  for (LeftVectors::Handle* handle : {&ours_first, &theirs_first, &ours_first, &theirs_first}) {
    EXPECT_EQ(launches<Build::plain>(call, handle), 0);
    EXPECT_GT(launches<Build::linked>(call, handle), 0);
  }
}

TEST(SharedHandle, IsRightOrLoudWithSeveralVectors) {
  const auto call = make_call<LeftVectors>("N");
  LeftVectors::Handle ours_first, theirs_first;
  EXPECT_EQ(launches<Build::plain>(call, &theirs_first), 0);
  const bool has_vendor = theirs_first.tpl_rank2 != nullptr;
  EXPECT_EQ(launches<Build::linked>(call, &theirs_first) == 0, has_vendor);

  EXPECT_GT(launches<Build::linked>(call, &ours_first), 0);
  if (has_vendor) {
    EXPECT_THROW(multiply<Build::plain>(nullptr, &ours_first, call), std::runtime_error);
  } else {
    EXPECT_EQ(launches<Build::plain>(call, &ours_first), 0);
  }
  EXPECT_GT(launches<Build::linked>(call, &ours_first), 0);
}

TEST(SharedHandle, KeepsAVendorsState) {
  const auto call = make_call<OneVector>("N");
  OneVector::Handle handle;
  auto* const state = new KokkosSparse::Impl::TPL_SpMV_Data<Exec>(Exec());
  handle.tpl_rank2 = state;
  EXPECT_EQ(launches<Build::linked>(call, &handle), 0);
  EXPECT_EQ(handle.tpl_rank2, state);
}

}  // namespace
}  // namespace rowfold::test
