// Threads that share a long row leave their parts of it to be added in order afterwards, so there
// are no atomics.
#pragma once

#include <rowfold/detail/epilogue/fused.hpp>
#include <rowfold/detail/matrix/spans.hpp>
#include <rowfold/detail/parallel/stealing.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// What a span adds to the row that it leaves unfinished: a sum for each vector, for each row of a
/// block.
template <class Y, int Sums>
struct OpenRow {
  std::int64_t row;  ///< Negative if there is none.
  Y sums[Sums];

  template <class Ops>
  void add_to_y(int block, const Ops& ops) const {
    for (int k = 0; row >= 0 && k < block * ops.vectors(); ++k)
      ops.y(row * block + k / ops.vectors(), k % ops.vectors()) += ops.alpha * sums[k];
  }
};

/// Their open rows lie on the caller's stack.
inline constexpr int max_row_spans = 256;

/// The work of a product, in entries of a plain one. One short register takes a row of a block, or
/// four vectors whose elements lie together.
template <class Matrix, class Ops>
std::int64_t row_work(const Matrix& A, const Ops& ops) {
  const std::int64_t passes = ops.interleaved() ? divide_up(ops.vectors(), 4) : ops.vectors();
  return (A.rows + A.nnz()) * A.block * divide_up(A.block, 4) * passes;
}

/// Cuts each thread's share into as many spans as repay stealing.
template <class Exec, class Matrix, class Ops>
Spans row_spans(const Exec& exec, const Matrix& A, const Ops& ops, std::int64_t long_row) {
  const std::int64_t work = row_work(A, ops);
  const int threads = work < least_threaded_work ? 1 : Backend<Exec>::processors(exec);
  const int tasks = lesser(threads * tasks_per_thread(threads, work), max_row_spans);
  return {greater<std::int64_t>(divide_up(A.rows + A.nnz(), tasks), 1), long_row};
}

/// Runs a kernel with the members `A`, `spans`, `ops` and `open_rows`, of which it sets the last.
template <class Exec, class Functor>
void run_row_spans(const std::string& label, const Exec& exec, Functor functor) {
  using Open = typename Functor::Open;
  const auto& A = functor.A;
  const auto& ops = functor.ops;
  const std::int64_t count = functor.spans.count(A.rows, A.nnz());
  // Bytes, since an array of Kokkos::complex would be zeroed at every call.
  alignas(Open) char room[max_row_spans * sizeof(Open)];
  functor.open_rows = reinterpret_cast<Open*>(room);
  // Here, so that a thread takes these lines from the caller's cache only if it has cut a row.
  for (std::int64_t span = 0; span < count; ++span) functor.open_rows[span].row = -1;
  for_each_on_host(label, exec, count, row_work(A, ops), tallied(functor));
  for (std::int64_t span = 0; span < count; ++span) functor.open_rows[span].add_to_y(A.block, ops);
}

}  // namespace rowfold::detail
