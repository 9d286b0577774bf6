// Where kernels meet their names.
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/plan/selector.hpp>
#include <rowfold/kernels.hpp>

namespace rowfold::detail {
namespace {

template <class... Kernels>
std::vector<AnyKernel> all_named(const std::variant<Kernels...>&) {
  std::vector<AnyKernel> all;
  ((*Kernels::traits.strategy != '\0' || Kernels::traits.has(compresses)
        ? void()
        : all.push_back(Kernels())),
   ...);
  return all;
}

/// With blank parameters.
const std::vector<AnyKernel>& named_kernels() {
  static const std::vector<AnyKernel> all = all_named(AnyKernel());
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

bool copies_columns(const AnyKernel& kernel) {
  return std::visit([](const auto& own) { return own.copies_columns(); }, kernel);
}

bool follows_pattern(const Options& options, int block, bool transposed) {
  if (!options.live_pattern || options.pack || (transposed && options.deterministic)) return false;
  const std::optional<AnyKernel> named = named_kernel(options, block);
  return !named ||
         (traits_of(*named).has(follows) && (!transposed || traits_of(*named).has(scatters)));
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
    if (name == BlockRows::traits.name) return BlockRows{};
    fail_option(std::string("a BsrMatrix has one kernel, ") + BlockRows::traits.name +
                ", and not '" + name + "'");
  }
  const AnyKernel kernel = find(name);
  if (traits_of(kernel).has(packs) && !options.pack) {
    fail_option(name + " copies A's values, so it needs options.pack");
  }
  if (!traits_of(kernel).has(deterministic) && options.deterministic) {
    fail_option(name + " sums with atomics, so it cannot be deterministic");
  }
  return kernel;
}

}  // namespace rowfold::detail

const std::vector<rowfold::KernelInfo>& rowfold::kernels() {
  static const std::vector<KernelInfo> all = [] {
    std::vector<KernelInfo> list;
    for (const detail::AnyKernel& kernel : detail::named_kernels()) {
      const detail::KernelTraits& traits = detail::traits_of(kernel);
      list.push_back({traits.name, traits.has(detail::packs), traits.has(detail::deterministic)});
    }
    return list;
  }();
  return all;
}
