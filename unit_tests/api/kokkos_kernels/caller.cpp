#include "caller.hpp"

#include <KokkosSparse_spmv.hpp>

namespace rowfold::test {

template <Build build, class T>
void multiply(const Exec* exec, typename T::Handle* handle, const Call<T>& call) {
  const auto& [mode, alpha, A, x, beta, y] = call;
  if (exec && handle) return KokkosSparse::spmv(*exec, handle, mode, alpha, A, x, beta, y);
  if (handle) return KokkosSparse::spmv(handle, mode, alpha, A, x, beta, y);
  if (exec) return KokkosSparse::spmv(*exec, mode, alpha, A, x, beta, y);
  KokkosSparse::spmv(mode, alpha, A, x, beta, y);
}

#define ROWFOLD_TEST_COMPILE(T) \
  template void multiply<Build::ROWFOLD_TEST_BUILD>(const Exec*, T::Handle*, const Call<T>&)

ROWFOLD_TEST_COMPILE(OneVector);
ROWFOLD_TEST_COMPILE(ComplexVector);
ROWFOLD_TEST_COMPILE(IntegerVector);
ROWFOLD_TEST_COMPILE(LeftVectors);
ROWFOLD_TEST_COMPILE(RightVectors);
ROWFOLD_TEST_COMPILE(BlockVectors);

}  // namespace rowfold::test
