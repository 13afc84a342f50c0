#include "widgets/gl_canvas.hpp"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLShaderProgram>

namespace phasor {

void GlCanvas::prepare_application() {
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL); // NVIDIA on Wayland would give OpenGL ES
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
}

bool GlCanvas::suits(Painting painting) {
    QOpenGLContext context;
    if (painting == Painting::plain || QGuiApplication::platformName() == "offscreen" || !context.create() ||
        context.isOpenGLES() || context.format().version() < qMakePair(3, 3)) {
        return false;
    }
    QOffscreenSurface surface;
    surface.create();
    if (!context.makeCurrent(&surface)) {
        return false;
    }
    const QByteArray renderer = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
    context.doneCurrent();
    return painting == Painting::opengl || !(renderer.contains("llvmpipe") || renderer.contains("softpipe"));
}

GlCanvas::GlCanvas(const Figure& figure, std::unique_ptr<TextureBridge> bridge, QWidget* parent)
    : QOpenGLWidget(parent), figure_(figure), bridge_(std::move(bridge)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

GlCanvas::~GlCanvas() {
    release();
}

void GlCanvas::initializeGL() {
    initializeOpenGLFunctions();
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &GlCanvas::release);
    program_ = std::make_unique<QOpenGLShaderProgram>();
    program_->addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/image.vert");
    program_->addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/image.frag");
    program_->link();
    glGenVertexArrays(1, &vertex_array_);
    for (GLuint* texture : {&values_, &colours_}) {
        glGenTextures(1, texture);
        glBindTexture(GL_TEXTURE_2D, *texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    excerpt_ = {};
    colours_key_ = 0;
}

void GlCanvas::release() {
    if (!program_) {
        return;
    }
    disconnect(context(), nullptr, this, nullptr);
    makeCurrent();
    if (bridge_) {
        bridge_->release();
    }
    glDeleteTextures(1, &values_);
    glDeleteTextures(1, &colours_);
    glDeleteVertexArrays(1, &vertex_array_);
    program_.reset();
    doneCurrent();
}

void GlCanvas::update_values() {
    const Raster& raster = *figure_.layer.raster;
    const Excerpt excerpt = figure_.excerpt(devicePixelRatioF());
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, values_);
    if (raster_.lock() == figure_.layer.raster && excerpt == excerpt_) {
        return;
    }
    const auto [rows, columns] = excerpt.shape;
    if (excerpt.shape != excerpt_.shape) {
        if (bridge_) {
            bridge_->release();
        }
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, columns, rows, 0, GL_RED, GL_FLOAT, nullptr);
    }
    raster_ = figure_.layer.raster;
    excerpt_ = excerpt;
    used_interop_ = bridge_ && bridge_->fill(values_, raster, excerpt);
    if (!used_interop_) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, columns, rows, GL_RED, GL_FLOAT, read_or_blank(raster, excerpt).data());
    }
    emit filled();
}

void GlCanvas::update_colours() {
    const QImage& table = figure_.scale.table();
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, colours_);
    if (std::exchange(colours_key_, table.cacheKey()) != table.cacheKey()) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, table.width(), table.height(), 0, GL_BGRA, GL_UNSIGNED_BYTE,
                     table.constBits());
    }
}

void GlCanvas::paintGL() {
    const QColor background = palette().window().color();
    if (!figure_.layer.raster) {
        glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
        glClear(GL_COLOR_BUFFER_BIT);
        return;
    }
    update_colours();
    update_values();
    const QRect frame = figure_.frame().translated(-figure_.area.topLeft());
    const QRect box(frame.left(), height() - frame.bottom() - 1, frame.width(), frame.height()); // y runs upward
    program_->bind();
    program_->setUniformValue("values", 0);
    program_->setUniformValue("colours", 1);
    program_->setUniformValue("low", static_cast<float>(figure_.scale.limits.low));
    program_->setUniformValue("ceiling", figure_.scale.ceiling);
    program_->setUniformValue("scale", figure_.scale.entries_per_unit());
    program_->setUniformValue("image_box", QVector4D(QVector2D(box.topLeft()), static_cast<float>(box.right() + 1),
                                                     static_cast<float>(box.bottom() + 1)) *
                                               static_cast<float>(devicePixelRatioF()));
    program_->setUniformValue("blank", QColor(ColourScale::blank));
    program_->setUniformValue("background", background);
    glBindVertexArray(vertex_array_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::vector<float> GlCanvas::texture_values() {
    std::vector<float> values(excerpt_.shape.size());
    makeCurrent();
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, values_, 0);
    glReadPixels(0, 0, excerpt_.shape.columns, excerpt_.shape.rows, GL_RED, GL_FLOAT, values.data());
    glDeleteFramebuffers(1, &framebuffer);
    doneCurrent();
    return values;
}

} // namespace phasor
