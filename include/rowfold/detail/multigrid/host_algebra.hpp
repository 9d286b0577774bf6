// The small dense problems of a cycle's set-up. Compiled in src/multigrid.
#pragma once

#include <complex>
#include <vector>

namespace rowfold::detail {

/// Of the symmetric tridiagonal matrix with `beside[i]` between rows i and i + 1.
double largest_eigenvalue(const std::vector<double>& diagonal, const std::vector<double>& beside);

/// Replaces a matrix, stored by rows, by its inverse. If it is singular, that is the inverse of a
/// regular part with zeros around it, which solves every system that has a solution.
///
/// `sizes` says of what magnitude the terms were whose sum gave each diagonal entry, where that is
/// known, and is raised to the entry's own. A pivot of less than `noise` times that counts as zero.
template <class T>
void invert_dense(T* matrix, std::vector<double>& sizes, double noise);

extern template void invert_dense(double*, std::vector<double>&, double);
extern template void invert_dense(std::complex<double>*, std::vector<double>&, double);

}  // namespace rowfold::detail
