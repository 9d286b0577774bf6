// Matrices of blocks. Anything with a BsrMatrix's members is one.
#pragma once

#include "fixture.hpp"

#include <support/blocks.hpp>
#include <support/changes.hpp>
#include <support/events.hpp>

#include <complex>
#include <stdexcept>

namespace rowfold::test {

template <class Scalar>
struct Bsr : DeviceMatrix<Scalar> {
  int block = 1;
  int blockDim() const { return block; }
};

using BsrHandle = SPMVHandle<Exec, Bsr<double>, Vec, Vec>;

class Blocks : public testing::TestWithParam<int> {
 protected:
  using Left = Kokkos::View<double**, Kokkos::LayoutLeft>;

  /// Runs `multiply(x, y)`, and returns y.
  template <class Multiply>
  static Vector result_of(const Call& call, Multiply multiply) {
    const Vec x = vec(call.x), y = vec(call.y);
    multiply(Left(x.data(), x.size() / call.vectors, call.vectors),
             Left(y.data(), y.size() / call.vectors, call.vectors));
    return download(y);
  }

  Call scaled_call(const char* mode, int vectors) {
    Call call = draw_call(draw, expanded, mode, vectors);
    call.alpha = 2;
    call.beta = 3;
    return call;
  }

  const Exec exec{};
  Draw draw{Field::real};
  const BlockMatrix matrix = draw_blocks(draw, GetParam());
  const Matrix expanded = matrix.expanded();
  const Bsr<double> A{upload<double>(matrix.stored), matrix.block};
};

TEST_P(Blocks, MultiplyInEveryModeByEveryEntryPoint) {
  for (const char* mode : {"N", "C", "T", "H"}) {
    for (std::size_t entry = 0; entry < 5; ++entry) {
      const Call call = scaled_call(mode, entry % 2 == 0 ? 1 : entry == 1 ? 9 : 3);
      const Vector y = result_of(call, [&](const Left& in, const Left& out) {
        entry_points(mode, A, in, out).at(entry)();
      });
      EXPECT_TRUE(matches_reference(expanded, call, y, 0x1p-53L)) << "entry point " << entry;
    }
  }
}

TEST_P(Blocks, AHandleFollowsAPatternThatChanges) {
  const std::int64_t room = 2400, values = room * GetParam() * GetParam();
  for (const std::int64_t longest : {3, 1500}) {
    BlockMatrix held{GetParam(), with_room(draw.matrix({2, 0, longest, 1, 5, 0, 4}, 13), room)};
    held.stored.values = draw.numbers(values);
    const Bsr<double> changing{upload<double>(held.stored), held.block};
    BsrHandle handle;
    for (const int kind : {0, 1, 8, 4, 6}) {
      const Matrix whole = held.expanded();
      for (const char* mode : {"N", "T"}) {
        const Call call = draw_call(draw, whole, mode);
        const Vec y = vec(call.y);
        rowfold::spmv(&handle, mode, 1, changing, vec(call.x), 0, y);
        EXPECT_TRUE(matches_reference(whole, call, download(y), 0x1p-53L)) << mode << kind;
      }
      const Matrix pattern = changed(
          draw, {held.stored.rows, 13, held.stored.row_map, held.stored.entries, Vector(room)},
          kind);
      Kokkos::deep_copy(changing.graph.row_map, upload<int>(held.stored.row_map = pattern.row_map));
      Kokkos::deep_copy(changing.graph.entries, upload<int>(held.stored.entries = pattern.entries));
    }
  }
}

TEST_P(Blocks, ShareOutLongRows) {
  BlockMatrix tall{GetParam(), draw.matrix({2, 0, 2500, 1, 300, 0}, 13)};
  tall.stored.values = draw.numbers(tall.stored.row_map.back() * tall.block * tall.block);
  const Bsr<double> B{upload<double>(tall.stored), tall.block};
  const Matrix plain = tall.expanded();
  for (const char* mode : {"N", "T"}) {
    Call call = draw_call(draw, plain, mode, 5);
    call.alpha = 2;
    call.beta = 3;
    const Vector y = result_of(
        call, [&](const Left& in, const Left& out) { rowfold::spmv(mode, 2, B, in, 3, out); });
    EXPECT_TRUE(matches_reference(plain, call, y, 0x1p-53L));
  }
}

TEST_P(Blocks, MultiplyByWarpsAndShareOutLongRows) {
  for (const detail::Blocks shape : {detail::Blocks{2, false, 3}, {1, true, 3}, {1, true}}) {
    const auto reshape = [&](detail::AnyKernel& kernel) { kernel = shape; };
    const auto plan = detail::PlanAccess::with_hooks(exec, A, repeatable(), {reshape});
    for (const char* mode : {"N", "T"}) {
      const Call call = scaled_call(mode, shape.lanes);
      const Vector y = result_of(
          call, [&](const Left& in, const Left& out) { plan.apply(exec, mode, 2, in, 3, out); });
      EXPECT_TRUE(matches_reference(expanded, call, y, 0x1p-53L)) << mode << shape.by_warps;
    }
  }
}

TEST_P(Blocks, GiveTheSameBitsWhenDeterministic) {
  const Plan first(exec, A, repeatable());
  const Plan second(exec, A, repeatable());
  for (const char* mode : {"N", "T"}) {
    const Call call = scaled_call(mode, mode[0] == 'T' && matrix.block % 2 == 0 ? 3 : 1);
    const auto by = [&](const auto& plan) {
      return result_of(call,
                       [&](const Left& x, const Left& y) { plan.apply(exec, mode, 2, x, 3, y); });
    };
    const Vector y = by(first);
    EXPECT_TRUE(matches_reference(expanded, call, y, 0x1p-53L));
    EXPECT_EQ(by(first), y);
    EXPECT_EQ(by(second), y);
    EXPECT_EQ(rowfold::pick(exec, A, repeatable(), mode).extra_bytes,
              first.decision(mode).extra_bytes);
  }
}

TEST_P(Blocks, SeeOtherValuesAfterRebind) {
  Plan plan(exec, A, repeatable());
  plan.prepare(exec, "T", Vec("x", expanded.rows), Vec("y", expanded.cols));
  BlockMatrix other = matrix;
  other.stored.values = draw.numbers(static_cast<std::int64_t>(matrix.stored.values.size()));
  plan.rebind(exec, {upload<double>(other.stored), other.block});
  const Call call = scaled_call("T", 1);
  const Vector y = result_of(
      call, [&](const Left& in, const Left& out) { plan.apply(exec, "T", 2, in, 3, out); });
  EXPECT_TRUE(matches_reference(other.expanded(), call, y, 0x1p-53L));
}

TEST_P(Blocks, NeitherAllocateNorFence) {
  const Vec x("x", expanded.cols), y("y", expanded.rows);
  const Events events = record([&] {
    rowfold::spmv(exec, "N", 2, A, x, 3, y);
    rowfold::spmv(exec, "T", 2, A, y, 3, x);
  });
  EXPECT_EQ(events.allocations, Labels{});
  EXPECT_EQ(events.fences, Labels{});
  EXPECT_GE(events.kernels.size(), 2U);
  for (const std::string& label : events.kernels) EXPECT_PRED1(is_ours, label);
}

TEST_P(Blocks, ConjugateComplexValues) {
  using Complex = Kokkos::complex<double>;
  Draw complex(Field::complex);
  const BlockMatrix Z = draw_blocks(complex, GetParam());
  const Bsr<Complex> on_device{upload<Complex>(Z.stored), Z.block};
  const Matrix plain = Z.expanded();
  for (const char* mode : {"N", "C", "T", "H"}) {
    Call call = draw_call(complex, plain, mode);
    call.alpha = {2, -1};
    call.beta = 3;
    const auto x = upload<Complex>(call.x), y = upload<Complex>(call.y);
    rowfold::spmv(mode, std::complex<double>(2, -1), on_device, x, 3, y);
    EXPECT_TRUE(matches_reference(plain, call, download(y), 0x1p-53L));
  }
}

INSTANTIATE_TEST_SUITE_P(, Blocks, testing::Range(1, 8));

class BlockHandles : public testing::Test {
 protected:
  Bsr<double> one_block_of(int size) const { return {stored, size}; }

  const Crs stored = upload<double>(Matrix{1, 1, {0, 1}, {0}, {1, 2, 3, 4}});
  const Vec x = vec({1, 10});
  const Vec y = vec({0, 0});
};

TEST_F(BlockHandles, TakeOnlyTheirOwnAlgorithms) {
  for (const SPMVAlgorithm algorithm : {SPMV_NATIVE, SPMV_BSR_V41, SPMV_BSR_V42, SPMV_BSR_TC}) {
    BsrHandle handle(algorithm);
    Kokkos::deep_copy(y, 0);
    rowfold::spmv(&handle, "N", 1, one_block_of(2), x, 0, y);
    EXPECT_EQ(download(y), (Vector{21, 43}));
  }
  for (const SPMVAlgorithm algorithm : {SPMV_MERGE_PATH, SPMV_NATIVE_MERGE_PATH}) {
    EXPECT_TRUE(throws<std::invalid_argument>("MERGE_PATH cannot be used with a BsrMatrix",
                                              [&] { return BsrHandle(algorithm); }));
  }
}

TEST_F(BlockHandles, PlanAgainForAnotherBlockSize) {
  BsrHandle handle;
  rowfold::spmv(&handle, "N", 1, one_block_of(1), vec({1}), 0, vec({0}));
  rowfold::spmv(&handle, "N", 1, one_block_of(2), x, 0, y);
  EXPECT_EQ(download(y), (Vector{21, 43}));
}

TEST_F(BlockHandles, NameWhatIsWrong) {
  const auto pick = [&](int size, const Options& options) {
    return [=, B = one_block_of(size)] { rowfold::pick(Exec(), B, options, "T"); };
  };
  EXPECT_TRUE(throws<std::runtime_error>("block size is 0", pick(0, {})));
  EXPECT_TRUE(throws<std::runtime_error>("need 9 values, but it has 4", pick(3, {})));
  EXPECT_TRUE(throws<std::invalid_argument>("has one kernel", pick(2, named("tiles"))));
  EXPECT_TRUE(throws<std::length_error>("the limit is 0", pick(2, repeatable(capped(0)))));
  EXPECT_TRUE(throws<std::runtime_error>("x has 1 rows, but a 2 x 2 matrix needs 2", [&] {
    rowfold::spmv("N", 1, one_block_of(2), vec({1}), 0, y);
  }));
}

}  // namespace rowfold::test
