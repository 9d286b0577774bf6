#include "output.hpp"

#include "system.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <utility>

namespace rowfold::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* cannot_write = "cannot write";

// Slots that a signal handler can walk without a lock. An Output that finds none free goes without.
std::array<std::atomic<const char*>, 8> unfinished{};

void swap_unfinished(const char* from, const char* to) {
  for (auto& slot : unfinished) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

/// Gives a new file the owner, group and permissions of an old one, as far as the system allows.
void inherit_access(int file, [[maybe_unused]] const std::string& path, const struct stat& old) {
  const bool same_group = fchown(file, old.st_uid, old.st_gid) == 0 ||
                          fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
#ifdef __linux__
  // With an access control list, the group's bits are a mask, and would grant too much alone.
  constexpr const char* list_name = "system.posix_acl_access";
  std::string list(std::size_t{64} << 10, '\0');
  const ssize_t bytes = getxattr(path.c_str(), list_name, list.data(), list.size());
  fremovexattr(file, list_name);  // the folder's default
  if (bytes > 0 && (!same_group || fsetxattr(file, list_name, list.data(), bytes, 0) != 0)) return;
#endif
  // Under another group, nobody may gain by having moved into it or out of it.
  const mode_t common = old.st_mode & old.st_mode >> 3 & S_IRWXO;
  fchmod(file,
         same_group ? old.st_mode & ACCESSPERMS : (old.st_mode & S_IRWXU) | common << 3 | common);
}

}  // namespace

Output::Output(const std::string& path, Kind kind) : name_(path == "-" ? "standard output" : path) {
  constexpr mode_t owner_only = S_IRUSR | S_IWUSR;
  struct stat existing {};
  if (path == "-") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (kind == Kind::private_copy) {
    open_temporary(path, owner_only);
  } else if (stat(path.c_str(), &existing) != 0) {
    if (errno == ENOENT && !path.empty()) open_temporary(follow_links(path), DEFFILEMODE);
  } else if (!S_ISREG(existing.st_mode) || names_a_stream(path)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else if (access(path.c_str(), W_OK) == 0) {  // a rename would not ask
    open_temporary(follow_links(path), owner_only);
    if (descriptor_ >= 0) inherit_access(descriptor_, path, existing);
  }
  if (descriptor_ < 0) fail_system(name_, cannot_write);
}

void Output::open_temporary(const std::string& target, mode_t permissions) {
  target_ = target;
  std::random_device random;
  temporary_ = fs::path(target_).replace_filename(".rowfold-" + std::to_string(random()) + ".tmp");
  swap_unfinished(nullptr, temporary_.c_str());  // first, since a signal may come at any moment
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  if (descriptor_ < 0) swap_unfinished(temporary_.c_str(), nullptr);
}

Output::~Output() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());  // after a commit there is nothing by that name
  swap_unfinished(temporary_.c_str(), nullptr);
}

void Output::write(const void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t put = ::write(descriptor_, static_cast<const char*>(data) + done, bytes - done);
    if (put < 0 && errno != EINTR) fail_system(name_, cannot_write);
    if (put > 0) done += static_cast<std::size_t>(put);
  }
}

void Output::commit() {
  if (temporary_.empty()) return;
  // Without fsync, a power cut could keep the rename and lose the contents.
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_system(name_, cannot_write);
  }
}

void Output::discard_unfinished() noexcept {
  for (const auto& slot : unfinished) {
    if (const char* const temporary = slot) unlink(temporary);
  }
}

}  // namespace rowfold::detail
