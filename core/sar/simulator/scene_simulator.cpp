#include "core/sar/simulator/scene_simulator.hpp"

#include "core/base/random.hpp"
#include "core/formats/arrays/array_repairs.hpp"
#include "core/formats/layers/layer_file.hpp"

#include <algorithm>

namespace phasor::sar {
namespace {

/// The same number for all of one square of a unit grid.
double random_by_square(double x, double y) {
    return Random(std::lround(std::floor(x)), std::lround(std::floor(y))).uniform();
}

HostArray speckled(const Plan& plan, const Reflectivity& scene, Revisit revisit, Progress& progress) {
    HostArray ground(plan.image, true);
    const Region whole = plan.whole.shape.size() > 0 ? plan.whole : Region{{}, plan.image};
    const double width = whole.shape.columns * plan.frame.x.step;
    const double length = whole.shape.rows * plan.frame.y.step;
    parallel_for(plan.image.rows, [&](std::size_t index) {
        const auto row = static_cast<int>(index);
        Random random(2, index);
        Random change(3, index);
        for (int column = 0; column < plan.image.columns; ++column) {
            const GroundPoint point{(column - whole.first.column) * plan.frame.x.step - width / 2,
                                    (row - whole.first.row) * plan.frame.y.step - length / 2, width, length};
            Complex<float> speckle = random.normal_pair();
            if (revisit.hill_cycles != 0 || revisit.coherence < 1) {
                speckle = speckle * static_cast<float>(revisit.coherence);
                speckle +=
                    change.normal_pair() * static_cast<float>(std::sqrt(1 - revisit.coherence * revisit.coherence));
                speckle = speckle * unit_phasor<float>(
                                        -revisit.hill_cycles *
                                        std::exp(-std::pow(5 * std::hypot(point.across, point.along) / width, 2) / 2));
            }
            ground.pairs()[plan.image.index(row, column)] = speckle * static_cast<float>(scene(point));
        }
        progress.throw_if_cancelled();
    });
    return ground;
}

/// Puts the beam's edges and the antenna's pattern on the Doppler rows of a burst.
void apply_beam(Plan& plan, const Radar& radar) {
    for (int row = 0; row < plan.padded.rows; ++row) {
        const double doppler = std::remainder(1.0 * row / plan.padded.rows, 1) * plan.doppler_span;
        const bool dark = radar.mode == Mode::scansar && std::abs(doppler) > radar.beam_bandwidth / 2;
        plan.rows[row].gain *= dark ? 0 : static_cast<float>(radar.pattern(doppler));
    }
}

} // namespace

double landscape(const GroundPoint& point) {
    const double x = point.across / point.width * 2;
    const double y = point.along / point.width * 2;
    const double from_river = x - 0.35 * std::sin(2.1 * y) - 0.12 * std::sin(5.3 * y + 1) + 0.3;
    const double road = std::remainder(y - 0.25 * x, 1.6);
    if (std::abs(from_river) < 0.07) {
        return std::abs(road) < 0.012 ? 2.5 : 0.06; // a bridge, or water
    }
    if (std::hypot(x - 0.45, road) < 0.33) {
        const double block = random_by_square(55 * (x + 0.25 * y), 55 * (y - 0.25 * x));
        return block > 0.93 ? 5 : block > 0.6 ? 1.2 : 0.25;
    }
    const double strip = 5 * (x + 0.25 * y);
    const double field = random_by_square(strip, 3.5 * (y - 0.25 * x) + 3 * random_by_square(strip, 0));
    return std::abs(road) < 0.012 ? 0.1 : 0.3 + 0.5 * field;
}

Reflectivity picture_scene(HostArray picture) {
    if (picture.is_complex) {
        throw Error("the scene's picture is complex; it must hold brightness");
    }
    blank_non_finite(picture);
    const float brightest = std::ranges::max(std::span(picture.numbers.data(), picture.numbers.size()));
    if (!(brightest > 0)) {
        throw Error("the scene's picture is black all over");
    }
    return [brightest, shared = std::make_shared<const HostArray>(std::move(picture))](const GroundPoint& point) {
        const Shape shape = shared->shape;
        const double pixels_per_metre = greater(shape.columns / point.width, shape.rows / point.length);
        const auto row = static_cast<int>(std::floor(point.along * pixels_per_metre + shape.rows / 2.0));
        const auto column = static_cast<int>(std::floor(point.across * pixels_per_metre + shape.columns / 2.0));
        return shape.holds(row, column) ? shared->numbers.data()[shape.index(row, column)] / brightest : 0;
    };
}

HostArray simulate_scene(const Radar& radar, const Reflectivity& scene, Revisit revisit, Focuser& focuser,
                         Progress& progress) {
    Radar uncorrected = radar;
    uncorrected.antenna_length = 0;
    const Window band(WindowKind::rectangle);
    Plan plan = plan_chirp_scaling(uncorrected, {band, band});
    apply_beam(plan, radar);
    const HostArray ground = speckled(plan, scene, revisit, progress);

    HostArray echoes(std::vector{1.0 * radar.bursts * radar.echoes.rows, 1.0 * radar.echoes.columns}, true);
    for (std::size_t burst = 0; burst < plan.bursts.size(); ++burst) {
        const Plan back = reversed(plan, burst);
        StageTimer timer;
        focuser.load({ground.pairs() + plan.image.index(plan.bursts[burst].offset, 0), back.input.size()}, back.input);
        Complex<float>* next = echoes.pairs() + burst * radar.echoes.size();
        for_each_band({.raster = focuser.focus(back, timer, progress)}, [&](const Region&, const HostPixels& rows) {
            next = std::ranges::copy(std::get<std::vector<Complex<float>>>(rows), next).out;
        });
    }
    return echoes;
}

} // namespace phasor::sar
