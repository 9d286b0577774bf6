#include "input.hpp"

#include "members.hpp"
#include "text.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace rowfold::detail {
namespace {

constexpr std::size_t piece_bytes = std::size_t{64} << 10;

constexpr std::string_view zip_magic = "PK\3\4";
constexpr std::string_view empty_zip_magic = "PK\5\6";

[[noreturn]] void fail_no_matrix(const std::string& path) {
  fail_file(path, std::string("the archive holds no .mtx file; ") + known_formats);
}

}  // namespace

Input::Input(const std::string& path, Progress progress)
    : path_(path == "-" ? "standard input" : path),
      progress_(std::move(progress)),
      source_(path),
      unpacker_(std::make_unique<Unpacker>(source_, path_)) {
  const std::optional<Unpacker::Member> first = unpacker_->next_member();
  if (unpacker_->is_tar()) {
    seek_main_matrix(first);
    return;
  }
  if (!first) fail_file(path_, "the file is empty");
  if (!unpacker_->is_compressed() && source_.can_rewind()) {
    unpacker_.reset();  // saves a copy of every byte
    source_.rewind();
  }
  if (starts_with(empty_zip_magic)) fail_no_matrix(path_);
  if (starts_with(zip_magic)) open_zip();
}

void Input::open_zip() {
  if (!size()) {
    std::vector<char> piece(piece_bytes);
    while (const std::size_t got = read(piece.data(), piece.size())) {
      zip_in_memory_.append(piece.data(), got);
    }
  }
  is_zip_ = true;
  reopen_archive();
  seek_main_matrix(unpacker_->next_member());
}

void Input::reopen_archive() {
  member_.clear();
  peeked_.clear();
  at_end_ = false;
  if (!zip_in_memory_.empty()) {
    unpacker_ = std::make_unique<Unpacker>(zip_in_memory_, path_);
    return;
  }
  source_.rewind();
  unpacker_ = is_zip_ ? std::make_unique<Unpacker>(source_.descriptor(), path_)
                      : std::make_unique<Unpacker>(source_, path_);
}

bool Input::open_member(const std::string& name) {
  reopen_archive();
  while (const auto member = unpacker_->next_member()) {
    if (!member->is_file || member->name != name) continue;
    member_ = name;
    return true;
  }
  return false;
}

void Input::seek_main_matrix(std::optional<Unpacker::Member> member) {
  std::vector<std::string> matrices;
  bool has_arrays = false;
  for (; member; member = unpacker_->next_member()) {
    if (!member->is_file) continue;
    if (is_named_after_its_folder(member->name)) {
      member_ = member->name;
      return;
    }
    if (names_a_matrix(member->name)) matrices.push_back(member->name);
    has_arrays = has_arrays || lower_case_ending(member->name) == ".npy";
  }
  is_zip_of_arrays_ = is_zip_ && has_arrays && matrices.empty();
  if (is_zip_of_arrays_) return;
  if (matrices.empty()) fail_no_matrix(path_);
  // Only now is it known whether the choice is clear, so go back for it.
  const auto wanted = only_one_without_suffix(matrices);
  if (wanted && (is_zip_ || source_.can_rewind()) && open_member(*wanted)) return;
  fail_file(path_, "the archive has no main matrix NAME/NAME.mtx; unpack the one you want, " +
                       ("such as " + printable(matrices.front())));
}

void Input::check_later_members() {
  while (const auto later = unpacker_->next_member()) {
    if (const auto cause = conflict(member_, later->name)) fail_file(path_, *cause);
  }
}

std::size_t Input::read(void* data, std::size_t bytes) {
  auto* const out = static_cast<char*>(data);
  std::size_t done = peeked_.copy(out, bytes);
  peeked_.erase(0, done);
  if (at_end_) return done;
  done += unpacker_ ? unpacker_->read(out + done, bytes - done)
                    : source_.read(out + done, bytes - done);
  at_end_ = done < bytes;
  if (at_end_ && unpacker_) check_later_members();
  if (progress_) progress_(source_.fraction_read());
  return done;
}

std::uint64_t Input::skip(std::uint64_t bytes) {
  std::vector<char> piece(std::min<std::uint64_t>(bytes, piece_bytes));
  std::uint64_t done = 0;
  while (done < bytes) {
    const std::size_t got = read(piece.data(), std::min<std::uint64_t>(bytes - done, piece.size()));
    if (got == 0) break;
    done += got;
  }
  return done;
}

std::string Input::peek(std::size_t bytes) {
  std::string head(bytes, '\0');
  head.resize(read(head.data(), head.size()));
  peeked_.insert(0, head);
  return head;
}

std::string Input::name() const {
  return is_in_archive() ? path_ + "(" + printable(member_) + ")" : path_;
}

}  // namespace rowfold::detail
