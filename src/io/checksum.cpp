#include "checksum.hpp"

#include <xxhash.h>
#ifdef ROWFOLD_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>  // redirects the calls to the widest vector unit there is
#endif

#include <new>

namespace rowfold::detail {

Checksum::Checksum()
    : state_(XXH3_createState(), [](XXH3_state_s* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

void Checksum::add(const void* data, std::size_t bytes) {
  XXH3_64bits_update(state_.get(), data, bytes);
}

std::uint64_t Checksum::value() const {
  return XXH3_64bits_digest(state_.get());
}

}  // namespace rowfold::detail
