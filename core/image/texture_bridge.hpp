#pragma once

#include "core/image/raster.hpp"

namespace phasor {

/// Fills an OpenGL texture from a raster without passing through the host. Call it with the texture's context current.
class TextureBridge {
public:
    virtual ~TextureBridge() = default;

    /// Writes Raster::read(excerpt) into the corner of a one-channel float texture. Returns false where this raster
    /// or this display cannot do that; the caller then uploads it.
    virtual bool fill(unsigned texture, const Raster& raster, const Excerpt& excerpt) = 0;
    /// Must be called before the texture is resized or deleted.
    virtual void release() = 0;
};

} // namespace phasor
