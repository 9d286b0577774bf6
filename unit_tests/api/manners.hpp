// What a profiling tool sees of a product, by every method.
#pragma once

#include "fixture.hpp"

#include <support/events.hpp>
#include <support/instances.hpp>

#include <chrono>
#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <type_traits>

namespace rowfold::test {

inline std::uint32_t id_of(const Exec& exec) {
  return Kokkos::Tools::Experimental::device_id(exec);
}

class Manners : public testing::TestWithParam<Method> {
 protected:
  using Many = Kokkos::View<double**, Kokkos::LayoutLeft>;

  void set_up() {
    if (!options) return;
    plan = CrsPlan(exec, A, *options);
    plan.prepare(exec, "T", y, x);
  }

  /// Both directions, one vector and many, and the shortcut for an alpha of zero.
  void multiply(const Exec& on) {
    const auto apply = [&](const char* mode, double alpha, const auto& in, const auto& out) {
      if (!options) return rowfold::spmv(on, mode, alpha, A, in, 0, out);
      plan.apply(on, mode, alpha, in, 0, out);
    };
    apply("N", 1, x, y);
    apply("T", 1, y, x);
    apply("C", 1, xs, ys);
    apply("H", 1, ys, xs);
    apply("N", 0, x, y);
  }

  void multiply_and_refresh() {
    multiply(exec);
    if (!options) return;
    plan.refresh_values(exec);
    plan.rebind(exec, A);
  }

  Events products_and_new_values() {
    set_up();
    return record([&] { multiply_and_refresh(); });
  }

  /// Work on the default instance would never end. Set-up is left out, since Kokkos waits for every
  /// instance whenever it frees memory.
  void expect_no_need_of_the_default_instance() {
    set_up();
    std::future<void> work;
    const auto busy = detail::lock_instance(Exec());
    if (!busy || detail::same_instance(exec, Exec())) {
      GTEST_SKIP() << "this Kokkos gives its instances one id, and no lock of their own";
    }
    work = std::async(std::launch::async, [&] { multiply_and_refresh(); });
    EXPECT_TRUE(work.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  }

  Events whole_life() {
    return record([&] {
      set_up();
      multiply(exec);
      if (options) plan.refresh_values(exec);
    });
  }

  void TearDown() override { Kokkos::fence(); }

  const std::optional<Options>& options = GetParam().options;
  const Exec exec = another_instance().value_or(Exec());
  Draw draw{Field::real};
  const Crs A = upload<double>(with_a_long_row(draw));
  const Vec x = Vec("x", A.numCols()), y = Vec("y", A.numRows());
  const Many xs = Many("xs", A.numCols(), 3), ys = Many("ys", A.numRows(), 3);
  CrsPlan plan;
};

TEST_P(Manners, NoAllocationOrCopy) {
  const Events events = products_and_new_values();
  EXPECT_EQ(events.allocations, Labels{});
  EXPECT_EQ(events.deep_copies, 0);
}

TEST_P(Manners, NoFence) {
  if (!fences_are_reported()) GTEST_SKIP() << "this Kokkos reports no fences";
  EXPECT_EQ(products_and_new_values().fences, Labels{});
}

TEST_P(Manners, LabelsNameTheLibrary) {
  const Events events = whole_life();
  EXPECT_GE(events.kernels.size(), 5U);
  for (const std::string& label : events.kernels) EXPECT_PRED1(is_ours, label);
  // Kokkos allocates and fences for itself too, under labels of its own.
  for (const std::string& label : events.allocations) {
    EXPECT_TRUE(is_ours(label) || label.rfind("Kokkos", 0) == 0) << label;
  }
  for (const std::string& label : events.fences) {
    EXPECT_EQ(label.find("Unnamed"), std::string::npos) << label;
  }
}

TEST_P(Manners, EverythingRunsOnTheGivenInstance) {
  // A host back end gives all its instances one id.
  if (id_of(exec) == id_of(Exec())) return expect_no_need_of_the_default_instance();
  const Events events = whole_life();
  ASSERT_FALSE(events.instances.empty());
  for (std::size_t i = 0; i < events.kernels.size(); ++i) {
    EXPECT_EQ(events.instances[i], id_of(exec)) << events.kernels[i];
  }
}

TEST_P(Manners, AChangeOfInstanceFencesOnlyAWorkspace) {
  if (!fences_are_reported() || detail::same_instance(exec, Exec())) {
    GTEST_SKIP() << "this Kokkos has one instance of the execution space, or reports no fences";
  }
  set_up();
  multiply(exec);
  exec.fence();
  const Events events = record([&] { multiply(Exec()); });

  // Three kernels keep the parts of a long row, and refresh_values writes to a copy of the values.
  const auto keeps_parts = [&](const char* mode) {
    const Decision& decision = plan.decision(mode);
    return decision.extra_bytes > 0 &&
           (decision.kernel.find("tiles") != std::string::npos || decision.kernel == "row-blocks");
  };
  const bool named_pack = options && options->pack && !options->kernel.empty();
  const bool must =
      named_pack || (options && plan.decision().kernel.find("tiles") != std::string::npos);
  const bool may = options && (options->pack || keeps_parts("N") || keeps_parts("T"));
  if (!must && events.fences.empty()) return;
  EXPECT_EQ(events.fences, may ? Labels{"rowfold::change_of_instance"} : Labels{});
  EXPECT_EQ(events.fenced_instances, std::vector<std::uint32_t>(may ? 1 : 0, id_of(exec)));
}

TEST(LiveManners, ShortRowsNeedNoFenceWithAnyKernel) {
  const Exec first = another_instance().value_or(Exec());
  if (!fences_are_reported() || detail::same_instance(first, Exec())) {
    GTEST_SKIP() << "this Kokkos has one instance of the execution space, or reports no fences";
  }
  Draw draw(Field::real);
  const Crs A = upload<double>(draw.matrix(std::vector<std::int64_t>(3000, 3), 50));
  const Vec x("x", 50), y("y", 3000);
  for (const Options& options : all_options()) {
    if (options.pack) continue;
    const CrsPlan plan(first, A, options);
    const Events events = record([&] { plan.apply(Exec(), "N", 1, x, 0, y); });
    EXPECT_EQ(events.fences, Labels{}) << options.kernel;
  }
}

INSTANTIATE_TEST_SUITE_P(, Manners, testing::ValuesIn(all_methods()), method_name);

}  // namespace rowfold::test
