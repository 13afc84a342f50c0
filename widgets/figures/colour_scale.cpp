#include "widgets/figures/colour_scale.hpp"

#include "core/base/decibels.hpp"
#include "core/workbench/result.hpp"

#include <QColor>
#include <QFile>

namespace phasor {
namespace {

constexpr int table_size = ColourScale::table_side * ColourScale::table_side;
constexpr double asinh_softening = 4;
constexpr double log_range = 300;

/// Each is a name and then evenly spaced colours.
const QList<QStringList>& colour_maps() {
    static const QList<QStringList> maps = [] {
        QFile file(":/colour-maps.txt");
        file.open(QFile::ReadOnly);
        QList<QStringList> lines;
        for (const QString& line : QString(file.readAll()).split('\n', Qt::SkipEmptyParts)) {
            lines.push_back(line.split(' '));
        }
        return lines;
    }();
    return maps;
}

/// From a share of the colour bar to a share of the range of values.
double unstretched(Stretch stretch, double share) {
    switch (stretch) {
    case Stretch::square_root: return share * share;
    case Stretch::asinh: return std::sinh(share * std::asinh(asinh_softening)) / asinh_softening;
    case Stretch::logarithmic: return std::expm1(share * std::log1p(log_range)) / log_range;
    default: return share;
    }
}

QRgb colour_along(const QStringList& map, double share) {
    const double place = share * static_cast<double>(map.size() - 2);
    const qsizetype before = std::min(static_cast<qsizetype>(place), map.size() - 3);
    const QRgb from = map[before + 1].toUInt(nullptr, 16);
    const QRgb to = map[before + 2].toUInt(nullptr, 16);
    const auto mix = [&](int (*part)(QRgb)) {
        return qRound(std::lerp(part(from), part(to), place - static_cast<double>(before)));
    };
    return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

} // namespace

QStringList stretch_names() {
    return {"linear", "square root", "asinh", "log"};
}

QStringList colour_map_names() {
    QStringList names;
    for (const QStringList& map : colour_maps()) {
        names.push_back(map.front());
    }
    return names;
}

QString colour_map_for(const Layer& layer) {
    constexpr std::array by_look{"inferno", "inferno", "viridis", "cyclic", "signs", "signs", "spectrum", "viridis"};
    return by_look.at(static_cast<std::size_t>(layer.look));
}

ColourScale::ColourScale() {
    set_look(colour_map_names().front(), stretch_);
}

void ColourScale::set_look(const QString& colour_map, Stretch stretch) {
    constexpr int shades = 1024;
    const QStringList& map = colour_maps().at(colour_map_names().indexOf(colour_map));
    stretch_ = stretch;
    table_ = QImage(table_side, table_side, QImage::Format_RGB32);
    auto* entries = reinterpret_cast<QRgb*>(table_.bits());
    int first = 0;
    for (int shade = 0; shade < shades; ++shade) {
        const int last = qRound(unstretched(stretch, (shade + 1.0) / shades) * table_size);
        std::fill(entries + first, entries + last, colour_along(map, shade / (shades - 1.0)));
        first = last;
    }
}

float ColourScale::entries_per_unit() const {
    return static_cast<float>(table_size / (limits.high - limits.low));
}

QRgb ColourScale::colour(float value) const {
    if (!(value <= ceiling)) {
        return blank;
    }
    const float place = (value - static_cast<float>(limits.low)) * entries_per_unit();
    return reinterpret_cast<const QRgb*>(
        table_.constBits())[place > 0 ? static_cast<int>(lesser(place, table_size - 1.0F)) : 0];
}

double ColourScale::value_at(double share) const {
    return std::lerp(limits.low, limits.high, unstretched(stretch_, share));
}

Range central_limits(const Layer& layer, double share) {
    const std::vector<float>& sample = *layer.sorted_sample;
    Range limits{layer.statistics.minimum, layer.statistics.maximum};
    if (layer.look == Look::angles) {
        return {-pi, pi};
    }
    if (layer.look == Look::signs) {
        const double reach = clamped(greater(-limits.low, limits.high), 1.0, share < 1 ? 2 : HUGE_VAL);
        return {-reach, reach};
    }
    if (layer.look == Look::peaks && share < 1 && !sample.empty() && limits.high > sample[sample.size() / 2]) {
        const double noise = sample[sample.size() / 2];
        return {noise - 1, clamped(limits.high, noise + 20, noise + 35) + decibels((1 - default_share) / (1 - share))};
    }
    if (layer.look == Look::labels) {
        return {0, greater(limits.high, 1.0)};
    }
    if (share < 1 && !sample.empty() && layer.look != Look::sequence) {
        const auto outside = static_cast<std::size_t>((1 - share) / 2 * static_cast<double>(sample.size()));
        limits = {sample[outside], sample[sample.size() - 1 - outside]};
    }
    if (layer.look == Look::differences) {
        const double reach = greater(-limits.low, limits.high) > 0
                                 ? greater(-limits.low, limits.high)
                                 : greater(-layer.statistics.minimum, layer.statistics.maximum);
        limits = {-reach, reach};
    } else if (layer.unit == "dB" &&
               !sample.empty()) { // nulls and empty margins reach far down, and a few targets far up
        limits.high =
            layer.statistics.maximum - limits.high > 25 && share < 1 ? layer.statistics.maximum - 25 : limits.high;
        // Below the median lie only the nulls of noise or speckle, which reach as far again.
        limits.low =
            share < 1 ? std::max({limits.low, limits.high - 40, sample[sample.size() / 2] - 15.0}) : limits.low;
    }
    if (!(limits.high > limits.low)) { // a flat image
        const double middle = std::isfinite(limits.low) ? limits.low : 0;
        const double margin = middle == 0 ? 1 : std::abs(middle) / 2;
        limits = {middle - margin, middle + margin};
    }
    return limits;
}

} // namespace phasor
