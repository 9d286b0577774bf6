// All that uses float with 64-bit ordinals and offsets, so that their engine is compiled once.
#include <support/options.hpp>
#include <support/reference.hpp>
#include <support/typed_multiplier.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace rowfold::test {

using Wide = std::int64_t;

Types mixed() {
  return {"mixed", Field::real, 0x1p-53L, TypedMultiplier<float, double, Wide, Wide>::make};
}

Types wide_floats() {
  return {"wide_floats", Field::real, 0x1p-24L, TypedMultiplier<float, float, Wide, Wide>::make};
}

namespace {

TEST(WideOrdinals, ColumnsBeyondIntAreNotCutShort) {
  constexpr Wide far = (Wide{1} << 31) + 3;
  const auto A = upload<float, Wide, Wide>(Matrix{2, far + 1, {0, 2, 3}, {3, far, far}, {1, 2, 4}});
  Kokkos::View<float*> x, y("y", 2);
  try {  // A CPU maps only the two pages that are written.
    x = Kokkos::View<float*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "x"), far + 1);
  } catch (const std::exception&) {
    GTEST_SKIP() << "there is no room for 2^31 floats";
  }
  Kokkos::deep_copy(Kokkos::subview(x, 3), 1);
  Kokkos::deep_copy(Kokkos::subview(x, far), 10);

  const Exec exec;
  spmv(exec, "N", 1, A, x, 0, y);
  EXPECT_EQ(download(y), Vector({21, 40}));
  Options compressing;
  compressing.compress = true;
  for (const Options& options :
       {live(), Options(), packing(), compressing, named("tiles"), named("row-blocks")}) {
    Kokkos::deep_copy(y, 0);
    Plan(exec, A, options).apply(exec, "N", 1, x, 0, y);
    EXPECT_EQ(download(y), Vector({21, 40}));
  }
  EXPECT_THAT([&] { Plan(exec, A, named("sell", true)); },
              testing::ThrowsMessage<std::invalid_argument>(
                  testing::HasSubstr("sell takes fewer than 2^31 rows and columns")));
}

TEST(WideOrdinals, APackedCopyIsAsSmallAsForInt) {
  Draw draw{Field::real, 1};
  const Matrix A = draw.matrix(std::vector<std::int64_t>(500, 9), 1'000'000);
  const Method sell{"sell", named("sell", true)};
  const std::size_t sources = 512 * 9 * (sizeof(Wide) - sizeof(int));  // They follow the offsets.
  EXPECT_EQ(wide_floats().make(A, sell)->decision("N").extra_bytes,
            floats().make(A, sell)->decision("N").extra_bytes + sources);
}

TEST(WideOrdinals, APlanCopiesTheColumnsOnlyIfItMay) {
  if (detail::Backend<Exec>::gpu || detail::simd::table() == nullptr)
    GTEST_SKIP() << "only a CPU's vector routines read a copy";
  Draw draw{Field::real, 1};
  const Matrix A = draw.matrix(std::vector<std::int64_t>(40, 3000), 5000);
  const auto bytes = [&](const Options& options) {
    const auto multiplier = wide_floats().make(A, {"", options});
    const Call call = draw_call(draw, A, "N");
    EXPECT_TRUE(matches_reference(A, call, multiplier->apply(call), wide_floats().roundoff));
    return multiplier->decision("N").extra_bytes;
  };
  Options brief, lean;
  brief.expected_calls = 2;
  lean.max_extra_bytes = 0;
  EXPECT_GE(bytes({}), A.entries.size() * sizeof(int));
  for (const Options& options : {live(), brief, lean}) EXPECT_EQ(bytes(options), 0U);
}

}  // namespace
}  // namespace rowfold::test
