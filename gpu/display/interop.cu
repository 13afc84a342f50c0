#include "core/base/error.hpp"
#include "core/image/device_raster.hpp"
#include "gpu/display/interop.hpp"
#include "gpu/runtime/cuda.cuh"

#include <cuda_gl_interop.h>

namespace phasor::gpu {

template <class T>
void write_excerpt(cudaSurfaceObject_t surface, const DeviceRaster<T, Cuda>& raster, const Excerpt& excerpt) {
    Cuda::for_each(excerpt.shape, [=, pixels = raster.pixels()] __device__(int row, int column) {
        surf2Dwrite(pixels.cell(excerpt, row, column), surface, column * sizeof(float), row);
    });
    Cuda::wait();
}

namespace {

/// A texture, for as long as CUDA may write to it.
class MappedTexture {
public:
    explicit MappedTexture(cudaGraphicsResource_t resource) : resource_(resource) {
        check(cudaGraphicsMapResources(1, &resource_, cudaStreamPerThread));
    }
    MappedTexture(const MappedTexture&) = delete;
    ~MappedTexture() {
        if (surface_ != 0) {
            cudaDestroySurfaceObject(surface_);
        }
        cudaGraphicsUnmapResources(1, &resource_, cudaStreamPerThread);
    }

    cudaSurfaceObject_t make_surface() {
        cudaResourceDesc description{.resType = cudaResourceTypeArray};
        check(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource_, 0, 0));
        check(cudaCreateSurfaceObject(&surface_, &description));
        return surface_;
    }

private:
    cudaGraphicsResource_t resource_;
    cudaSurfaceObject_t surface_ = 0;
};

class InteropBridge final : public TextureBridge {
public:
    bool fill(unsigned texture, const Raster& raster, const Excerpt& excerpt) override {
        return fill_from<float>(texture, raster, excerpt) || fill_from<double>(texture, raster, excerpt) ||
               fill_from<Complex<float>>(texture, raster, excerpt) ||
               fill_from<std::uint8_t>(texture, raster, excerpt) || fill_from<std::int32_t>(texture, raster, excerpt);
    }

    void release() override {
        if (resource_ != nullptr && !Cuda::has_failed()) {
            cudaGraphicsUnregisterResource(resource_);
            resource_ = nullptr;
        }
    }

private:
    template <class T>
    bool fill_from(unsigned texture, const Raster& raster, const Excerpt& excerpt) {
        const auto* resident = dynamic_cast<const DeviceRaster<T, Cuda>*>(&raster);
        if (resident == nullptr || refused_) {
            return false;
        }
        try {
            Cuda::wait(); // throws if the card has failed, when OpenGL would wait for ever for a mapped texture
            if (resource_ == nullptr) {
                check(cudaGraphicsGLRegisterImage(&resource_, texture, GL_TEXTURE_2D,
                                                  cudaGraphicsRegisterFlagsSurfaceLoadStore));
            }
            write_excerpt(MappedTexture(resource_).make_surface(), *resident, excerpt);
        } catch (const Error&) {
            refused_ = true; // as where another GPU drives the display
        }
        return !refused_;
    }

    cudaGraphicsResource_t resource_ = nullptr;
    bool refused_ = false;
};

} // namespace

std::unique_ptr<TextureBridge> make_texture_bridge() {
    return std::make_unique<InteropBridge>();
}

} // namespace phasor::gpu
