#include "tools/support/program.hpp"

#include "io/output.hpp"
#include "io/system.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>
#include <string_view>

namespace rowfold::tools {
namespace {

bool ends_a_process(int signal) {
  constexpr std::array harmless{SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
#ifdef __APPLE__
  if (signal == SIGINFO || signal == SIGIO) return false;
#endif
  return std::find(harmless.begin(), harmless.end(), signal) == harmless.end();
}

void discard_output_and_end(int signal) {
  detail::Output::discard_unfinished();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void leave_no_partial_output() {
  std::atexit(detail::Output::discard_unfinished);  // OpenMP exits if it cannot start a thread
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails the write, with a message
  for (int signal = 1; signal < NSIG; ++signal) {
    // One that nohup ignores, or that MPI or a profiler handles, stays as it is.
    struct sigaction present {};
    if (sigaction(signal, nullptr, &present) != 0 || present.sa_handler != SIG_DFL) continue;
    if (ends_a_process(signal)) std::signal(signal, discard_output_and_end);
  }
}

void finish_standard_output() {
  if (std::fflush(stdout) != 0) detail::fail_system("standard output", "cannot write");
  if (!std::cout.flush() || std::ferror(stdout) != 0) {
    detail::fail_file("standard output", "cannot write; the result is incomplete");
  }
}

}  // namespace

void hold_closed_streams() {
  // `open` takes the lowest free number. A folder cannot be written even by way of /dev/stdout.
  if (fcntl(STDIN_FILENO, F_GETFD) < 0) open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/", O_RDONLY);
  }
}

const char* cause_of(const std::exception& error) {
  constexpr std::string_view library = "rowfold: ";
  const std::string_view what = error.what();
  // Kokkos throws a plain runtime_error, also from within Tpetra and Kokkos Kernels.
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
      (what.rfind("Kokkos", 0) == 0 && what.find("failed to allocate") != what.npos)) {
    return "there is not enough memory for this matrix and its vectors";
  }
  return error.what() + (what.rfind(library, 0) == 0 ? library.size() : 0);
}

ExitStatus run_program(const char* name, const std::function<ExitStatus()>& body) {
  hold_closed_streams();
  leave_no_partial_output();
  try {
    const ExitStatus status = body();
    finish_standard_output();
    return status;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "%s: %s\nSee %s --help.\n", name, error.what(), name);
    return bad_usage;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", name, cause_of(error));
  }
  return bad_input_or_result;
}

}  // namespace rowfold::tools
