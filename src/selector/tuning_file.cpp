// Reads tuning files. docs/tuning.md defines the format, which every later release must read.
#include "tuning.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <locale>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace rowfold::detail {
namespace {

/// Keeps a path that leads to a matrix or a device from being read to its end.
constexpr std::size_t largest_file = std::size_t{1} << 20;

[[noreturn]] void fail_in(const std::string& place, const std::string& cause) {
  throw std::runtime_error("rowfold: tuning file " + place + ": " + cause);
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// What comes before the first of the separators, and what comes after it, without blanks.
std::pair<std::string_view, std::string_view> split(std::string_view text, const char* separators) {
  const std::size_t at = std::min(text.find_first_of(separators), text.size());
  return {trim(text.substr(0, at)), trim(text.substr(std::min(at + 1, text.size())))};
}

/// Short and printable, whatever the file holds.
std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  const auto unprintable = [](char letter) { return letter < ' ' || letter > '~'; };
  std::replace_if(shown.begin(), shown.end(), unprintable, '?');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

/// A fault in a line, whose number the caller adds.
using Fault = std::invalid_argument;

double to_number(std::string_view key, std::string_view text) {
  if (text == "inf") return never;
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  if (stream >> value && stream.eof() && value >= 0) return value;
  throw Fault(quote(key) + " needs a number from 0 up, such as 0.5 or inf, and not " + quote(text));
}

void check_header(std::string_view line) {
  const auto [name, version] = split(line, " \t");
  const auto [our_name, our_version] = split(tuning_header, " ");
  if (name != our_name || version.empty()) {
    throw Fault("expected " + quote(tuning_header) + ", but found " + quote(line) +
                "; a tuning file is text in ASCII or UTF-8, and not in UTF-16");
  }
  if (version == our_version) return;
  throw Fault("its format is version " + quote(version) + ", and this rowfold reads version " +
              std::string(our_version));
}

std::string heading_of(DeviceKind kind) {
  return std::string("[") + name_of(kind) + ']';
}

/// The item with that name. `lack` starts the message if there is none, and the names end it.
template <class Items, class NameOf>
auto named(std::string_view name, const Items& items, NameOf name_of_item, std::string lack) {
  for (const auto& item : items) {
    if (name == name_of_item(item)) return item;
    (lack += ' ') += name_of_item(item);
  }
  throw Fault(lack);
}

struct Parser {
  Tuning tuning;
  std::optional<DeviceKind> section{};
  std::set<std::string_view> given{};

  void open_section(std::string_view line) {
    section = named(line, device_kinds, heading_of,
                    "there is no section " + quote(line) + "; the sections are");
    given.clear();
    if (tuning.sections.emplace(*section, built_in(*section)).second) return;
    throw Fault(heading_of(*section) + " comes twice");
  }

  void set_threshold(std::string_view line) {
    if (line.find('=') == line.npos) throw Fault("expected KEY = NUMBER, but found " + quote(line));
    const auto [name, text] = split(line, "=");
    if (!section) throw Fault(quote(name) + " comes before any section, such as [nvidia]");
    const Key key = named(name, keys_of(*section), std::mem_fn(&Key::name),
                          heading_of(*section) + " has no key " + quote(name) + "; its keys are");
    if (!given.insert(name).second) throw Fault(quote(name) + " comes twice in this section");
    tuning.sections.at(*section).*key.member = to_number(name, text);
  }
};

}  // namespace

std::vector<Key> keys_of(DeviceKind kind) {
  std::vector<Key> keys{{"cache_share", &Thresholds::cache_share},
                        {"scattered_locality", &Thresholds::scattered_locality},
                        {"even_spread", &Thresholds::even_spread},
                        {"even_longest", &Thresholds::even_longest},
                        {"sell_mean", &Thresholds::sell_mean},
                        {"sell_padding", &Thresholds::sell_padding},
                        {"sell_repeated", &Thresholds::sell_repeated}};
  if (kind == DeviceKind::cpu) {
    keys.insert(keys.end(), {{"segments_locality", &Thresholds::segments_locality},
                             {"segments_mean", &Thresholds::segments_mean},
                             {"avx2_tiny_mean", &Thresholds::avx2_tiny_mean},
                             {"avx2_short_mean", &Thresholds::avx2_short_mean},
                             {"avx2_sell_padding", &Thresholds::avx2_sell_padding}});
  } else {
    keys.insert(keys.end(), {{"sell_shifted", &Thresholds::sell_shifted},
                             {"sell_longest", &Thresholds::sell_longest},
                             {"slices_mean", &Thresholds::slices_mean},
                             {"slices_shifted", &Thresholds::slices_shifted},
                             {"slices_longest", &Thresholds::slices_longest},
                             {"thread_cache_share", &Thresholds::thread_cache_share},
                             {"thread_longest", &Thresholds::thread_longest},
                             {"team_mean", &Thresholds::team_mean},
                             {"atomic_spread", &Thresholds::atomic_spread}});
  }
  return keys;
}

const char* name_of(DeviceKind kind) {
  return kind == DeviceKind::cpu ? "cpu" : kind == DeviceKind::nvidia ? "nvidia" : "amd";
}

Tuning parse_tuning(std::string_view text, const std::string& path) {
  // The format is ASCII, so what an editor puts before its first character says nothing.
  while (!text.empty() && static_cast<unsigned char>(text.front()) > '~') text.remove_prefix(1);
  Parser parser{{path, {}}};
  bool has_header = false;
  for (std::size_t begin = 0, number = 1; begin < text.size(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    const std::string_view line = split(text.substr(begin, end - begin), "#").first;
    begin = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    if (line.empty()) continue;
    try {
      if (!std::exchange(has_header, true)) {
        check_header(line);
      } else {
        line.front() == '[' ? parser.open_section(line) : parser.set_threshold(line);
      }
    } catch (const Fault& fault) {
      fail_in(path + ':' + std::to_string(number), fault.what());
    }
  }
  if (!has_header) fail_in(path, "it is empty, or holds only comments");
  return parser.tuning;
}

Tuning read_tuning(const std::string& path) {
  std::string text(largest_file + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (file.good()) fail_in(path, "it is over 1 MiB, so it cannot be one");
  if (!file.eof()) fail_in(path, std::generic_category().message(errno));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return parse_tuning(text, path);
}

const Tuning* tuning_from_environment() {
  // If this throws, the next call tries again.
  static const std::optional<Tuning> tuning = []() -> std::optional<Tuning> {
    const char* path = std::getenv("ROWFOLD_TUNING");
    if (path == nullptr || *path == '\0') return std::nullopt;
    return read_tuning(path);
  }();
  return tuning ? &*tuning : nullptr;
}

}  // namespace rowfold::detail
