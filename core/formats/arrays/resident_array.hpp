#pragma once

#include "core/formats/arrays/array_file.hpp"
#include "core/image/device_raster.hpp"

namespace phasor {

/// An array's numbers as a device reads them, copied only if they are elsewhere. The array must outlive it.
template <class Device>
class ResidentArray {
public:
    ResidentArray() = default;
    explicit ResidentArray(const HostArray& array) {
        if (!array.linked) {
            own_ = Resident<float, Device>({array.numbers.data(), array.numbers.size()});
            data_ = own_.data();
        } else if (array.is_complex) {
            hold<Complex<float>>(*array.linked);
        } else {
            hold<float>(*array.linked);
        }
    }

    [[nodiscard]] const float* data() const { return data_; }

private:
    template <class T>
    void hold(const Raster& raster) {
        const auto here = std::make_shared<const DeviceRaster<T, Device>>(DeviceRaster<T, Device>::from(raster));
        data_ = reinterpret_cast<const float*>(here->data());
        linked_ = here;
    }

    Resident<float, Device> own_;
    std::shared_ptr<const Raster> linked_;
    const float* data_ = nullptr;
};

} // namespace phasor
