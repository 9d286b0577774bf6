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

/// The nanoseconds for each row and entry were measured on one EPYC core, and err high.
double Lane::price(Way way) {
  if (subject_.is_mostly_empty() || way == copied) return never;
  if (way == unplanned) return 0;
  const double to_pack = subject_.block_size() > 1 ? 8 : 25;  // Blocks need no sorting.
  const double each = way == live ? 4 : direction_ == forward ? to_pack : to_pack + 25;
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
  if (way != packed) return true;
  packed_from_ = subject_.digest();
  Options options;
  options.kernel = settings_.kernel;
  options.compress = true;
  options.expected_calls = expected_calls;
  product_->with_operands([&](const auto& x, const auto& y) {
    packed_.emplace(Exec(), subject_.rows(), options, mode(), x, y);
  });
  return true;
}

void Lane::drop(Way way) {
  if (way == live) handle_.reset();
  if (way == packed) packed_.reset();
}

bool Lane::renew(Way) {
  if (!packed_ || !kokkos_runs()) return false;
  const Digest found = subject_.digest();
  if (found.pattern != packed_from_.pattern) return false;
  if (found.values != packed_from_.values) packed_->refresh_values(Exec());
  packed_from_ = found;
  return true;
}

void Lane::multiply(Way way) {
  if (way == stock || !kokkos_runs()) return product_->leave_to_petsc();
  if (copies(way) && settings_.audits) subject_.audit();
  product_->with_operands([this, way](const auto& x, const auto& y) {
    const PetscScalar beta = product_->adds ? 1 : 0;
    if (copies(way)) return packed_->apply(Exec(), mode(), 1, x, beta, y);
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
  const Decision& decision = (way == live ? handle_->plan() : *packed_).decision(mode());
  return "using " + decision.kernel + which + ", with " + std::to_string(decision.extra_bytes) +
         " bytes: " + decision.reason;
}

}  // namespace rowfold::petsc
