#include "app/cli/supervisor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace phasor::cli {
namespace {

std::atomic<bool> interrupted = false;

void on_interrupt(int signal) {
    interrupted = true;
    std::ignore = std::signal(signal, SIG_DFL);
}

/// A terminal that closes may say so twice: once through the shell, and once itself.
void on_hangup(int /*signal*/) {
    interrupted = true;
}

} // namespace

void catch_interrupts() {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::ignore = std::signal(signal, on_interrupt);
    }
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) { // nohup has asked for the run to go on
        std::ignore = std::signal(SIGHUP, on_hangup);
    }
}

bool was_interrupted() {
    return interrupted;
}

void supervise(const Worker::Job& job) {
    std::exception_ptr failure = std::make_exception_ptr(Cancelled());
    Worker worker;
    worker.submit([&](Progress& progress) {
        try {
            job(progress);
            failure = nullptr;
        } catch (...) {
            failure = std::current_exception();
        }
    });
    const auto show = [on_terminal = isatty(STDERR_FILENO) != 0](std::string_view text) {
        if (on_terminal) {
            std::ignore = std::fputs(fmt::format("\r\033[K{}", text).c_str(), stderr); // the terminal may be gone
        }
    };
    while (!worker.wait_until_idle(std::chrono::milliseconds(100))) {
        if (interrupted) {
            worker.cancel();
        }
        if (const auto progress = worker.progress()) {
            show(fmt::format("{} {:3.0f}%  (Ctrl-C cancels)", progress->activity(), 100 * progress->fraction()));
        }
    }
    show("");
    if (failure || interrupted) {
        std::rethrow_exception(failure ? failure : std::make_exception_ptr(Cancelled()));
    }
}

} // namespace phasor::cli
