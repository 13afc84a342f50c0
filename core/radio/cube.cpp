#include "core/radio/cube.hpp"

#include "core/base/cpu.hpp"
#include "core/base/device_raster.hpp"
#include "core/radio/measurements.hpp"
#include "core/radio/parameters.hpp"
#include "core/radio/result_parts.hpp"

#include <fmt/format.h>

namespace phasor::radio {
namespace {

Layer image_plane(const Settings& settings, const Visibilities& visibilities, ChannelRange channels, Imager& imager,
                  std::vector<std::string>& notes, Progress& progress) {
    StageTimer timer;
    const Job job = prepare_job(settings, visibilities, channels, imager, timer, progress);
    Layer plane = sky_layer(settings, visibilities, job);
    plane.name = "cube";
    const auto frequency = std::ranges::find(plane.header, "RESTFRQ", &HeaderEntry::keyword);
    plane.title = fmt::format("{}, channels {} to {}{}",
                              format_quantity(std::get<double>(frequency->value), Dimension::frequency, 6),
                              channels.first, channels.last, job.coverage.used > 0 ? "" : ": no sample");
    if (job.coverage.used == 0) {
        plane.fill(raster_of<float, Cpu>(job.request.image.shape, Reading::largest, [](int, int) { return no_value; }));
        return plane;
    }
    plane.fill(imager.image(job.plan, Signal::data, timer, progress).raster);
    const auto beam = measure_beam(imager, job.coverage, progress);
    if (beam) {
        add_beam(plane, *beam);
    }
    const auto note = [&](const std::string& text) {
        if (constexpr std::size_t most = 3; notes.size() < most) {
            notes.push_back(fmt::format("in the plane at {}, {}", plane.title, text));
        }
    };
    if (job.request.must_predict && !beam) {
        note("the PSF has no closed main lobe, so it is not cleaned");
    } else if (job.request.must_predict) {
        Clean clean(settings, job, imager, plane,
                    *imager.image(psf_plan(job, imager.workload()), Signal::psf, timer, progress).raster, beam);
        while (clean.major_cycle(timer, progress)) {
        }
        plane.fill(clean.restored());
        if (!clean.shortfall().empty()) {
            note(std::string(stopped_early) + clean.shortfall());
        }
    }
    return plane;
}

} // namespace

Layer image_cube(const Settings& settings, const Visibilities& visibilities, Imager& imager,
                 std::vector<std::string>& notes, Progress& progress) {
    const auto [first, last] = chosen_channels(settings, visibilities);
    const int count = settings.integer("output-channels");
    const auto edge = [&, low = first, channels = last - first + 1](long long plane) {
        return low + static_cast<int>(plane * channels / count);
    };
    std::vector<Layer> planes;
    planes.reserve(count);
    for (int plane = 0; plane < count; ++plane) {
        planes.push_back(
            image_plane(settings, visibilities, {edge(plane), edge(plane + 1) - 1}, imager, notes, progress));
        if (plane == 0) {
            require_memory((count - 1.0) * static_cast<double>(planes.front().raster->shape().size() * sizeof(float)),
                           imager.workload().free_bytes, "the cube");
        }
    }
    Layer cube = planes.front();
    cube.title = "Cube";
    cube.planes = std::make_shared<const std::vector<Layer>>(std::move(planes));
    return cube;
}

} // namespace phasor::radio
