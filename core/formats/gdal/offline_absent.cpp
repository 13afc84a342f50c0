// Stands in for offline.cpp in a build without libseccomp.

#include "core/base/error.hpp"
#include "core/formats/gdal/offline.hpp"

namespace phasor {

void run_offline(const std::function<void()>& /*work*/) {
    throw Error("Phasor was built without libseccomp, so it cannot keep GDAL off the network; save the array as NPY or "
                "MAT");
}

} // namespace phasor
