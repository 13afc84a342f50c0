#include "core/radio/engine/cube.hpp"

#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"
#include "core/radio/engine/parameters.hpp"
#include "core/radio/engine/result_parts.hpp"
#include "core/radio/engine/sky_header.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

/// The selected channels from the lowest frequency up. Those of other windows or epochs that lie within half a channel
/// count as one.
std::vector<ChannelRange> distinct_frequencies(const Visibilities& visibilities, const ChannelRange& selected) {
    struct Channel {
        double frequency;
        double width;
        int number;
    };
    std::vector<Channel> channels;
    for (std::size_t entry = 0; const int number : visibilities.channel_numbers()) {
        const double frequency = visibilities.inverse_wavelengths()[entry] * speed_of_light;
        if (selected.holds(number, frequency)) {
            channels.push_back({frequency, visibilities.channel_widths()[entry], number});
        }
        ++entry;
    }
    std::ranges::sort(channels, {}, &Channel::frequency);

    std::vector<ChannelRange> distinct;
    const Channel* lowest = nullptr;
    for (const Channel& channel : channels) {
        const ChannelRange own{channel.number, channel.number, {channel.frequency, channel.frequency}};
        if (lowest != nullptr && channel.frequency - lowest->frequency <= lesser(channel.width, lowest->width) / 2) {
            distinct.back().include(own);
        } else {
            distinct.push_back(own);
            lowest = &channel;
        }
    }
    return distinct;
}

std::vector<ChannelRange> equal_groups(const std::vector<ChannelRange>& frequencies, int count) {
    if (count > std::ssize(frequencies)) {
        throw UsageError(fmt::format("output-channels: the selected channels have {} frequencies, so give no more than "
                                     "that",
                                     frequencies.size()));
    }
    const auto edge = [&](std::size_t group) { return (2 * group * frequencies.size() / count + 1) / 2; };
    std::vector<ChannelRange> groups;
    for (int group = 0; group < count; ++group) {
        groups.push_back(frequencies[edge(group)]);
        for (std::size_t next = edge(group); next < edge(group + 1); ++next) {
            groups.back().include(frequencies[next]);
        }
    }
    return groups;
}

std::string title_of(const Visibilities& visibilities, const Job& job, const ChannelRange& channels) {
    const auto count = job.rule.selection ? std::ranges::count(job.rule.selection->frequencies, 1) : 0;
    const bool is_one_run = count == channels.last - channels.first + 1;
    return fmt::format("{}, {}{}", format_quantity(band_of(visibilities, job).middle, Dimension::frequency, 6),
                       is_one_run ? fmt::format("channels {} to {}", channels.first, channels.last)
                                  : fmt::format("{} channels", count),
                       job.coverage.used > 0 ? "" : ": no sample");
}

class CubeMaker {
public:
    CubeMaker(const Settings& settings, const Visibilities& visibilities, Imager& imager, Progress& progress)
        : settings_(settings), visibilities_(visibilities), imager_(imager), progress_(progress) {}

    Cube make() && {
        const Stopwatch watch;
        const auto groups = equal_groups(distinct_frequencies(visibilities_, chosen_channels(settings_, visibilities_)),
                                         settings_.integer("output-channels"));
        std::vector<Layer> planes;
        for (const ChannelRange& group : groups) {
            planes.push_back(image_plane(group));
            if (planes.size() == 1) {
                const std::size_t bytes = (groups.size() - 1) * planes.front().raster->shape().size() * sizeof(float);
                require_memory(static_cast<double>(bytes), imager_.workload().free_bytes, "the cube");
            }
        }
        cube_.layer = planes.front();
        cube_.layer.title = "Cube";
        cube_.layer.planes = std::make_shared<const std::vector<Layer>>(std::move(planes));
        cube_.compute_milliseconds = watch.milliseconds() - cube_.check_milliseconds;
        return std::move(cube_);
    }

private:
    Layer image_plane(const ChannelRange& channels) {
        Job job = prepare_job(settings_, visibilities_, channels, imager_, parts_, progress_);
        Layer plane = sky_layer(settings_, visibilities_, job);
        plane.name = "cube";
        plane.title = title_of(visibilities_, job, channels);
        if (job.coverage.used == 0) {
            plane.fill(
                raster_of<float, Cpu>(job.request.image.shape, Reading::largest, [](int, int) { return no_value; }));
            return plane;
        }
        plane.fill(image_until_accurate(job));
        const auto beam = measure_beam(imager_, job.coverage, progress_);
        if (beam) {
            add_beam(plane, *beam);
        }
        if (job.request.must_predict && !beam) {
            note(plane, "the PSF has no closed main lobe, so it is not cleaned");
        } else if (job.request.must_predict) {
            clean(job, beam, plane);
        }
        return plane;
    }

    std::shared_ptr<const Raster> image_until_accurate(Job& job) {
        while (true) {
            auto image = imager_.image(job.plan, Signal::data, parts_, progress_).raster;
            const ErrorSums error = check(job, *image);
            auto finer = finer_job(job, error.relative(), settings_.number("accuracy"), imager_.workload());
            if (!finer) {
                cube_.error.merge(error);
                return image;
            }
            job = *std::move(finer);
        }
    }

    ErrorSums check(const Job& job, const Raster& image) {
        const Stopwatch watch;
        const int pixels =
            settings_.optional_integer("check-pixels")
                .value_or(affordable_check_pixels(imager_.workload(), settings_.integer("output-channels")));
        const ErrorSums error = measure_error(imager_, image, job.plan.image, pixels, progress_);
        cube_.check_milliseconds += watch.milliseconds();
        return error;
    }

    void clean(const Job& job, const std::optional<Beam>& beam, Layer& plane) {
        Clean cleaner(clean_options(settings_, job), job.plan, imager_, plane,
                      *imager_.image(psf_plan(job, imager_.workload()), Signal::psf, parts_, progress_).raster, beam);
        while (cleaner.major_cycle(parts_, progress_)) {
        }
        plane.fill(cleaner.restored());
        if (!cleaner.shortfall().empty()) {
            note(plane, std::string(stopped_early) + cleaner.shortfall());
        }
    }

    void note(const Layer& plane, const std::string& text) {
        if (constexpr std::size_t most = 3; cube_.notes.size() < most) {
            cube_.notes.push_back(fmt::format("in the plane at {}, {}", plane.title, text));
        }
    }

    const Settings& settings_;
    const Visibilities& visibilities_;
    Imager& imager_;
    StageTimer parts_; ///< which are not shown
    Progress& progress_;
    Cube cube_;
};

} // namespace

Cube image_cube(const Settings& settings, const Visibilities& visibilities, Imager& imager, Progress& progress) {
    return CubeMaker(settings, visibilities, imager, progress).make();
}

} // namespace phasor::radio
