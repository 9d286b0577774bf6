// The selector's rules for GPUs. Set-up costs come from an H100; docs/kernels.md says what limits
// each kernel.
#include "rules.hpp"

namespace rowfold::detail::on_gpu {
namespace {

constexpr Investment reordering_set_up{200, 0.4};
constexpr Investment panels_set_up{90, 0.5};
constexpr Investment sell_set_up{30, 0.2};
constexpr Investment groups_set_up{12, 0.25};
constexpr Investment slices_set_up{10, 0.2};
constexpr Investment tiles_set_up{3, 0.25};
constexpr Investment transposing{40, 0.3};

/// Each rule adds the kernels that it finds suitable. An earlier rule's are better.
class Ranking {
 public:
  explicit Ranking(const Request& request) : request_(request) {
    if (problem_.use.vectors > 1 && request.may_pack()) packed_vectors();
    if (problem_.use.vectors > 1) several_vectors();
    if (request.may_pack()) scattered_columns();
    dense_blocks();
    if (request.may_pack()) packed();
    shared_diagonals();
    whole_rows();
    equal_shares();
    no_set_up();
  }

  std::vector<Choice> choices;

 private:
  template <class Chosen>
  void add(std::string why) {
    choices.push_back({configured<Chosen>(request_), std::move(why)});
  }

  void packed_vectors() {
    if (fits_in_cache(problem_, 1) || is_scattered(problem_, limits_) || !even_) return;
    // A lane of sell reads each of its vectors apart, which costs more than it saves for many.
    const int most_bytes = (problem_.use.interleaved ? 16 : 32) * (rows_.mean() > 16 ? 2 : 1);
    if (problem_.use.vectors * problem_.use.y_bytes <= most_bytes &&
        repays(options_, sell_set_up)) {
      add<Sell>("the rows are even, so each can have a lane for all vectors");
    }
  }

  void several_vectors() {
    const Use& use = problem_.use;
    if (!use.interleaved) {
      // There a lane for each row reads each vector in order, and needs no copy of x.
      const bool diagonal = rows_.shifted_rows > limits_.sell_shifted;
      if (diagonal && short_ && (use.vectors > 2 || !suits_slices()))
        return add<RowPerThread>("the rows are short, and lie on shared diagonals");
      if (suits_slices()) return;
      if (!is_cached(problem_, limits_) && rows_.mean() < 8 && use.vectors <= 4) return;
    }
    // Without atomics, one warp would have to take a very long row alone.
    const bool held_up = options_.deterministic && rows_.longest > 1024 &&
                         rows_.longest * problem_.device.processors * 32 > rows_.nnz;
    if (held_up) return;
    add<LanePerVector>(use.interleaved ? "the vectors lie side by side"
                                       : "neighbouring lanes can take neighbouring vectors");
  }

  void scattered_columns() {
    if (!is_scattered(problem_, limits_) || problem_.use.y_bytes > 8) return;
    // A level of the search takes 35 µs, and all together may take 300 products' time. A mesh that
    // outgrows the cache has over a hundred.
    const std::int64_t levels = rows_.nnz / 22'000;
    if (levels >= 128 && even_ && may_be_shuffled(request_) && repays(options_, reordering_set_up))
      choices.push_back(reordered(request_, Sell(), levels));
    if (!options_.deterministic && repays(options_, panels_set_up))
      add<Panels>("the columns are scattered, so x is better read in order");
  }

  /// From three rows a block on. Where fewer repeat, as in bcsstk16, the blocks are ragged.
  void dense_blocks() {
    const Device& device = problem_.device;
    if (options_.live_pattern || problem_.use.y_bytes > 8 || !has_dense_blocks(request_, 0.645) ||
        rows_.adjacent < 0.6 || rows_.mean() < 12 || rows_.spread > 0.75 * rows_.mean() ||
        rows_.nnz < std::int64_t{4096} * device.processors || !repays(options_, groups_set_up)) {
      return;
    }
    // Its few lanes must not take the longest row for longer than the device takes all others.
    if (rows_.longest * device.processors * 8 > rows_.nnz) return;
    add<TeamPerGroup>("A is made of dense blocks, whose rows share their columns and x");
  }

  bool fills_the_card(int warps_each) const {
    return rows_.rows >=
           std::int64_t{warps_each} * problem_.device.lanes * problem_.device.processors;
  }

  bool outlasts_a_launch() const {
    return rows_.nnz >= std::int64_t{6000} * problem_.device.processors;
  }

  /// As those of a mesh or a prolongator, which need little padding once they are sorted. Beyond
  /// the cache that does not repay on the shortest, nor on a mesh as loosely numbered as wave.
  bool has_short_local_rows() const {
    const double shortest = fits_in_cache(problem_, 1) ? limits_.sell_mean : 8;
    return rows_.mean() > shortest && 2 * rows_.spread < rows_.mean() && longest_ <= 24 &&
           rows_.locality > 0.85 && rows_.shifted_rows < 0.5 && fills_the_card(8) &&
           outlasts_a_launch();
  }

  void packed() {
    if (!repays(options_, sell_set_up)) return;
    const bool cached = is_cached(problem_, limits_);
    const bool snug = longest_ <= limits_.sell_longest && padding(problem_) < limits_.sell_padding;
    if (snug &&
        (cached ? even_ : longest_ > limits_.sell_mean && !is_scattered(problem_, limits_))) {
      return add<Sell>("the rows are short and need next to no padding");
    }
    if (has_short_local_rows()) return add<Sell>("the rows are short, and read x near each other");
    // A lane for each of a few long rows would leave too few loads in flight.
    if (cached || !even_ || !fills_the_card(16)) return;
    if (rows_.shifted_rows > limits_.sell_shifted && rows_.mean() > limits_.sell_mean) {
      add<Sell>(percent(rows_.shifted_rows) + " of the rows lie on shared diagonals");
    } else if (rows_.repeated_rows > limits_.sell_repeated) {
      add<Sell>(percent(rows_.repeated_rows) + " of the rows repeat the row above");
    } else if (longest_ > limits_.sell_longest && !is_scattered(problem_, limits_) &&
               padding(problem_) < 1.1 * limits_.sell_padding) {
      // On an H200, sell gained a fifth with a padding of 1.11, and nothing with 1.26.
      add<Sell>("the rows are even and need little padding");
    }
  }

  bool suits_slices() const {
    // A slice of longer rows takes too much scratch, and one of 16 or 32 all falls in one bank.
    const bool stageable = longest_ <= limits_.slices_longest && rows_.longest % 16 != 0;
    const bool diagonal =
        rows_.shifted_rows > limits_.slices_shifted && rows_.mean() > limits_.slices_mean;
    return !options_.live_pattern && stageable && diagonal && even_ &&
           !is_cached(problem_, limits_) && (request_.route != Route::pattern || short_) &&
           repays(options_, slices_set_up);
  }

  void shared_diagonals() {
    if (suits_slices()) {
      add<Slices>(percent(rows_.shifted_rows) + " of the rows lie on shared diagonals");
    }
  }

  /// Whether a thread walks the longest row while the host launches the next kernel. The lighter
  /// launch then saves about 5%.
  bool hides_behind_a_launch() const {
    const Use& use = problem_.use;
    if (use.vectors > 1 || use.y_bytes > 8 || request_.route == Route::pattern) return false;
    return rows_.nnz < std::int64_t{1024} * problem_.device.processors &&
           longest_ <= limits_.thread_longest * (use.y_bytes == 8 ? 2 : 2.5);
  }

  void whole_rows() {
    if (fits_in_cache(problem_, limits_.thread_cache_share)) {
      if (short_) {
        add<RowPerThread>("every row is short");
      } else if (hides_behind_a_launch()) {
        add<RowPerThread>("the matrix is tiny, and this kernel launches soonest");
      }
    }
    if (problem_.use.vectors == 1 && !short_) few_lanes();
    if (even_ && rows_.mean() > limits_.team_mean) {
      add<TeamPerRow>("the rows are even, so each can have a vector of lanes");
    }
  }

  void few_lanes() {
    if (!is_cached(problem_, limits_)) {
      if (request_.route == Route::pattern && even_ && rows_.mean() > 32) {
        add<LanePerVector>("the rows are long and even, so each can have a few lanes");
      }
      return;
    }
    // While all entries are in flight at once, a scan only lengthens each warp's way, and the more
    // so the wider its sums are.
    const int bytes = problem_.use.y_bytes;
    const bool alike =
        2 * rows_.spread < rows_.mean() && longest_ < limits_.even_longest * rows_.mean();
    const bool local = rows_.locality >= limits_.scattered_locality;
    // From there on, tiles make up for their longer way unless the rows are long.
    if (bytes <= 8 && !options_.live_pattern && outlasts_a_launch() && rows_.mean() < 48) return;
    if (bytes > 8 ? rows_.longest <= 512 : alike && local && (bytes == 8 || rows_.mean() < 32)) {
      add<LanePerVector>(
          "the matrix is small, and its rows are alike enough to get a few lanes each");
    }
  }

  void equal_shares() {
    if (!repays(options_, tiles_set_up)) return;
    const char* why = "equal shares of the entries suit these rows";
    if (options_.live_pattern) return add<CheckedTiles>(why);
    if (rows_.spread > limits_.atomic_spread * rows_.mean() && !options_.deterministic) {
      add<NnzAtomic>("the row lengths have a heavy tail");
    }
    auto tiles = configured<Tiles>(request_);
    choices.push_back({tiles, why});
    tiles.narrow = false;  // In case there is no room for that.
    choices.push_back({tiles, why});
  }

  void no_set_up() {
    if (short_) {
      add<RowPerThread>("every row is short");
    } else if (options_.deterministic) {
      add<TeamPerRow>("it needs no set-up, and no atomics");
    } else {
      add<MergePath>("it needs no set-up, and balances any rows");
    }
  }

  const Request& request_;
  const Problem& problem_ = request_.problem;
  const Options& options_ = request_.options;
  const Statistics& rows_ = problem_.statistics;
  const Thresholds& limits_ = thresholds_for(problem_);
  double longest_ = static_cast<double>(rows_.longest);
  bool even_ = has_even_rows(rows_, limits_);
  bool short_ = longest_ <= limits_.thread_longest;
};

}  // namespace

std::vector<Choice> rank(const Request& request) {
  return Ranking(request).choices;
}

std::vector<Choice> rank_scatterers(const Request& request) {
  if (request.problem.use.interleaved) return {{configured<LanePerVector>(request), why_atomics}};
  std::vector<Choice> choices;
  // Neighbouring short rows add to neighbouring elements of y, if each takes only a few lanes.
  const Statistics& rows = request.problem.statistics;
  if (request.problem.use.vectors == 1 && rows.mean() < 24 &&
      has_even_rows(rows, built_in(request.problem.device.kind))) {
    auto few = configured<LanePerVector>(request);
    few.entry_lanes = rows.mean() < 8 ? 2 : 4;
    choices.push_back({few, why_atomics});
  }
  if (repays(request.options, tiles_set_up))
    choices.push_back({configured<CheckedTiles>(request), why_atomics});
  choices.push_back({configured<MergePath>(request), why_atomics});
  return choices;
}

bool transposes(const Request& request) {
  const Problem& problem = request.problem;
  if (!repays(request.options, transposing)) return false;
  const Thresholds& limits = built_in(problem.device.kind);
  if (request.options.pack || is_cached(problem, limits)) return true;
  // Live values are read through a map. That is slow if columns are scattered, and atomics are
  // fast if a row's columns are consecutive.
  return !is_scattered(problem, limits) && problem.statistics.locality < 0.97;
}

}  // namespace rowfold::detail::on_gpu
