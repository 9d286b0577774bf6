// A form is something that is derived from a matrix and kept: a partition, its columns in fewer
// bytes, its transpose, a copy of its values, or just room to work in.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/matrix/statistics.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::detail {

/// Whether a form suits A, if that takes building it to tell.
struct ValueFit {
  /// If not, no kernel may read the form.
  bool pays = true;
  /// What was found in A, for people.
  std::string text = {};
  /// What a product reads of A, indices included.
  std::size_t bytes = 0;
  bool symmetric = false;
};

/// A kernel's form also has:
///
///   Form(exec, A, statistics, kernel);                     builds it, or throws OutOfMemory
///   static std::size_t bytes_needed(statistics, kernel);   an upper bound, before it is built
template <class Exec, class Matrix>
class BasicForm {
 public:
  BasicForm() = default;
  BasicForm(const BasicForm&) = delete;
  BasicForm& operator=(const BasicForm&) = delete;
  virtual ~BasicForm() = default;

  /// After A's values have changed.
  virtual void refresh(const Exec&, const Matrix&) {}

  virtual std::size_t bytes() const {
    std::size_t total = 0;
    for (const Storage<Exec>& block : blocks_) total += block.bytes();
    return total;
  }

  /// Products write to it, so two must not overlap.
  bool is_workspace = false;
  ValueFit fit;

 protected:
  template <class Layout>
  void allocate(const Exec& exec, const char* label, Layout layout) {
    blocks_.emplace_back(exec, label, layout);
  }

 private:
  std::vector<Storage<Exec>> blocks_;
};

/// As many bytes as `kernel.room(statistics)` asks for.
template <class Exec, class Matrix>
struct Room : BasicForm<Exec, Matrix> {
  Array<char> memory;

  template <class Kernel>
  static std::size_t bytes_needed(const Statistics& statistics, const Kernel& kernel) {
    return kernel.room(statistics);
  }

  Room() = default;

  template <class Kernel>
  Room(const Exec& exec, const Matrix&, const Statistics& statistics, const Kernel& kernel) {
    this->allocate(exec, "rowfold::room",
                   [&](Carver& carve) { carve(memory, kernel.room(statistics)); });
    this->is_workspace = this->bytes() > 0;
  }
};

}  // namespace rowfold::detail
