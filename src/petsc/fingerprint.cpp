#include "fingerprint.hpp"

#include "follower.hpp"

#include <petsc/private/matimpl.h>

namespace rowfold::petsc {
namespace {

template <class View>
std::uint64_t address(const View& view) {
  return reinterpret_cast<std::uintptr_t>(view.data());
}

}  // namespace

Fingerprint::Fingerprint(const std::vector<Level>& levels) {
  for (const Level& level : levels)
    pattern.insert(pattern.end(), {level.R == level.P, level.transposes_R});
  std::vector<Subject*> subjects;
  for (Mat matrix : matrices_of(levels)) {
    const Blocks blocks(matrix);
    pattern.push_back(matrix->cmap->n);
    pattern.insert(pattern.end(), blocks.ghosts, blocks.ghosts + blocks.ghost_count);
    for (Mat block : {blocks.own, blocks.coupling}) {
      if (block != nullptr) subjects.push_back(&Follower::subject_of(block));
    }
  }
  Subject::take_digests(subjects);
  for (Subject* subject : subjects) {
    const Rows& rows = subject->rows();  // A plan may read these very arrays.
    pattern.insert(pattern.end(), {subject->digest().pattern, address(rows.graph.row_map),
                                   address(rows.graph.entries), address(rows.values)});
    values.push_back(subject->digest().values);
  }
}

}  // namespace rowfold::petsc
