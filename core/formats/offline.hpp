#pragma once

#include "core/formats/array_file.hpp"

#include <functional>

namespace phasor {

/// Runs `read` on a thread that can open no connection. Some of GDAL's formats only point at their data, which a
/// stranger's file could place on any server.
HostArray read_offline(const std::function<HostArray()>& read);

} // namespace phasor
