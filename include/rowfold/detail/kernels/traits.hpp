// What a kernel can do. Plain data, which the selector reads.
#pragma once

namespace rowfold::detail {

struct KernelTraits {
  enum Flag {
    packs = 1,          ///< It copies A's values.
    deterministic = 2,  ///< It can serve options.deterministic.
    scatters = 4,       ///< It multiplies by the transpose without building one.
    wide = 8,           ///< It takes several vectors in one pass.
    fuses = 16,         ///< It takes a solver step as it ends each row,
    tallies = 32,       ///< or a dot product.
    /// Where the selector may choose it. Elsewhere it runs too, but only the plain product of one
    /// vector is compiled.
    for_gpus = 64,
    for_cpus = 128,
    /// Its plan data depends on A's values, which may not suit it.
    compresses = 256,
    /// It can read all it needs of A at each product, and so follow a pattern that changes.
    follows = 512,
  };

  const char* name;
  int flags;

  constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
};

}  // namespace rowfold::detail
