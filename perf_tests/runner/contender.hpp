// What the runner knows of rowfold and of its peers.
#pragma once

#include "runner/problem.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::bench {

/// What a contender chose and kept in its set-up.
struct Choice {
  std::optional<std::size_t> extra_bytes = 0;  ///< Empty where a peer does not tell.
  std::string kernel{};
  std::string reason{};
  /// Which of the kernels that go by that name it is.
  std::string strategy{};
};

/// One way to compute a Problem. It is constructed before the filters apply, so all work waits
/// for `set_up`. To decline a problem, throw std::length_error or std::invalid_argument.
class Contender {
 public:
  enum class SetUp { none, separate, includes_a_product };

  explicit Contender(std::string name, SetUp kind = SetUp::none)
      : name_(std::move(name)), kind_(kind) {}
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  const std::string& name() const { return name_; }
  SetUp set_up_kind() const { return kind_; }

  /// Runs off the clock before each `set_up`, to undo the previous one.
  virtual void reset() {}
  virtual void set_up() {}
  virtual Choice choice() const { return {}; }

  /// Starts the product. The runner fences.
  virtual void apply() = 0;

  /// Runs off the clock before a check, for a contender that computes in a y of its own.
  virtual void deliver() {}

  /// Copies A's values again. False for a contender that has no such step.
  virtual bool refresh() { return false; }

 private:
  std::string name_;
  SetUp kind_;
};

/// A contender with nothing to set up.
class PlainCall final : public Contender {
 public:
  PlainCall(std::string name, std::function<void()> call)
      : Contender(std::move(name)), call_(std::move(call)) {}

  void apply() override { call_(); }

 private:
  std::function<void()> call_;
};

using Contenders = std::vector<std::unique_ptr<Contender>>;

/// Stands in the results for a library that cannot run a product, and gives the reason.
inline Contenders declined(const std::string& name, const std::string& reason) {
  Contenders all;
  all.push_back(
      std::make_unique<PlainCall>(name, [reason] { throw std::invalid_argument(reason); }));
  return all;
}

struct Library {
  std::string name;
  std::string version;
  /// Those of its contenders that offer this kind of product.
  std::function<Contenders(const Problem&)> contenders;

  bool is_peer() const { return name != "rowfold"; }
};

}  // namespace rowfold::bench
