// Cuts the sorted terms into strips, and packs their codes if they fit in the memory allowed.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/parallel/sort.hpp>
#include <rowfold/detail/spgemm/places.hpp>
#include <rowfold/detail/spgemm/selector.hpp>
#include <rowfold/detail/spgemm/sorted_terms.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <optional>

namespace rowfold::detail::thin {

/// A batch's strips. Each starts at a multiple of `span`, moved back to the start of that term's
/// entry of C unless the entry is long enough to be worth sharing. So a strip may be empty.
template <class Matrix>
struct StripCutter {
  TermBatch<Matrix> batch;
  Output<Matrix> C;
  int span;

  std::int64_t count() const { return divide_up(batch.terms, span); }
  KOKKOS_FUNCTION std::int64_t first_entry() const { return batch.numbers.factors.A.first; }

  KOKKOS_FUNCTION std::int64_t start(std::int64_t strip) const {
    const std::int64_t term = strip * span;
    if (term >= batch.terms) return batch.terms;
    const std::int64_t opening =
        first_where(greater<std::int64_t>(term - longest_whole_entry, 0), term,
                    [&](std::int64_t i) { return batch.ranks(i) == batch.ranks(term); });
    return term - opening < longest_whole_entry ? opening : term;
  }
};

/// Writes all of each strip's header but its `first_word`.
template <class Matrix>
struct DescribeStrips {
  using Offset = typename Matrix::Offset;

  StripCutter<Matrix> cutter;
  Strip<Offset>* strips;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index) const {
    const TermBatch<Matrix>& batch = cutter.batch;
    const std::int64_t begin = cutter.start(index), end = cutter.start(index + 1);
    const std::int64_t some_entry = batch.origin(begin).entry;
    PerLane<std::int64_t, Warp> lows, highs, steps;
    for (int lane : warp) {
      lows[lane] = highs[lane] = some_entry;
      steps[lane] = 0;
      for (std::int64_t i = begin + lane; i < end; i += Warp::lanes) {
        const Origin origin = batch.origin(i);
        lows[lane] = lesser(lows[lane], origin.entry);
        highs[lane] = greater(highs[lane], origin.entry);
        steps[lane] = greater(steps[lane], origin.step);
      }
    }
    const auto least = [](std::int64_t a, std::int64_t b) { return lesser(a, b); };
    const auto most = [](std::int64_t a, std::int64_t b) { return greater(a, b); };
    const std::int64_t low = warp.reduce(lows, least);

    Strip<Offset> strip{};
    strip.first_entry = static_cast<Offset>(low - cutter.first_entry());
    strip.position = static_cast<Offset>(cutter.C.position(batch.rows.begin) + batch.ranks(begin));
    strip.terms = static_cast<std::uint32_t>(end - begin);
    strip.step_bits = bits_for(warp.reduce(steps, most) + 1);
    strip.code_bits = 1 + strip.step_bits + bits_for(warp.reduce(highs, most) - low + 1);
    strip.continues = begin > 0 && !batch.closes(begin - 1);
    if (warp.own_lane == 0) strips[index] = strip;
  }
};

struct StripTotals {
  std::int64_t strips = 0, words = 0;
  int code_bits = 0, cuts = 0;

  KOKKOS_FUNCTION void merge(const StripTotals& other) {
    strips += other.strips;
    words += other.words;
    code_bits = greater(code_bits, other.code_bits);
    cuts |= other.cuts;
  }
};

template <class Offset>
struct TotalStrips {
  const Strip<Offset>* strips;

  KOKKOS_FUNCTION void operator()(std::int64_t i, StripTotals& totals) const {
    const Strip<Offset> strip = strips[i];
    totals.merge(
        {1, strip.words(), static_cast<int>(strip.code_bits), static_cast<int>(strip.continues)});
  }
};

template <class Offset>
struct DealOutWords {
  using value_type = std::int64_t;

  Strip<Offset>* strips;
  std::int64_t first_word;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& sum, bool final) const {
    if (final) strips[i].first_word = static_cast<std::uint32_t>(first_word + sum);
    sum += strips[i].words();
  }
};

/// Each lane gathers the codes that reach into one word, so no two write the same.
template <class Matrix>
struct PackCodes {
  StripCutter<Matrix> cutter;
  const Strip<typename Matrix::Offset>* strips;
  Array<std::uint32_t> words;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index) const {
    const auto strip = strips[index];
    const int terms = strip.terms, bits = strip.code_bits;
    const std::int64_t begin = cutter.start(index);
    const std::int64_t first_entry =
        cutter.first_entry() + static_cast<std::int64_t>(strip.first_entry);
    const auto code_of = [&](int term) {
      const Origin origin = cutter.batch.origin(begin + term);
      const std::int64_t entry = origin.entry - first_entry;
      const bool closes = term + 1 == terms || cutter.batch.closes(begin + term);
      return static_cast<std::uint32_t>((entry << strip.step_bits | origin.step) << 1 | closes);
    };
    for (int lane : warp) {
      for (int word = lane; word < strip.words(); word += Warp::lanes) {
        std::uint32_t packed = 0;
        for (int term = word * 32 / bits; term < terms && term * bits < (word + 1) * 32; ++term) {
          const int shift = term * bits - word * 32;
          packed |= shift >= 0 ? code_of(term) << shift : code_of(term) >> -shift;
        }
        words(std::int64_t{strip.first_word} + word) = packed;
      }
    }
  }
};

/// Finds the places for a C whose row_map is filled, and gives them to `storage` to own. Returns
/// none if they would take more memory than the choice allows. Throws OutOfMemory.
template <class Exec, class Matrix>
std::optional<Places<Matrix>> store_places(const Exec& exec, const Factors<Matrix>& factors,
                                           const Output<Matrix>& C, const Choice& choice,
                                           Storage<Exec>& storage) {
  using Offset = typename Matrix::Offset;
  constexpr const char* label = "rowfold::spgemm::places";
  const int span = choice.places.span;
  SortedTerms<Exec, Matrix> terms(exec, factors, choice.batch_terms);
  // A strip's codes all differ, so this much is needed whatever the order.
  if (terms.count() / 8 * (1 + bits_for(span)) > choice.places.most_bytes) return {};

  StripTotals totals;
  terms.for_each_batch([&](const TermBatch<Matrix>& batch) {
    const StripCutter<Matrix> cutter{batch, C, span};
    Array<Strip<Offset>> strips;
    const Storage<Exec> draft(exec, label, [&](Carver& carve) { carve(strips, cutter.count()); });
    for_each_warp(label, exec, cutter.count(), DescribeStrips<Matrix>{cutter, strips.data()});
    totals.merge(
        reduce<StripTotals>(label, exec, cutter.count(), TotalStrips<Offset>{strips.data()}));
  });

  Places<Matrix> places;
  places.strip_count = totals.strips;
  places.word_count = totals.words;
  places.cuts = totals.cuts != 0;
  const auto layout = [&](Carver& carve) { places.lay_out(carve); };
  if (totals.code_bits > 32 || totals.words > UINT32_MAX ||
      static_cast<std::int64_t>(bytes_of(layout)) > choice.places.most_bytes) {
    return {};
  }
  storage = {exec, label, layout};
  fill(exec, Array<std::uint32_t>(places.words.data() + totals.words, 1), std::uint32_t{0});

  Strip<Offset>* strips = places.strips.data();
  std::int64_t first_word = 0;
  terms.for_each_batch([&](const TermBatch<Matrix>& batch) {
    if (batch.terms == 0) return;
    const StripCutter<Matrix> cutter{batch, C, span};
    for_each_warp(label, exec, cutter.count(), DescribeStrips<Matrix>{cutter, strips});
    first_word += scan(label, exec, cutter.count(), DealOutWords<Offset>{strips, first_word});
    for_each_warp(label, exec, cutter.count(), PackCodes<Matrix>{cutter, strips, places.words});
    strips += cutter.count();
  });
  return places;
}

}  // namespace rowfold::detail::thin
