#include "lane.hpp"

#include <rowfold/detail/core/compat.hpp>
#include <rowfold/spmv.hpp>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace rowfold::petsc {

bool kokkos_runs() {
  [[maybe_unused]] static const bool started = [] {
    if (!detail::kokkos_can_start()) return false;
    std::string program = "rowfold", quiet = "--kokkos-disable-warnings";
    std::array<char*, 3> argv{program.data(), quiet.data(), nullptr};
    int argc = 2;
    Kokkos::initialize(argc, argv.data());
    // Not at PetscFinalize, since PETSc can be started again and Kokkos cannot.
    std::atexit([] {
      if (Kokkos::is_initialized()) Kokkos::finalize();
    });
    return true;
  }();
  return Kokkos::is_initialized();
}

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
  for (const Way way : {in_blocks, packed, live}) {
    if ((copies(way) && !may_copy) || price(way) == never) continue;
    if ((copies(way) && renew(way)) || set_up(way)) return way;
  }
  return stock;
}

void Lane::restart() {
  race_.restart();
  products_ = 0;
  may_have_blocks_ = true;
  latest_ = stock;
}

double Lane::now() {
  return MPI_Wtime();
}

/// The nanoseconds for each row and entry were measured on one EPYC core, and err high.
double Lane::price(Way way) {
  const int side = subject_.block_size();
  const bool blocks = may_have_blocks_ && direction_ == forward && settings_.kernel.empty() &&
                      side >= 3 && side <= 6;
  if (subject_.is_mostly_empty() || (way == in_blocks && !blocks)) return never;
  if (way == unplanned) return 0;
  const double each = way != packed ? 4 : direction_ == forward ? 25 : 50;
  const Rows& A = subject_.rows();
  return 1e-4 + 1e-9 * each * static_cast<double>(A.numRows() + A.nnz());
}

bool Lane::set_up(Way way) {
  if (!kokkos_runs()) return false;
  if (way == live && !handle_) {
    product_->with_operands([this](const auto& x, const auto& y) {  // It plans, and leaves y alone.
      spmv(Exec(), &handle_.emplace(), mode(), 0, subject_.rows(), x, 1, y);
    });
  }
  if (!copies(way)) return true;
  Copy& made = copy(way) = {};
  if (way == in_blocks) {
    made.blocks = BlockCopy::of(subject_.rows(), subject_.block_size());
    may_have_blocks_ = made.blocks.has_value();
    if (!made.blocks) return false;
  }
  made.of = subject_.digest();
  Options options;
  options.kernel = settings_.kernel;
  options.compress = way == packed;
  const Rows rows = made.blocks ? made.blocks->rows() : subject_.rows();
  product_->with_operands([&](const auto& x, const auto& y) {
    made.plan.emplace(Exec(), rows, options, mode(), x, y);
  });
  return true;
}

void Lane::drop(Way way) {
  if (way == live) handle_.reset();
  if (copies(way)) copy(way) = {};
}

bool Lane::renew(Way way) {
  Copy& made = copy(way);
  if (!made.plan || !kokkos_runs()) return false;
  const Digest found = subject_.digest();
  if (found.pattern != made.of.pattern) return false;
  if (found.values == made.of.values) return true;
  if (made.blocks) made.blocks->copy_values(subject_.rows());
  made.plan->refresh_values(Exec());
  made.of = found;
  return true;
}

void Lane::multiply(Way way) {
  if (way == stock || !kokkos_runs()) return product_->leave_to_petsc();
  if (copies(way) && settings_.audits) subject_.audit();
  product_->with_operands([this, way](const auto& x, const auto& y) {
    const PetscScalar beta = product_->adds ? 1 : 0;
    if (copies(way)) return copy(way).plan->apply(Exec(), mode(), 1, x, beta, y);
    if (way == live) return spmv(Exec(), &*handle_, mode(), 1, subject_.rows(), x, beta, y);
    spmv(Exec(), mode(), 1, subject_.rows(), x, beta, y);
  });
  // As PETSc counts them.
  const bool spares_a_sum = direction_ == forward && !product_->adds && !product_->is_dense;
  const std::int64_t spared = spares_a_sum ? subject_.filled_rows() : 0;
  check(PetscLogFlops(static_cast<double>(2 * subject_.rows().nnz() * vectors_ - spared)));
}

std::optional<std::string> Lane::describe() const {
  const Way way = settings_.wait ? latest_ : race_.leader();
  if (way == stock) return std::nullopt;
  const std::string which = direction_ == forward ? "" : " for the transpose";
  if (way == unplanned) return "using row-blocks" + which + ", with no set-up";
  if (way == in_blocks) {
    return "using a copy in full blocks of side " + std::to_string(subject_.block_size());
  }
  const Decision& decision = (way == live ? handle_->plan() : *packed_.plan).decision(mode());
  return "using " + decision.kernel + which + ", with " + std::to_string(decision.extra_bytes) +
         " bytes: " + decision.reason;
}

}  // namespace rowfold::petsc
