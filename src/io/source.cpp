#include "source.hpp"

#include <rowfold/detail/io/file_matrix.hpp>

#include "system.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <new>
#include <utility>

namespace rowfold::detail {

Source::Source(std::string path)
    : path_(std::move(path)),
      descriptor_(path_ == "-" ? dup(STDIN_FILENO) : open(path_.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(nullptr, gzclose) {
  if (descriptor_ < 0) fail_system(path_, "cannot open");
  file_.reset(gzdopen(descriptor_, "rb"));
  if (!file_) {
    close(descriptor_);
    throw std::bad_alloc();
  }
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail_system(path_, "cannot open");
  if (S_ISDIR(status.st_mode)) fail_file(path_, "is a folder, not a matrix file");
  if (S_ISREG(status.st_mode) && lseek(descriptor_, 0, SEEK_CUR) == 0) {
    size_on_disk_ = status.st_size;
  }
}

std::size_t Source::read(void* data, std::size_t bytes) {
  const std::size_t got = gzfread(data, 1, bytes, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail_system(path_, "cannot read");
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) fail_file(path_, damaged_archive);
  return got;
}

void Source::rewind() {
  if (gzrewind(file_.get()) != 0) fail_system(path_, "cannot read");
}

bool Source::starts_with_zero() {
  char first = 0;
  return read(&first, 1) == 1 && gzungetc(static_cast<unsigned char>(first), file_.get()) == 0;
}

std::optional<std::uint64_t> Source::size() const {
  return gzdirect(file_.get()) != 0 ? size_on_disk_ : std::nullopt;
}

double Source::fraction_read() const {
  const auto total = static_cast<double>(size_on_disk_.value_or(0));
  return total > 0 ? static_cast<double>(gzoffset(file_.get())) / total : -1;
}

}  // namespace rowfold::detail
