// What the library holds of each compiled engine. `PREFIX` is `extern template` to declare it, and
// `template` to compile it.
#pragma once

#include <rowfold/detail/plan/engine_members.hpp>

#include <Kokkos_Core.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.

/// Set-up, which all products share, and then the products and steps with vectors of A's own type.
#define ROWFOLD_DETAIL_COMPILED(PREFIX, Exec, Y, Ordinal, Offset)                                 \
  PREFIX class Engine<Exec, Y, Ordinal, Offset>;                                                  \
  PREFIX void Engine<Exec, Y, Ordinal, Offset>::multiply(const Exec&, bool, const One<Y, Y>&);    \
  PREFIX void Engine<Exec, Y, Ordinal, Offset>::multiply(const Exec&, bool, const OneStep<Y>&);   \
  PREFIX void Engine<Exec, Y, Ordinal, Offset>::multiply(const Exec&, bool, const Many<Y, Y>&);   \
  PREFIX void Engine<Exec, Y, Ordinal, Offset>::dot(const Exec&, const OneDot<Y>&, DotResult<Y>); \
  PREFIX void Engine<Exec, Y, Ordinal, Offset>::multiply_unplanned(                               \
      const Exec&, bool, const CsrRef<Y, Ordinal, Offset>&, const One<Y, Y>&);                    \
  PREFIX void Engine<Exec, Y, Ordinal, Offset>::multiply_unplanned(                               \
      const Exec&, bool, const CsrRef<Y, Ordinal, Offset>&, const Many<Y, Y>&);

// NOLINTEND(bugprone-macro-parentheses)
