#include "laid.hpp"

#include "views.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

namespace rowfold::test {
namespace {

constexpr int filler = -12345;

template <class T>
Kokkos::View<T*, Kokkos::HostSpace> view_of(std::vector<T>& numbers) {
  return Kokkos::View<T*, Kokkos::HostSpace>(numbers.data(), numbers.size());
}

}  // namespace

template <class T>
template <class Body>
void Laid<T>::for_each_element(Body body) const {
  for (std::size_t vector = 0; vector < vectors_; ++vector) {
    for (std::size_t row = 0; row < rows_; ++row)
      body(vector * rows_ + row, row * row_stride_ + vector * vector_stride_);
  }
}

template <class T>
Laid<T>::Laid(const Vector& numbers, const Call& call)
    : rows_(numbers.size() / call.vectors),
      vectors_(call.vectors),
      row_stride_(std::size_t{call.row_major ? vectors_ : 1} * (1 + call.gap)),
      vector_stride_(call.row_major ? 1 : rows_ * row_stride_ + call.gap) {
  const std::size_t last = (rows_ - 1) * row_stride_ + (vectors_ - 1) * vector_stride_;
  std::vector<T> memory(numbers.empty() ? 0 : last + 1, T(filler));
  for_each_element([&](std::size_t i, std::size_t at) { memory[at] = narrowed<T>(numbers[i]); });
  memory_ =
      Kokkos::View<T*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "laid"), memory.size());
  Kokkos::deep_copy(memory_, view_of(memory));
}

template <class T>
Vector Laid<T>::read() const {
  std::vector<T> memory(memory_.size());
  Kokkos::deep_copy(view_of(memory), memory_);
  Vector numbers(rows_ * vectors_);
  for_each_element([&](std::size_t i, std::size_t at) {
    numbers[i] = widened(std::exchange(memory[at], T(filler)));
  });
  if (!std::all_of(memory.begin(), memory.end(), [](const T& left) { return left == T(filler); }))
    throw std::logic_error("a gap was written to");
  return numbers;
}

template class Laid<int>;
template class Laid<float>;
template class Laid<double>;
template class Laid<Kokkos::complex<double>>;

}  // namespace rowfold::test
