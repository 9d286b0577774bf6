// The compiler reads this before each file. Were this folder searched after Kokkos Kernels' own,
// its headers would never be found, and the program would run without rowfold and without a word.
#pragma once
#pragma GCC system_header

#if !__has_include_next(<KokkosSparse_spmv_tpl_spec_decl.hpp>)
#error \
    "Kokkos Kernels' headers hide rowfold's: link rowfold::kokkos_kernels first, and name their folder only as SYSTEM"
#endif
