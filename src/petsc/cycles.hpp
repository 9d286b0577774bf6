// Under -rowfold, races rowfold's cycle against that of each PCMG and PCGAMG.
#pragma once

namespace rowfold::petsc {

void watch_cycles();

/// While PETSc's cycle runs only to be timed, its products should set nothing up.
bool times_a_stock_cycle();

}  // namespace rowfold::petsc
