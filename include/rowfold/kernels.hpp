// The kernels that Options::kernel can name.
#pragma once

#include <string>
#include <vector>

namespace rowfold {

struct KernelInfo {
  std::string name;
  /// It copies A's values, so it needs Options::pack.
  bool needs_pack = false;
  /// It can serve Options::deterministic.
  bool deterministic = false;
};

const std::vector<KernelInfo>& kernels();

}  // namespace rowfold
