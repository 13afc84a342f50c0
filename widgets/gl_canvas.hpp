#pragma once

#include "core/image/texture_bridge.hpp"
#include "widgets/figures/figure.hpp"
#include "widgets/painting.hpp"

#include <QOpenGLExtraFunctions>
#include <QOpenGLWidget>

class QOpenGLShaderProgram;

namespace phasor {

/// Draws a figure's pixels with OpenGL. Its texture holds one value per screen pixel, so an image may be of any size,
/// and a change of colours reads no pixel again.
class GlCanvas final : public QOpenGLWidget, private QOpenGLExtraFunctions {
    Q_OBJECT

public:
    /// Call before the application is made.
    static void prepare_application();
    /// Whether `painting` calls for the canvas, and this display has the OpenGL that it needs.
    static bool suits(Painting painting);

    /// `figure` must outlive the canvas. `bridge` may be null.
    GlCanvas(const Figure& figure, std::unique_ptr<TextureBridge> bridge, QWidget* parent);
    ~GlCanvas() override;

    [[nodiscard]] bool used_interop() const { return used_interop_; }
    /// What the texture holds, read back from OpenGL.
    [[nodiscard]] std::vector<float> texture_values();

signals:
    void filled();

protected:
    void initializeGL() override;
    void paintGL() override;

private:
    void release();
    void update_values();
    void update_colours();

    const Figure& figure_;
    std::unique_ptr<TextureBridge> bridge_;
    std::unique_ptr<QOpenGLShaderProgram> program_;
    GLuint vertex_array_ = 0;
    GLuint values_ = 0;
    GLuint colours_ = 0;

    // What the textures hold.
    std::weak_ptr<const Raster> raster_;
    Excerpt excerpt_;
    qint64 colours_key_ = 0;
    bool used_interop_ = false;
};

} // namespace phasor
