// How the kernels that sum in scratch launch their teams, and share work among them.
#pragma once

#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/spgemm/factors.hpp>
#include <rowfold/detail/spgemm/selector.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail::thin {

/// A row's cost shows only once it is read, so a CPU's threads take teams as they become free.
template <class Exec, class Functor>
void launch_teams(const std::string& label, const Exec& exec, std::int64_t teams, int threads,
                  int lanes, int scratch_bytes, const Functor& functor) {
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>,
                                    Kokkos::LaunchBounds<most_team_threads>>;
  Policy policy(exec, static_cast<int>(teams), threads, lanes);
  policy.set_chunk_size(1);
  launch(label, with_scratch(policy, scratch_bytes), functor);
}

/// Deals a pass's tasks out to its teams.
struct Shares {
  std::int64_t tasks;
  /// The tasks are A's rows, and weigh one more than their length.
  bool by_entries;

  template <class Team, class Matrix>
  KOKKOS_FORCEINLINE_FUNCTION Interval of(const Team& team, const Matrix& A) const {
    const std::int64_t share = divide_up(tasks + (by_entries ? A.nnz() : 0), team.league_size());
    const auto start = [&](std::int64_t index) {
      if (!by_entries) return lesser(index * share, tasks);
      return first_where(0, tasks, [&](std::int64_t row) {
        return row + A.row_begin(row) - A.row_begin(0) >= index * share;
      });
    };
    return {start(team.league_rank()), start(team.league_rank() + 1)};
  }
};

/// The lanes of all a team's warps, as one row of workers.
template <class Team, class Warp>
struct TeamLanes {
  const Team& team;
  Warp warp = warp_of<Warp>(team);

  KOKKOS_FORCEINLINE_FUNCTION bool leads() const {
    return team.team_rank() == 0 && warp.own_lane == 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION Stride stride(int lane) const {
    return {team.team_rank() * Warp::lanes + lane, team.team_size() * Warp::lanes};
  }

  /// Calls `visit(i)` for each i below `count`. The same i always goes to the same lane.
  template <class Index, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Index count, Visit visit) const {
    for (int lane : warp) {
      const Stride own = stride(lane);
      for (Index i = own.first; i < count; i += own.step) visit(i);
    }
  }
};

}  // namespace rowfold::detail::thin
