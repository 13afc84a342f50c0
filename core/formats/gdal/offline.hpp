#pragma once

#include <functional>
#include <optional>

namespace phasor {

/// Runs `work` on a thread that can open no connection. Some of GDAL's formats only point at their data, which a
/// stranger's file could place on any server.
void run_offline(const std::function<void()>& work);

/// The same, for what `read()` returns.
template <class Read>
auto read_offline(Read read) {
    std::optional<decltype(read())> result;
    run_offline([&] { result.emplace(read()); });
    return std::move(result).value(); // NOLINT(bugprone-unchecked-optional-access): or `read` has thrown
}

} // namespace phasor
