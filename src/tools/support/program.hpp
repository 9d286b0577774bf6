// What every one of rowfold's programs does at its start and at its end.
#pragma once

#include "tools/support/exit_status.hpp"

#include <exception>
#include <functional>

namespace rowfold::tools {

/// If a standard stream is closed, the next file to be opened takes its number, and with it the
/// program's warnings or results. This keeps the number taken, and the stream unusable.
/// `run_program` calls it; so must a `main` that opens anything before that.
void hold_closed_streams();

/// What to tell the user of an exception.
const char* cause_of(const std::exception& error);

/// Runs the body of `main`, and gives the exit status. A signal leaves no temporary file, and an
/// exception or a failed write to standard output becomes a message that starts with `name`.
ExitStatus run_program(const char* name, const std::function<ExitStatus()>& body);

}  // namespace rowfold::tools
