// The ways to do one kind of product with one matrix, and what each has set up.
#pragma once

#include "race.hpp"
#include "spelled_out.hpp"
#include "subject.hpp"

#include <rowfold/handle.hpp>
#include <rowfold/plan.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace rowfold::petsc {

enum Direction : std::uint8_t { forward, transposed };

/// One call of y = op(A) * x, or of y += op(A) * x, as PETSc made it.
struct Product {
  using Body =
      std::function<void(const Vectors<const PetscScalar>& x, const Vectors<PetscScalar>& y)>;

  virtual ~Product() = default;

  virtual void leave_to_petsc() const = 0;
  virtual bool can_run_on_a_gpu() const = 0;
  /// Lends the operands there or on the host. If the product adds, y holds what it adds to.
  virtual void with_operands(bool on_gpu, const Body& body) const = 0;

  Direction direction = forward;
  bool adds = false;
  bool is_dense = false;  ///< x and y are dense matrices.
  PetscInt vectors = 1;
};

/// From PETSc's options and the environment.
struct Settings {
  static Settings read();

  std::string kernel;
  std::optional<PetscInt> wait;  ///< The products that PETSc does first. Empty to hold a race.
  bool audits = false;
};

class Lane final : private Ways {
 public:
  Lane(Subject& subject, const Settings& settings);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() override { restart(); }

  void serve(const Product& product);

  /// For a new pattern.
  void restart();

  /// Which kernel serves, and why. Empty while PETSc does.
  std::optional<std::string> describe() const;
  bool has_lost_to_petsc() const { return race_.has_tried_any() && race_.leader() == stock; }

 private:
  template <class Exec>
  struct Plans {
    std::optional<SPMVHandle<Exec, Rows, Vectors<const PetscScalar>, Vectors<PetscScalar>>> handle;
    std::optional<Plan<Exec, Rows>> packed;
  };

  /// Calls `body(instance, plans)` for the matrix's place.
  template <class Self, class Body>
  static auto with_plans(Self& self, Body body);

  double now() override;
  std::optional<double> estimate(Way way) override;
  double price(Way way) override;
  bool set_up(Way way) override;
  bool renew(Way way) override;
  void drop(Way way) override;
  void multiply(Way way) override;

  Way way_without_a_race();
  const char* mode() const { return direction_ == forward ? "N" : "T"; }

  Subject& subject_;
  const Settings& settings_;
  Race race_;
  std::optional<SpelledOut> spelled_out_;  ///< What the packed plan of a BAIJ matrix reads.
  Plans<Host> on_host_;
  Plans<Gpu> on_gpu_;
  /// Empty without a packed plan.
  std::optional<Digest> packed_from_;
  const Product* product_ = nullptr;  ///< During `serve`.
  Direction direction_ = forward;
  PetscInt vectors_ = 1;
  std::int64_t products_ = 0;
  Way latest_ = stock;  ///< Without a race.
};

}  // namespace rowfold::petsc
