#include "caller.hpp"

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_gmres.hpp>

namespace rowfold::test {

int solve(const Crs<double>& A, const Dense<double*>& b, Dense<double*> x) {
  using Memory = Device::memory_space;
  KokkosKernels::Experimental::KokkosKernelsHandle<Offset, int, double, Exec, Memory, Memory>
      handle;
  handle.create_gmres_handle(/*m=*/30, /*tol=*/1e-12);
  KokkosSparse::Experimental::gmres(&handle, A, b, x);
  return handle.get_gmres_handle()->get_num_iters();
}

}  // namespace rowfold::test
