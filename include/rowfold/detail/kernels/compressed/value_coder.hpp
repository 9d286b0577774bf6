// Codes all the parts of a kernel's values: measure each, scan, allocate, fill.
//
// `Order` is the order in which the kernel reads them, and `order(i)` its ith Part.
#pragma once

#include <rowfold/detail/kernels/compressed/value_parts.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Scalar, class Order>
struct PartsKernel {
  using Part = typename Order::Part;
  template <class Warp>
  using Scratch = ValueSet<Scalar>;

  Order order;
  CodedParts<Scalar> coded;
  /// The bytes that each part takes; after the scan, where each starts.
  Array<std::int64_t> starts;
};

template <class Scalar, class Order>
struct MeasureParts : PartsKernel<Scalar, Order> {
  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index,
                                  ValueSet<Scalar>& set) const {
    const auto part = this->order(index);
    const PartCoder<Scalar, typename Order::Part, Warp> coder{part, warp, set};
    const Coding coding = coder.choose();
    for (int lane : warp) {
      if (lane != 0) continue;
      this->starts(index) = coding.bytes;
      ValuePart held{};  // As if it started the block.
      held.codes = coding.table_bytes - part.begin * coder.held_bytes(coding.form);
      held.table_values = static_cast<unsigned>(coding.table_values);
      held.form = static_cast<std::uint8_t>(coding.form);
      this->coded.parts(index) = held;
    }
  }
};

template <class Scalar, class Order>
struct FillParts : PartsKernel<Scalar, Order> {
  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index,
                                  ValueSet<Scalar>& set) const {
    ValuePart held = this->coded.parts(index);
    held.table = static_cast<std::uint64_t>(this->starts(index));
    held.codes += this->starts(index);
    warp.sync();
    for (int lane : warp) {
      if (lane == 0) this->coded.parts(index) = held;
    }
    const auto part = this->order(index);
    PartCoder<Scalar, typename Order::Part, Warp>{part, warp, set}.write(this->coded, held);
  }
};

/// How many places each form holds.
struct FormCounts {
  std::int64_t places[5] = {}, total = 0;

  KOKKOS_FUNCTION void merge(const FormCounts& other) {
    for (int form = 0; form < 5; ++form) places[form] += other.places[form];
    total += other.total;
  }
  std::int64_t of(ValueForm form) const { return places[static_cast<int>(form)]; }
};

template <class Scalar, class Order>
struct CountForms : PartsKernel<Scalar, Order> {
  KOKKOS_FUNCTION void operator()(std::int64_t index, FormCounts& counts) const {
    const auto part = this->order(index);
    counts.places[this->coded.parts(index).form] += part.end - part.begin;
    counts.total += part.end - part.begin;
  }
};

/// Whether a few runs of A's values are far from shrinking to that share. A CPU asks first, since
/// it takes long to build the rest of a plan. A GPU would take as long to ask.
template <class Exec, class Matrix>
bool hardly_repeats([[maybe_unused]] const Matrix& A, [[maybe_unused]] double most_share) {
  if constexpr (!Backend<Exec>::gpu) {
    using Scalar = typename Matrix::Scalar;
    constexpr std::int64_t samples = 16, run = 4096;
    constexpr double doubt = 0.25;
    if (A.nnz() < samples * run) return false;
    ValueSet<Scalar> set;
    std::int64_t bytes = 0;
    for (std::int64_t sample = 0; sample < samples; ++sample) {
      const EntryRun<Scalar> part{&A.values(A.first + spread_over(A.nnz() - run, sample)), 0, run};
      const Coding coding =
          PartCoder<Scalar, EntryRun<Scalar>, WarpOf<Exec>>{part, {}, set}.choose();
      bytes += coding.form == ValueForm::full ? run * int{sizeof(Scalar)} : coding.bytes;
    }
    return static_cast<double>(bytes) > (most_share + doubt) * samples * run * sizeof(Scalar);
  } else {
    return false;
  }
}

inline ValueFit no_repeats() {
  return {false, "A's values hardly repeat"};
}

template <class Exec, class Scalar>
class ValueCoder {
 public:
  static std::size_t bytes_needed(std::int64_t units, int shift, std::int64_t nnz,
                                  double most_share) {
    return static_cast<std::size_t>(most_share * static_cast<double>(nnz * sizeof(Scalar))) +
           table_overhang +
           bytes_of([&](Carver& carve) { ValueCoder().lay_out(carve, units, shift); });
  }

  ValueCoder() = default;

  /// For that many spans or slices. The codes pay if the values shrink to that share of A's.
  ValueCoder(const Exec& exec, std::int64_t units, int shift, double most_share)
      : most_share_(most_share) {
    parts_ = {exec, "rowfold::codes::parts", [&](Carver& carve) { lay_out(carve, units, shift); }};
  }

  const CodedParts<Scalar>& coded() const { return coded_; }
  std::size_t bytes() const { return parts_.bytes() + codes_.bytes(); }

  /// Codes the values, if that pays. The codes stay where they are unless they have grown.
  template <class Order>
  ValueFit code(const Exec& exec, const Order& order, std::int64_t nnz) {
    const std::int64_t parts = starts_.size();
    for_each_warp<512>("rowfold::codes::measure", exec, parts,
                       MeasureParts<Scalar, Order>{{order, coded_, starts_}});
    const std::int64_t needed = exclusive_scan(exec, starts_);
    const auto counts = reduce<FormCounts>("rowfold::codes::count", exec, parts,
                                           CountForms<Scalar, Order>{{order, coded_, starts_}});
    const std::size_t read =
        needed + (Order::Part::pads ? 0 : counts.of(ValueForm::full) * sizeof(Scalar));
    if (static_cast<double>(read) > most_share_ * static_cast<double>(nnz * sizeof(Scalar)))
      return {false, describe(counts)};

    if (static_cast<std::size_t>(needed) + table_overhang > codes_.bytes()) {
      codes_ = {};
      codes_ = {exec, "rowfold::codes",
                [&](Carver& carve) { carve(coded_.block, needed + table_overhang); }};
    }
    for_each_warp<512>("rowfold::codes::fill", exec, parts,
                       FillParts<Scalar, Order>{{order, coded_, starts_}});
    return {true, describe(counts), read + parts_.bytes()};
  }

 private:
  void lay_out(Carver& carve, std::int64_t units, int shift) {
    coded_.shift = shift;
    carve(coded_.parts, divide_up(units, std::int64_t{1} << shift));
    carve(starts_, divide_up(units, std::int64_t{1} << shift));
  }

  static std::string describe(const FormCounts& counts) {
    const auto share = [&](std::int64_t places) {
      return std::to_string((places * 100 + counts.total / 2) / counts.total) + "%";
    };
    return share(counts.of(ValueForm::one)) + " of the entries lie in parts with one value, " +
           share(counts.of(ValueForm::code8) + counts.of(ValueForm::code16)) +
           " in parts with few, and " + share(counts.of(ValueForm::narrow)) +
           " in parts that floats hold";
  }

  double most_share_ = 0;
  CodedParts<Scalar> coded_;
  Array<std::int64_t> starts_;
  Storage<Exec> parts_, codes_;
};

}  // namespace rowfold::detail
