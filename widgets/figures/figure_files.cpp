#include "widgets/figures/figure_files.hpp"

#include "core/formats/files.hpp"
#include "widgets/figures/figure_painter.hpp"
#include "widgets/figures/palette.hpp"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace phasor {
namespace {

QFont figure_font(int side) {
    QFont font;
    font.setPixelSize(greater(side / 64, 11));
    return font;
}

/// Lays the figure out, and returns the page that just holds it.
QSize fit_page(Figure& figure, int side) {
    const QSize trial(4 * side, 4 * side);
    figure.lay_out(trial, figure_font(side));
    const QSize margins = trial - figure.area.size();
    figure.lay_out(margins + QSize(side, side), figure_font(side));
    figure.fit();
    const QSize page = margins + figure.frame().size();
    figure.lay_out(page, figure_font(side));
    figure.fit();
    return page;
}

void paint_page(QPaintDevice& page, const Figure& figure, int side, const QPalette& palette) {
    QPainter painter(&page);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.setFont(figure_font(side));
    paint_pixels(painter, figure, figure.layer.raster->read(figure.excerpt(1)), 1);
    paint_annotations(painter, figure, palette);
}

void write_bytes(const std::filesystem::path& path, const QBuffer& buffer) {
    write_file(path, {{buffer.data().data(), static_cast<std::size_t>(buffer.size())}});
}

} // namespace

QImage figure_image(Figure figure, int side) {
    QImage page(fit_page(figure, side), QImage::Format_RGB32);
    page.fill(dark_palette().window().color());
    paint_page(page, figure, side, dark_palette());
    return page;
}

void write_png(const std::filesystem::path& path, Figure figure, int side) {
    QBuffer buffer;
    figure_image(std::move(figure), side).save(&buffer, "PNG");
    write_bytes(path, buffer);
}

void write_pdf(const std::filesystem::path& path, Figure figure, int side) {
    constexpr int dots_per_inch = 144;
    QBuffer buffer;
    buffer.open(QBuffer::WriteOnly);
    {
        QPdfWriter page(&buffer);
        page.setCreator("Phasor " PHASOR_VERSION);
        page.setResolution(dots_per_inch);
        page.setPageSize(
            QPageSize(QSizeF(fit_page(figure, side)) / dots_per_inch, QPageSize::Inch, {}, QPageSize::ExactMatch));
        page.setPageMargins({});
        paint_page(page, figure, side, light_palette());
    }
    write_bytes(path, buffer);
}

} // namespace phasor
