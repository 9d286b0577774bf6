// Puts a MueLu hierarchy's cycle on rowfold. Optional: link MueLu yourself.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/trilinos/imitate.hpp>
#include <rowfold/detail/trilinos/muelu_parts.hpp>
#include <rowfold/options.hpp>
#include <rowfold/tpetra.hpp>

#include <MueLu_Hierarchy.hpp>
#include <MueLu_Level.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>

#include <string>
#include <vector>

namespace rowfold {

template <class Matrix>
struct Adoption {
  /// The finest level's A, for the Krylov solver to share. Null if it was left alone.
  Teuchos::RCP<TpetraOperator<Matrix>> A;
  /// For people to read: a line for each matrix or smoother on this rank that still runs as before.
  std::vector<std::string> left_alone;
};

namespace detail {

template <class Matrix>
class LevelAdopter {
  using StockSmoother = Like<MueLu::SmootherBase, Matrix>;

 public:
  LevelAdopter(MueLu::Level& level, std::vector<std::string>& left_alone)
      : level_(level), left_alone_(left_alone) {}

  /// Null if it is left alone, or if the level or this rank has no such matrix.
  Teuchos::RCP<LevelMatrix<Matrix>> adopt_matrix(const char* name, const Options& options) {
    if (!level_.IsAvailable(name)) return Teuchos::null;
    const auto held = level_.Get<Teuchos::RCP<Like<Xpetra::Operator, Matrix>>>(name);
    if (held.is_null()) return Teuchos::null;
    if (const auto ours = Teuchos::rcp_dynamic_cast<LevelMatrix<Matrix>>(held)) {
      ours->adopt_again(options);
      return ours;
    }
    const auto* stock = dynamic_cast<const Like<Xpetra::CrsMatrixWrap, Matrix>*>(held.get());
    const auto* rows =
        stock ? dynamic_cast<const Like<Xpetra::TpetraCrsMatrix, Matrix>*>(&*stock->getCrsMatrix())
              : nullptr;
    if (rows == nullptr) {
      leave_alone(name, "it is not a Tpetra::CrsMatrix");
      return Teuchos::null;
    }
    const auto ours =
        Teuchos::rcp(new LevelMatrix<Matrix>(*stock, rows->getTpetra_CrsMatrix(), options));
    replace<Like<Xpetra::Matrix, Matrix>>(name, ours);
    return ours;
  }

  void adopt_smoothers(const LevelMatrix<Matrix>* A) {
    Teuchos::RCP<StockSmoother> stock, ours;
    for (const char* name : {"PreSmoother", "PostSmoother"}) {
      if (!level_.IsAvailable(name)) continue;
      const auto held = level_.Get<Teuchos::RCP<StockSmoother>>(name);
      if (held.is_null() || dynamic_cast<LevelSmoother<Matrix>*>(held.get())) continue;
      if (held != stock && A != nullptr) ours = imitate(held, *A);
      stock = held;
      if (ours.is_null()) {
        leave_alone(name, stock->description());
      } else {
        replace(name, ours);
      }
    }
  }

 private:
  /// `Set` marks an entry as the user's, which MueLu would keep when it sets up again.
  template <class T>
  void replace(const char* name, const Teuchos::RCP<T>& entry) {
    const auto* nobody = MueLu::NoFactory::get();
    const bool was_the_users = level_.IsKept(name, nobody, MueLu::UserData);
    level_.Set(name, entry);
    if (!was_the_users) level_.RemoveKeepFlag(name, nobody, MueLu::UserData);
  }

  void leave_alone(const char* name, const std::string& what) {
    left_alone_.push_back("level " + std::to_string(level_.GetLevelID()) + ", " + name + ": " +
                          what);
  }

  MueLu::Level& level_;
  std::vector<std::string>& left_alone_;
};

}  // namespace detail

/// Gives A, P and R on every level a plan with these options, and replaces the Jacobi and Chebyshev
/// smoothers. Call it after each set-up of the hierarchy. Collective.
template <class Scalar, class Local, class Global, class Node>
auto adopt(MueLu::Hierarchy<Scalar, Local, Global, Node>& hierarchy, const Options& options = {}) {
  using Matrix = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  if (hierarchy.GetNumLevels() == 0 || !hierarchy.GetLevel(0)->IsAvailable("A")) {
    detail::fail_misuse("the MueLu hierarchy has no matrix; set it up first");
  }
  Options for_others = options;
  for_others.symmetric = false;  // That promise is about the user's own matrix.
  Adoption<Matrix> adoption;
  for (int index = 0; index < hierarchy.GetNumLevels(); ++index) {
    detail::LevelAdopter<Matrix> level(*hierarchy.GetLevel(index), adoption.left_alone);
    const auto A = level.adopt_matrix("A", index == 0 ? options : for_others);
    if (index == 0 && A) adoption.A = A->tpetra_operator();
    if (index > 0) {
      for (const char* transfer : {"P", "Pbar", "R"}) level.adopt_matrix(transfer, for_others);
    }
    level.adopt_smoothers(A.get());
  }
  hierarchy.SetFuseProlongationAndUpdate(true);  // x += P * correction, in one pass.
  return adoption;
}

}  // namespace rowfold
