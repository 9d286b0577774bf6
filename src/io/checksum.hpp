// XXH3, 64 bits, seed 0, of a stream of bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

struct XXH3_state_s;

namespace rowfold::detail {

class Checksum {
 public:
  Checksum();
  void add(const void* data, std::size_t bytes);
  std::uint64_t value() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace rowfold::detail
