#pragma once

namespace mgmoments::cli {

/// From now on Ctrl-C, SIGTERM, SIGHUP and schedulers' warnings end the program with no partial
/// output left: at once if it has never asked stop_requested(), and otherwise within a second.
void install_signal_handlers();

/// For a command that saves its work when stopped: it may take as long as it needs, unless the user
/// presses Ctrl-C again.
void allow_time_to_save();

bool stop_requested();

/// Ends the program as the signal that asked it to stop would have.
[[noreturn]] void die_by_signal();

}  // namespace mgmoments::cli
