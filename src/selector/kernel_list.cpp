// Where kernels meet their names.
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/plan/selector.hpp>

#include <type_traits>

namespace rowfold::detail {
namespace {

template <class... Kernels>
std::vector<AnyKernel> all_general(const std::variant<Kernels...>&) {
  std::vector<AnyKernel> all;
  ((std::is_same_v<Kernels, Blocks> || Kernels::traits.has(KernelTraits::compresses)
        ? void()
        : all.push_back(Kernels{})),
   ...);
  return all;
}

AnyKernel find(const std::string& name) {
  std::string names;
  for (const AnyKernel& kernel : named_kernels()) {
    if (name == traits_of(kernel).name) return kernel;
    (names += ' ') += traits_of(kernel).name;
  }
  fail_option("there is no kernel '" + name + "'; the kernels are" + names);
}

}  // namespace

const KernelTraits& traits_of(const AnyKernel& kernel) {
  return std::visit([](const auto& own) -> const KernelTraits& { return own.traits; }, kernel);
}

bool share_data(const AnyKernel& one, const AnyKernel& other) {
  if (one.index() != other.index()) return false;
  if (const auto* lanes = std::get_if<LanePerVector>(&one)) {
    return lanes->copied_bytes == std::get<LanePerVector>(other).copied_bytes;
  }
  if (const auto* checked = std::get_if<CheckedTiles>(&one)) {
    return checked->scatters == std::get<CheckedTiles>(other).scatters;
  }
  const auto* blocks = std::get_if<RowBlocks>(&one);
  if (blocks == nullptr) return true;
  const auto& others = std::get<RowBlocks>(other);
  return blocks->copied_bytes == others.copied_bytes &&
         blocks->private_bytes == others.private_bytes;
}

const std::vector<AnyKernel>& named_kernels() {
  static const std::vector<AnyKernel> all = all_general(AnyKernel());
  return all;
}

bool derives_from_pattern(const Options& options, int block, bool transposed) {
  if (options.pack || (transposed && options.deterministic)) return true;
  const std::optional<AnyKernel> named = named_kernel(options, block);
  return named && (!traits_of(*named).has(KernelTraits::follows) ||
                   (transposed && !traits_of(*named).has(KernelTraits::scatters)));
}

std::optional<AnyKernel> named_kernel(const Options& options, int block) {
  const std::string& name = options.kernel;
  if (name.empty()) {
    if (options.tune && options.deterministic && block == 1) {
      fail_option(
          "options.tune may choose another kernel on each run, so it cannot be deterministic");
    }
    return std::nullopt;
  }
  if (block > 1) {
    if (name == Blocks::traits.name) return Blocks{};
    fail_option(std::string("a BsrMatrix has one kernel, ") + Blocks::traits.name + ", and not '" +
                name + "'");
  }
  const AnyKernel kernel = find(name);
  if (traits_of(kernel).has(KernelTraits::packs) && !options.pack) {
    fail_option(name + " copies A's values, so it needs options.pack");
  }
  if (!traits_of(kernel).has(KernelTraits::deterministic) && options.deterministic) {
    fail_option(name + " sums with atomics, so it cannot be deterministic");
  }
  return kernel;
}

}  // namespace rowfold::detail
