#include "core/radio/simulator/simulator.hpp"

#include "core/base/random.hpp"
#include "core/radio/data/earth.hpp"
#include "core/radio/data/geometry.hpp"

#include <fmt/format.h>

#include <atomic>

namespace phasor::radio {
namespace {

constexpr double earth_rotation = 7.292115e-5; // radians per second
constexpr int block_size = 256;

std::vector<double> channel_frequencies(const Observation& observation) {
    if (observation.channels > 1 && observation.bandwidth >= 2 * observation.frequency) {
        throw UsageError("the bandwidth must be less than twice the frequency, or the band would reach zero");
    }
    std::vector<double> frequencies(observation.channels, observation.frequency);
    for (int channel = 0; observation.channels > 1 && channel < observation.channels; ++channel) {
        frequencies[channel] += observation.bandwidth * (channel / (observation.channels - 1.0) - 0.5);
    }
    return frequencies;
}

/// Each station's own u, v and w; a baseline's are the difference of two.
std::vector<Row> station_coordinates(const Observation& observation, double hour) {
    const double declination = observation.phase_centre.declination;
    std::vector<Row> stations;
    for (const auto& [east, north, up] : observation.layout.stations) {
        const double to_equator = up * std::cos(observation.latitude) - north * std::sin(observation.latitude);
        const double to_pole = up * std::sin(observation.latitude) + north * std::cos(observation.latitude);
        const double toward = std::cos(hour) * to_equator - std::sin(hour) * east;
        stations.push_back({std::sin(hour) * to_equator + std::cos(hour) * east,
                            std::cos(declination) * to_pole - std::sin(declination) * toward,
                            std::sin(declination) * to_pole + std::cos(declination) * toward, 0});
    }
    return stations;
}

/// Calls `take(row, baseline)` for each.
template <class Take>
void track_baselines(const Observation& observation, Take take) {
    const double declination = observation.phase_centre.declination;
    const double limit = observation.uv_limit * speed_of_light / channel_frequencies(observation).back();
    bool has_risen = false;
    for (int time = 0; time < observation.times; ++time) {
        const double seconds = (time - (observation.times - 1) / 2.0) * observation.duration / observation.times;
        const double hour = observation.hour_angle + seconds * earth_rotation;
        if (std::sin(observation.latitude) * std::sin(declination) +
                std::cos(observation.latitude) * std::cos(declination) * std::cos(hour) <=
            0) {
            continue;
        }
        has_risen = true;
        const std::vector<Row> stations = station_coordinates(observation, hour);
        for (auto first = stations.begin(); first != stations.end(); ++first) {
            for (auto second = first + 1; second != stations.end(); ++second) {
                const Row row{second->u - first->u, second->v - first->v, second->w - first->w, 0,
                              static_cast<float>(seconds)};
                if (greater(std::abs(row.u), std::abs(row.v)) < limit) {
                    take(row, Baseline{static_cast<int>(first - stations.begin()),
                                       static_cast<int>(second - stations.begin()), hour});
                }
            }
        }
    }
    if (!has_risen) {
        throw Error(
            fmt::format("declination {:.1f} deg stays below the horizon at latitude {:.1f} deg during this track",
                        declination / degree, observation.latitude / degree));
    }
}

/// exp(x) for x below about 20, to eight digits, in a form that vectorises.
double exponential(double x) {
    constexpr int halvings = 9;
    const double y = greater(x, -40.0) / (1U << halvings);
    double value = 1 + y * (1 + y * (1.0 / 2 + y * (1.0 / 6 + y * (1.0 / 24 + y * (1.0 / 120)))));
#pragma GCC unroll halvings
    for (int i = 0; i < halvings; ++i) {
        value *= value;
    }
    return value;
}

/// A source with its axes, as vectors along u, v and w whose lengths are its widths.
struct ShapedSource : Source {
    ShapedSource(const Source& source, double centre_declination) : Source(source) {
        const double n = 1 + SkySurface{}.height(l, m);
        const double sine = std::sin(centre_declination);
        const double cosine = std::cos(centre_declination);
        // The pole lies at (0, cosine, sine). East is across it and the source, and north across the source and east.
        const std::array east{cosine * n - sine * m, sine * l, -cosine * l};
        const std::array north{m * east[2] - n * east[1], n * east[0] - l * east[2], l * east[1] - m * east[0]};
        const double length = greater(std::hypot(east[0], east[1], east[2]), std::numeric_limits<double>::min());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            along[axis] =
                (north[axis] * std::cos(position_angle) + east[axis] * std::sin(position_angle)) / length * major;
            across[axis] =
                (east[axis] * std::cos(position_angle) - north[axis] * std::sin(position_angle)) / length * minor;
        }
    }

    std::array<double, 3> along{};
    std::array<double, 3> across{};
};

/// Consecutive samples, in wavelengths, and the sum of the sources so far.
struct Block {
    std::array<double, block_size> u{}, v{}, w{}, log_frequency{}, re{}, im{};

    void add(const ShapedSource& source) {
        const double l = source.l;
        const double m = source.m;
        const double height = SkySurface{}.height(l, m);
        const auto add_with = [&](auto amplitude) {
            for (int i = 0; i < block_size; ++i) {
                const Complex<float> fringe = unit_phasor<float>(u[i] * l + v[i] * m + w[i] * height);
                re[i] += amplitude(i) * fringe.re;
                im[i] += amplitude(i) * fringe.im;
            }
        };
        if (source.major == 0 && source.minor == 0 && source.spectral_index == 0) {
            add_with([flux = source.flux](int) { return flux; });
            return;
        }
        add_with([&, shape = source](int i) {
            const double along = u[i] * shape.along[0] + v[i] * shape.along[1] + w[i] * shape.along[2];
            const double across = u[i] * shape.across[0] + v[i] * shape.across[1] + w[i] * shape.across[2];
            constexpr double falloff = pi * pi / (4 * std::numbers::ln2);
            return shape.flux *
                   exponential(shape.spectral_index * log_frequency[i] - falloff * (along * along + across * across));
        });
    }
};

} // namespace

double channel_width(const Observation& observation) {
    return observation.bandwidth / greater(observation.channels - 1, 1);
}

double mjd_at(const Observation& observation, double hour_angle) {
    const double turns =
        (observation.phase_centre.right_ascension + observation.hour_angle) / (2 * pi) - earth_turns_at_j2000;
    const double since_middle = (hour_angle - observation.hour_angle) / (2 * pi);
    return j2000_mjd + (1 + turns - std::floor(turns) + since_middle) / earth_turns_per_day;
}

void observe(const Observation& observation, const SkyModel& sky, Visibilities& visibilities, Progress& progress) {
    const SampleView samples = visibilities.view();
    const std::span values = visibilities.values();
    const auto channels = static_cast<unsigned>(samples.shape.columns);
    std::vector<double> log_frequencies(channels);
    for (unsigned channel = 0; channel < channels; ++channel) {
        log_frequencies[channel] =
            std::log(samples.inverse_wavelengths[channel] * speed_of_light / observation.frequency);
    }
    std::vector<ShapedSource> sources;
    for (const Source& source : sky) {
        sources.emplace_back(source, observation.phase_centre.declination);
    }
    const auto blocks = divide_up<std::size_t>(values.size(), block_size);
    std::atomic<std::size_t> done = 0;
    parallel_ranges(blocks, 4, [&](std::size_t first_block, std::size_t last_block) {
        for (std::size_t index = first_block; index < last_block; ++index) {
            const std::size_t first = index * block_size;
            const Row* rows = samples.rows + first / channels;
            const auto skipped = static_cast<unsigned>(first % channels);
            const auto count = static_cast<unsigned>(lesser<std::size_t>(block_size, values.size() - first));
            Block block;
            for (unsigned i = 0; i < count; ++i) {
                const Row& row = rows[(skipped + i) / channels];
                const double scale = samples.inverse_wavelengths[(skipped + i) % channels];
                block.u[i] = row.u * scale;
                block.v[i] = row.v * scale;
                block.w[i] = row.w * scale;
                block.log_frequency[i] = log_frequencies[(skipped + i) % channels];
            }
            vectorised([&](auto) {
                for (const ShapedSource& source : sources) {
                    block.add(source);
                }
            });
            Random random(observation.seed, index + 1);
            for (unsigned i = 0; i < count; ++i) {
                values[first + i] = {static_cast<float>(block.re[i]), static_cast<float>(block.im[i])};
                if (observation.noise > 0) {
                    values[first + i] += random.normal_pair() * static_cast<float>(observation.noise);
                }
            }
            progress.throw_if_cancelled();
        }
        progress.report(static_cast<double>(done += last_block - first_block) / static_cast<double>(blocks));
    });
}

Visibilities track(const Observation& observation) {
    const auto stations = static_cast<double>(observation.layout.stations.size());
    const double most_rows = stations * (stations - 1) / 2 * observation.times;
    require_room_for_samples(most_rows * observation.channels, most_rows);

    const std::vector<double> frequencies = channel_frequencies(observation);
    std::size_t rows = 0;
    double first_hour_angle = HUGE_VAL;
    track_baselines(observation, [&](const Row&, const Baseline& baseline) {
        ++rows;
        first_hour_angle = lesser(first_hour_angle, baseline.hour_angle);
    });
    if (rows == 0) {
        throw Error("every baseline is longer than the uv-limit");
    }
    Visibilities visibilities({{frequencies, rows, std::vector(frequencies.size(), channel_width(observation))}});
    track_baselines(observation, [&](const Row& row, const Baseline&) { visibilities.add_unit_weight_row(row); });
    visibilities.finish();
    visibilities.info = {.phase_centre = observation.phase_centre,
                         .system = "ICRS",
                         .spectral_frame = "TOPOCENT",
                         .observatory = geocentric({.latitude = observation.latitude}),
                         .telescope = observation.layout.name,
                         .object = "simulation",
                         .start_mjd = mjd_at(observation, first_hour_angle),
                         .notes = observation.layout.notes};
    return visibilities;
}

std::vector<Baseline> baselines_of(const Observation& observation) {
    std::vector<Baseline> baselines;
    track_baselines(observation, [&](const Row&, const Baseline& baseline) { baselines.push_back(baseline); });
    return baselines;
}

} // namespace phasor::radio
