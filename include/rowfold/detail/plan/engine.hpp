// All that a plan does, typed only on the execution space and on A's scalar and index types. The
// library holds the usual engines ready compiled, and engine_members.hpp serves any other.
#pragma once

#include <rowfold/detail/epilogue/second_pass.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/plan/hooks.hpp>
#include <rowfold/detail/plan/selector.hpp>
#include <rowfold/options.hpp>

#include <cstddef>
#include <memory>

namespace rowfold::detail {

template <class Exec, class Scalar, class Ordinal, class Offset>
class Engine {
 public:
  using Matrix = CsrRef<Scalar, Ordinal, Offset>;

  /// Checks A's pattern, and sets up no use.
  Engine(const Exec& exec, const Matrix& A, const Options& options, const Hooks& hooks);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  void prepare(const Exec& exec, Use use);

  /// `Ops` is a One, a OneStep or a Many.
  template <class Ops>
  void multiply(const Exec& exec, bool transposed, const Ops& ops);

  template <class Y>
  void dot(const Exec& exec, const OneDot<Y>& ops, DotResult<Y> result);

  /// Goes on with B, which has A's pattern, and copies its values where the plan keeps any.
  void refresh(const Exec& exec, const Matrix& B);

  std::size_t extra_bytes() const;
  /// Of the latest use in that direction.
  const Decision& decision(bool transposed) const;

  static Decision pick(const Exec& exec, const Matrix& A, const Options& options, Use use);

  /// With no analysis, allocation or fence.
  template <class Ops>
  static void multiply_unplanned(const Exec& exec, bool transposed, const Matrix& given,
                                 const Ops& ops);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

template <class Exec, class UserMatrix, class Ref = CsrRefOf<UserMatrix>>
using EngineOf = Engine<Exec, typename Ref::Scalar, typename Ref::Ordinal, typename Ref::Offset>;

}  // namespace rowfold::detail
