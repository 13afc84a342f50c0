#pragma once

#include "core/device/cpu.hpp"
#include "core/image/pixel_reader.hpp"

#include <mutex>
#include <optional>

namespace phasor {

/// The largest pixel of each small block of a large image on the host. Far views read it in the image's place, which
/// moves a feature by less than a cell.
class Overview {
public:
    /// Empty where the image itself is to be read. So it is for the first far view, which may be the only one.
    template <class T>
    std::optional<std::vector<float>> read(const PixelReader<T>& image, const Excerpt& excerpt);

private:
    std::mutex mutex_;
    bool was_wanted_ = false;
    Shape block_;
    Buffer<float, Cpu> sizes_;
};

} // namespace phasor
