#include "scanner.hpp"

#include "limits.hpp"

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstdlib>

namespace rowfold::detail {
namespace {

constexpr std::size_t read_bytes = std::size_t{128} << 10;

// Respells C's "+1.5" and Fortran's "1.5D+3" and "1.5-300" for from_chars.
std::string usual_spelling(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  std::string text(word);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == 'D' || c == 'd'; }, 'e');
  const std::size_t sign = text.find_first_not_of("0123456789.", 1);
  const bool bare_exponent = sign != std::string::npos && sign + 4 == text.size() &&
                             (text[sign] == '+' || text[sign] == '-') && text.find('.') < sign;
  if (bare_exponent) text.insert(sign, 1, 'e');
  return text;
}

// from_chars gives no value out of range, and so does not tell underflow from overflow.
double round_out_of_range(const std::string& text) {
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(text.c_str(), nullptr, c_locale);
}

}  // namespace

Scanner::Scanner(Input& input) : input_(input), next_(buffer_.data()), end_(next_) {
  if (is_wide_text(input.peek(2))) fail("the text is UTF-16 or UTF-32; save it as ASCII or UTF-8");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (input.starts_with(byte_order_mark) && refill()) next_ += byte_order_mark.size();
}

bool Scanner::refill() {
  buffer_.erase(0, static_cast<std::size_t>(end_ - buffer_.data()));
  std::size_t last = std::string::npos;
  while (last == std::string::npos) {
    const std::size_t kept = buffer_.size();
    if (kept > max_line_bytes) {
      fail("the line is longer than " + std::to_string(max_line_bytes >> 20) + " MiB");
    }
    const std::size_t wanted = std::max(read_bytes, kept / 2);  // keeps a long line linear
    buffer_.resize(kept + wanted);
    buffer_.resize(kept + input_.read(&buffer_[kept], wanted));
    if (buffer_.empty()) break;
    if (buffer_.size() == kept) buffer_ += '\n';
    // A CR at the very end may be half of a CR LF, so it waits for the next read.
    last = buffer_.find_last_of("\r\n", buffer_.size() - (buffer_.back() == '\r' ? 2 : 1));
    if (buffer_ == "\r") last = std::string::npos;
  }
  next_ = buffer_.data();
  end_ = buffer_.empty() ? next_ : next_ + last + 1;
  return next_ != end_;
}

std::string_view Scanner::word() {
  skip_blanks();
  const char* const first = next_;
  while (!ends_word(*next_)) ++next_;
  return {first, static_cast<std::size_t>(next_ - first)};
}

// R writes 100000 as "1e+05", and NumPy writes 1 as "1.000000e+00".
std::int64_t Scanner::unusual_integer(const char* what) {
  const std::string_view text = word();
  const double value = to_real(text, what);
  if (!is_whole(value)) {
    fail(std::string("the ") + what + " " + in_quotes(text) + " is not a whole number");
  }
  if (std::abs(value) >= 0x1p53) {
    fail(std::string("the ") + what + " " + in_quotes(text) + " is too large");
  }
  return static_cast<std::int64_t>(value);
}

double Scanner::to_real(std::string_view text, const char* what) const {
  const auto refuse = [&](const char* cause) {
    fail(std::string("the ") + what + " " + in_quotes(text) + " " + cause);
  };
  if (text.empty()) fail(std::string("the line ends before the ") + what);
  const std::string usual = usual_spelling(text);
  const char* const end = usual.data() + usual.size();
  double value = 0;
  const auto [last, error] = std::from_chars(usual.data(), end, value);
  if (last != end && *last == ',') {
    refuse("has a comma; write a decimal point, no digit groups, and spaces between numbers");
  }
  if (last != end) refuse("is not a number");
  if (error == std::errc::result_out_of_range) {
    value = round_out_of_range(usual);
    if (std::isinf(value)) refuse("is too large for a double");
  }
  return value;
}

}  // namespace rowfold::detail
