#include "app/cli/info.hpp"

#include "app/cli/mpi.hpp"
#include "core/device/parallel.hpp"
#include "core/device/vectorised.hpp"
#include "gpu/cfar/detector.hpp"
#include "gpu/runtime/device.hpp"

#include <QtGlobal>
#include <fmt/format.h>

namespace phasor::cli {

std::string installation_info() {
    const std::string cuda = PHASOR_CUDA_VERSION; // NOLINT(readability-redundant-string-init): empty in some builds
    const auto obstacle = gpu::why_unavailable();
    return fmt::format("Version     Phasor {}\n"
                       "Built with  Qt {}, {}, and {}\n"
                       "CPU         {} threads, {}-bit vectors\n"
                       "GPU         {}\n",
                       PHASOR_VERSION, QT_VERSION_STR, mpi::description(), cuda.empty() ? "no CUDA" : "CUDA " + cuda,
                       thread_count(), 8 * vector_register_bytes(),
                       obstacle ? "not used: " + *obstacle : gpu::make_detector()->description());
}

} // namespace phasor::cli
