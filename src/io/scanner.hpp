// Splits a stream into lines, words and numbers, and knows which line a fault is on.
#pragma once

#include "input.hpp"
#include "text.hpp"

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

namespace rowfold::detail {

inline bool is_whole(double value) {
  return std::isfinite(value) && value == std::floor(value);
}

/// Lines end in LF, CR LF or CR, and a word that starts with "%" starts a comment. The buffer is
/// only scanned up to a line end, which lets the inner loops run without bounds checks. The usual
/// spelling of a number is parsed inline, and every other one in scanner.cpp. No locale is
/// consulted.
class Scanner {
 public:
  /// Stands at the start of line 1, past any byte-order mark.
  explicit Scanner(Input& input);

  /// Moves to the next word, over blank lines and, if asked, comments. False at the end.
  bool find_line(bool skip_comments = true) {
    for (;; ++line_) {
      if (next_ == end_ && !refill()) return false;
      skip_blanks();
      if (*next_ == '%' && skip_comments) skip_comment();
      if (!is_line_end(*next_)) return true;
      next_ += next_[0] == '\r' && next_[1] == '\n' ? 2 : 1;
    }
  }

  /// The next word, or nothing if the line has no more. Valid until `find_line`.
  std::string_view word();

  /// A whole number. `what` names it in messages.
  std::int64_t integer(const char* what) {
    skip_blanks();
    const char* last = next_;
    std::uint64_t value = 0;
    for (; *last >= '0' && *last <= '9'; ++last) value = value * 10 + (*last - '0');
    if (last == next_ || last - next_ > 18 || !ends_word(*last)) return unusual_integer(what);
    next_ = last;
    return static_cast<std::int64_t>(value);
  }

  /// The double nearest to the next word.
  double real(const char* what) {
    skip_blanks();
    double value = 0;
    const auto [last, error] = std::from_chars(next_, end_, value);
    if (error != std::errc() || !ends_word(*last)) return to_real(word(), what);
    next_ = last;
    return value;
  }

  /// Fails unless the line has no more words. `layout` says what such a line should hold.
  void end_line(const char* layout) {
    skip_blanks();
    if (is_line_end(*next_) || *next_ == '%') return;
    fail("unexpected " + in_quotes(word()) + "; expected just " + layout);
  }

  std::int64_t line() const { return line_; }
  std::string place(std::int64_t line) const { return input_.name() + ":" + std::to_string(line); }

  /// Throws the std::runtime_error "FILE:LINE: CAUSE".
  [[noreturn]] void fail(const std::string& cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(std::int64_t line, const std::string& cause) const {
    fail_file(place(line), cause);
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t'; }
  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
  static bool ends_word(char c) { return is_blank(c) || is_line_end(c); }

  void skip_blanks() {
    while (is_blank(*next_)) ++next_;
  }
  void skip_comment() {
    while (!is_line_end(*next_)) ++next_;
  }

  bool refill();
  std::int64_t unusual_integer(const char* what);
  double to_real(std::string_view text, const char* what) const;

  Input& input_;
  std::string buffer_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;  // past the buffer's last whole line
  std::int64_t line_ = 1;
};

}  // namespace rowfold::detail
