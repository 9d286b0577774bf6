#include "lane.hpp"

#include <rowfold/spmv.hpp>

#include <array>
#include <new>
#include <stdexcept>
#include <type_traits>

namespace rowfold::petsc {

Settings Settings::read() {
  std::array<char, 64> kernel{};
  check(PetscOptionsGetString(nullptr, nullptr, "-mat_rowfold_kernel", kernel.data(), kernel.size(),
                              nullptr));
  PetscInt wait = 24;
  PetscBool waits = PETSC_FALSE;
  check(PetscOptionsGetInt(nullptr, nullptr, "-mat_rowfold_wait", &wait, &waits));
  if (wait < 0) throw std::runtime_error("rowfold: -mat_rowfold_wait must not be negative");
  return {kernel.data(), waits || kernel[0] != '\0' ? std::optional(wait) : std::nullopt,
          detail::checks_everything()};
}

Lane::Lane(Subject& subject, const Settings& settings)
    : subject_(subject), settings_(settings), race_(*this, shared_funds) {}

void Lane::serve(const Product& product) {
  if (product.vectors != vectors_) restart();
  product_ = &product;
  direction_ = product.direction;
  vectors_ = product.vectors;
  if (!settings_.wait) return race_.run(subject_.stretch());
  products_ += vectors_;
  latest_ = way_without_a_race();
  multiply(latest_);
}

/// A named kernel may need a copy anywhere. Outside a stretch, each product then compares it.
Way Lane::way_without_a_race() {
  if (products_ <= settings_.wait) return stock;
  const bool named = !settings_.kernel.empty(), may_copy = named || subject_.stretch() != 0;
  for (const Way way : {packed, live}) {
    if ((copies(way) && !may_copy) || price(way) == never) continue;
    if ((copies(way) && renew(way)) || set_up(way)) return way;
  }
  return stock;
}

void Lane::restart() {
  race_.restart();
  products_ = 0;
  latest_ = stock;
}

double Lane::now() {
  return MPI_Wtime();
}

/// The shares are those of an H100's geometric means.
std::optional<double> Lane::estimate(Way way) {
  if (!subject_.on_gpu()) return std::nullopt;
  return gpu_product_seconds(subject_.items()) * (way == packed ? 0.65 : way == live ? 0.8 : 1);
}

/// The host's nanoseconds for each row and entry were measured on one EPYC core, and err high.
double Lane::price(Way way) {
  if (subject_.is_mostly_empty() || way == copied) return never;
  if (subject_.side() > 1 && (way != packed || subject_.entries() > PETSC_MAX_INT)) return never;
  if (subject_.on_gpu()) {
    const double products = way == live ? 4 : direction_ == forward ? 40 : 100;
    return way == unplanned ? never : products * gpu_product_seconds(subject_.items());
  }
  if (way == unplanned) return price_of_starting();
  const double to_pack = subject_.side() > 1         ? 12
                         : subject_.block_size() > 1 ? 8
                                                     : 25;  // Blocks need no sorting.
  const double each = way == live ? 4 : direction_ == forward ? to_pack : to_pack + 25;
  return price_of_starting() + 1e-4 + 1e-9 * each * subject_.items();
}

template <class Self, class Body>
auto Lane::with_plans(Self& self, Body body) {
  return on_space(self.subject_.on_gpu(), [&](const auto& exec) {
    if constexpr (is_gpu<std::decay_t<decltype(exec)>>) {
      return body(exec, self.on_gpu_);
    } else {
      return body(exec, self.on_host_);
    }
  });
}

bool Lane::set_up(Way way) try {
  if (!kokkos_runs()) return false;
  if (way == unplanned) return true;
  if (subject_.side() > 1) spelled_out_.emplace(subject_.rows(), subject_.side());
  const Rows A = spelled_out_ ? spelled_out_->rows() : subject_.rows();
  Options options;
  options.kernel = settings_.kernel;
  options.compress = true;
  options.expected_calls = expected_calls;
  with_plans(*this, [&](const auto& exec, auto& plans) {
    if (way == live && plans.handle) return;
    product_->with_operands(subject_.on_gpu(), [&](const auto& x, const auto& y) {
      // This plans, and leaves y alone.
      if (way == live) return spmv(exec, &plans.handle.emplace(), mode(), 0, A, x, 1, y);
      plans.packed.emplace(exec, A, options, mode(), x, y);
    });
  });
  if (way == packed) packed_from_ = subject_.digest();
  return true;
} catch (const std::bad_alloc&) {
  drop(way);
  return false;
}

void Lane::drop(Way way) {
  const auto drop_from = [way](auto& plans) {
    if (way == live) plans.handle.reset();
    if (way == packed) plans.packed.reset();
  };
  drop_from(on_host_);
  drop_from(on_gpu_);
  if (way != packed) return;
  packed_from_.reset();
  spelled_out_.reset();
}

bool Lane::renew(Way) {
  if (!packed_from_ || !kokkos_runs()) return false;
  const Digest found = subject_.digest();
  if (found.pattern != packed_from_->pattern) return false;
  if (found.values != packed_from_->values) {
    if (spelled_out_) spelled_out_->take_values();
    with_plans(*this, [](const auto& exec, auto& plans) { plans.packed->refresh_values(exec); });
  }
  packed_from_ = found;
  return true;
}

void Lane::multiply(Way way) {
  if (way == stock || !kokkos_runs()) return product_->leave_to_petsc();
  if (copies(way) && settings_.audits) subject_.audit();
  product_->with_operands(subject_.on_gpu(), [this, way](const auto& x, const auto& y) {
    with_plans(*this, [&](const auto& exec, auto& plans) {
      const PetscScalar beta = product_->adds ? 1 : 0;
      if (copies(way)) return plans.packed->apply(exec, mode(), 1, x, beta, y);
      if (way == live) return spmv(exec, &*plans.handle, mode(), 1, subject_.rows(), x, beta, y);
      spmv(exec, mode(), 1, subject_.rows(), x, beta, y);
    });
  });
  // As PETSc counts them.
  const bool spares_a_sum = direction_ == forward && !product_->adds && !product_->is_dense;
  const std::int64_t spared = spares_a_sum ? subject_.filled_rows() * subject_.side() : 0;
  log_flops(subject_.on_gpu(), static_cast<double>(2 * subject_.entries() * vectors_ - spared));
}

std::optional<std::string> Lane::describe() const {
  const Way way = settings_.wait ? latest_ : race_.leader();
  if (way == stock) return std::nullopt;
  const std::string which = direction_ == forward ? "" : " for the transpose";
  if (way == unplanned) return "using row-blocks" + which + ", with no set-up";
  const Decision decision = with_plans(*this, [&](const auto&, const auto& plans) {
    return (way == live ? plans.handle->plan() : *plans.packed).decision(mode());
  });
  return "using " + decision.kernel + which + ", with " + std::to_string(decision.extra_bytes) +
         " bytes: " + decision.reason;
}

}  // namespace rowfold::petsc
