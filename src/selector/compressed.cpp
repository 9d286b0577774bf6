// Which of options.compress's kernels are worth building. Only that shows whether one pays.
#include "rules.hpp"

#include <rowfold/detail/core/formats.hpp>

namespace rowfold::detail {
namespace {

constexpr Investment classes_set_up{20, 0.6};
constexpr Investment diagonals_set_up{30, 0.3};
constexpr Investment blocks_set_up{30, 0.3};
constexpr Investment codes_set_up{30, 0.2};

/// Null if nothing stands against any form.
const char* objection(const Request& request) {
  const Problem& problem = request.problem;
  if (request.route == Route::pattern) return "the transpose is not stored";
  if (problem.use.vectors > 1) return "several vectors share each value that is read";
  if (!repays(request.options, classes_set_up)) return "expected_calls would not repay it";
  if (is_scattered(problem, thresholds_for(problem)))
    return "reading x takes longer than reading A";
  if (problem.device.gpu() && is_cached(problem, thresholds_for(problem)))
    return "A stays in the cache";
  return nullptr;
}

/// Whether the device looks codes up in these types. A CPU gains nothing by that within its caches.
bool decodes(const Problem& problem) {
  return problem.device.gpu() ||
         (has_real_routines(problem) && !is_cached(problem, thresholds_for(problem)));
}

bool suits_slices(const Problem& problem, const AnyKernel& rival) {
  const Statistics& rows = problem.statistics;
  if (rows.longest > longest_coded_row || rows.spread >= rows.mean()) return false;
  // A GPU's tiles end short rows sooner, unless these are much of a length.
  if (problem.device.gpu()) return rows.mean() >= 8 || padding(problem) < 1.6;
  // AVX2 decodes too slowly to make up for padding that a packed plan would not accept.
  if (has_only_avx2(problem)) return std::holds_alternative<Sell>(rival);
  // Padding is decoded too. On an EPYC, slices gained with 1.6 places an entry and lost with 3.3.
  if (!problem.device.gathers && padding(problem) > 2.5 && !std::holds_alternative<Sell>(rival)) {
    return false;
  }
  // Blocks and dense runs need no gathers, which saves a CPU more than codes do.
  if (std::holds_alternative<PackedBlocks>(rival)) return false;
  const auto* dense = std::get_if<DenseRows>(&rival);
  return dense == nullptr || !dense->lists_runs;
}

std::vector<Choice> forms_for(const Request& request, const AnyKernel& rival) {
  const Problem& problem = request.problem;
  const Options& options = request.options;
  const Statistics& rows = problem.statistics;
  const bool diagonal = rows.shifted_rows > 0.5, square = rows.rows == rows.cols;

  const bool coded = decodes(problem) && repays(options, codes_set_up);
  const char* narrowest = "each part has its narrowest exact form";
  // Beside a stored transpose, there is room only for a form that adds next to nothing.
  if (request.route == Route::stored) {
    if (!coded || traits_of(rival).has(packs)) return {};
    return {{configured<CodedValues>(request), narrowest}};
  }

  std::vector<Choice> forms;
  if (diagonal && rows.longest <= longest_classed_row) {
    forms.push_back({configured<RowClasses>(request), "each class is stored once"});
  }
  if (diagonal && square && rows.longest < 2 * most_diagonals &&
      repays(options, diagonals_set_up)) {
    forms.push_back({configured<MirroredDiagonals>(request), "only that half is stored"});
  }
  const bool sliced = suits_slices(problem, rival);
  if (coded && sliced) forms.push_back({configured<CodedSlices>(request), narrowest});
  if (square && rows.repeated_rows > 0.45 && repays(options, blocks_set_up)) {
    const char* why = "only the upper half is stored";
    if (problem.device.gpu()) {
      // Few rows leave it idle. On rows of 45 entries, it was level with the rival for blocks at 17
      // million entries, and a fifth faster at 69 million.
      const bool gains = rows.rows >= std::int64_t{512} * problem.device.processors &&
                         (rows.mean() >= 60 || !fits_in_cache(problem, 6) ||
                          !std::holds_alternative<TeamPerGroup>(rival));
      if (gains && !options.deterministic)
        forms.push_back({configured<MirroredBlocks>(request), why});
    } else if (decodes(problem) && problem.use.y_bytes == problem.scalar_bytes) {
      forms.push_back({configured<HostMirroredBlocks>(request), why});
    }
  }
  if (coded && !sliced) forms.push_back({configured<CodedValues>(request), narrowest});
  return forms;
}

}  // namespace

void add_compressed(const Request& request, std::vector<Choice>& choices) {
  // A better order, if there is one, saves more than any of these.
  const auto rival = first_sure(choices);
  const char* against = objection(request);
  const std::vector<Choice> forms =
      against == nullptr ? forms_for(request, rival->kernel) : std::vector<Choice>();
  if (forms.empty()) {
    for (Choice& choice : choices) {
      choice.reason += std::string("; no value is compressed, since ") +
                       (against != nullptr ? against : "no form would be faster on such a matrix");
    }
  }
  choices.insert(rival, forms.begin(), forms.end());
}

}  // namespace rowfold::detail
