// team-per-row: some vector lanes, or a whole team, walk one row together.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/rows/parameters.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

inline constexpr int row_team_threads = 256;
inline constexpr int whole_team_threads = 1024;

template <class Exec>
using RowTeams = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<whole_team_threads>>;

/// Launches teams that have `lanes` to each of their rows.
template <class Exec, class Functor>
void for_each_row_of_lanes(const std::string& label, const Exec& exec, std::int64_t rows, int lanes,
                           const Functor& functor) {
  const int rows_per_team = team_size(exec, row_team_threads / lanes);
  const auto teams = static_cast<int>(divide_up(rows, rows_per_team));
  launch(label, RowTeams<Exec>(exec, teams, rows_per_team, Backend<Exec>::gpu ? lanes : 1),
         functor);
}

template <class Matrix, class Ops>
struct TeamPerRowKernel {
  using Y = typename Ops::Y;

  Matrix A;
  Ops ops;
  bool whole_team;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (whole_team) {
      const std::int64_t row = team.league_rank();
      sum_row(row, Kokkos::TeamThreadRange(team, A.row_begin(row), A.row_end(row)),
              Kokkos::PerTeam(team));
      return;
    }
    const auto row = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    if (row >= A.rows) return;
    sum_row(row, Kokkos::ThreadVectorRange(team, A.row_begin(row), A.row_end(row)),
            Kokkos::PerThread(team));
  }

  /// Vectors after the first find the row in the cache.
  template <class Positions, class Once>
  KOKKOS_FORCEINLINE_FUNCTION void sum_row(std::int64_t row, const Positions& positions,
                                           const Once& once) const {
    for (int vector = 0; vector < ops.vectors(); ++vector) {
      Y sum(0);
      A.with_values([&](auto value_at) {
        Kokkos::parallel_reduce(
            positions,
            [&](std::int64_t position, Y& part) {
              part += ops.term(value_at(position), A.column(position), vector);
            },
            sum);
      });
      Kokkos::single(once, [&] { ops.finish(row, vector, sum); });
    }
  }
};

template <class Exec, class Matrix>
class Built<TeamPerRow, Exec, Matrix> : public Kernel {
 public:
  Built(const Exec&, const Matrix&, const Statistics&, const TeamPerRow& parameters)
      : lanes_(parameters.lanes) {}

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::team-per-row";
    const TeamPerRowKernel<Matrix, Ops> functor{A, ops, lanes_ == 0};
    if (!functor.whole_team) return for_each_row_of_lanes(label, exec, A.rows, lanes_, functor);
    launch(label,
           RowTeams<Exec>(exec, static_cast<int>(A.rows), team_size(exec, whole_team_threads)),
           functor);
  }

 private:
  int lanes_;
};

}  // namespace rowfold::detail
