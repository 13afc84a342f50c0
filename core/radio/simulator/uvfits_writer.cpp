#include "core/radio/simulator/uvfits_writer.hpp"

#include "core/formats/files.hpp"
#include "core/formats/fits_file.hpp"
#include "core/radio/data/earth.hpp"

namespace phasor {
namespace {

/// CASA imports no Stokes parameters, so each sample is written as XX and as YY. Each has half of its weight.
constexpr int hands = 2;
constexpr double code_of_xx = -5;

/// Two floats for each of u, v, w and the date, which add up, keep their digits.
constexpr std::array parameter_names{"UU", "VV",   "WW",       "DATE",     "UU",       "VV",
                                     "WW", "DATE", "ANTENNA1", "ANTENNA2", "SUBARRAY", "INTTIM"};

void write_header(const FitsFile& file, const radio::Observation& observation,
                  const radio::Visibilities& visibilities) {
    const Shape shape = visibilities.view().shape;
    const double channel_width = greater(radio::channel_width(observation), 1.0);
    std::array<long, 7> lengths{0, 3, hands, shape.columns, 1, 1, 1};
    file.call(ffphpr, 1, FLOAT_IMG, static_cast<int>(lengths.size()), lengths.data(), std::ssize(parameter_names),
              shape.rows, 1);
    int axis = 2;
    for (const auto& [type, value, step] : {std::tuple{"COMPLEX", 1.0, 1.0},
                                            {"STOKES", code_of_xx, -1.0},
                                            {"FREQ", visibilities.lowest_frequency(),
                                             shape.columns > 1 && observation.bandwidth == 0 ? 0 : channel_width},
                                            {"IF", 1.0, 1.0},
                                            {"RA", observation.phase_centre.right_ascension / degree, 1.0},
                                            {"DEC", observation.phase_centre.declination / degree, 1.0}}) {
        const std::string number = std::to_string(axis++);
        file.write(
            {{"CTYPE" + number, type}, {"CRVAL" + number, value}, {"CRPIX" + number, 1.0}, {"CDELT" + number, step}});
    }
    for (int index = 1; const std::string name : parameter_names) {
        const std::string number = std::to_string(index);
        file.write({{"PTYPE" + number, name},
                    {"PSCAL" + number, 1.0},
                    {"PZERO" + number, index++ == 4 ? radio::julian_date_of_mjd_zero + radio::j2000_mjd : 0.0}});
    }
    file.write({{"OBJECT", visibilities.info.object},
                {"TELESCOP", visibilities.info.telescope},
                {"INSTRUME", visibilities.info.telescope},
                {"DATE-OBS", "2000-01-02"},
                {"BUNIT", "Jy"},
                {"EPOCH", 2000.0},
                {"SPECSYS", visibilities.info.spectral_frame},
                {"RADESYS", "icrs", "in lower case, as pyuvdata needs it"},
                {"ORIGIN", "Phasor " PHASOR_VERSION}});
}

void write_groups(const FitsFile& file, const radio::Observation& observation, const radio::SampleView& samples) {
    std::vector<float> data(std::size_t{3} * hands * samples.shape.columns);
    for (int index = 0; const radio::Baseline& baseline : radio::baselines_of(observation)) {
        // UVFITS counts a baseline from its second antenna, so the samples are mirrored.
        const radio::Row& row = samples.rows[index];
        const std::array exact{-row.u / speed_of_light, -row.v / speed_of_light, -row.w / speed_of_light,
                               radio::mjd_at(observation, baseline.hour_angle) - radio::j2000_mjd};
        std::array<float, parameter_names.size()> parameters{
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            static_cast<float>(baseline.first + 1),
            static_cast<float>(baseline.second + 1),
            1,
            static_cast<float>(greater(observation.duration / observation.times, 1e-3))};
        for (std::size_t part = 0; part < exact.size(); ++part) {
            parameters[part] = static_cast<float>(exact[part]);
            parameters[part + exact.size()] = static_cast<float>(exact[part] - parameters[part]);
        }
        for (std::size_t sample = samples.shape.index(index, 0), place = 0; place < data.size(); ++sample) {
            for (int hand = 0; hand < hands; ++hand) {
                data[place++] = samples.values[sample].re;
                data[place++] = -samples.values[sample].im;
                data[place++] = samples.weights[sample] / hands;
            }
        }
        file.call(ffpgpe, ++index, 1, std::ssize(parameters), parameters.data());
        file.call(ffppre, index, 1, std::ssize(data), data.data());
    }
}

void write_antennas(const FitsFile& file, const radio::Observation& observation, double frequency) {
    file.call(ffcrtb, BINARY_TBL, 0, 0, nullptr, nullptr, nullptr, "AIPS AN");
    int columns = 0;
    for (auto [name, form] : std::initializer_list<std::pair<std::string, std::string>>{{"ANNAME", "8A"},
                                                                                        {"STABXYZ", "3D"},
                                                                                        {"NOSTA", "1J"},
                                                                                        {"POLTYA", "1A"},
                                                                                        {"POLTYB", "1A"},
                                                                                        {"POLAB", "1E"},
                                                                                        {"POLAA", "1E"},
                                                                                        {"MNTSTA", "1J"},
                                                                                        {"STAXOF", "1E"}}) {
        file.call(fficol, ++columns, name.data(), form.data());
    }
    const double sine = std::sin(observation.latitude);
    const double cosine = std::cos(observation.latitude);
    const auto [x, y, z] = radio::geocentric({.latitude = observation.latitude});
    file.write({{"ARRAYX", x},
                {"ARRAYY", y},
                {"ARRAYZ", z},
                {"FRAME", "ITRF"},
                {"XYZHAND", "RIGHT"},
                {"ARRNAM", observation.layout.name},
                {"FREQ", frequency},
                {"TIMSYS", "UTC"},
                {"TIMESYS", "UTC"},
                {"UT1UTC", 0.0},
                {"DATUTC", 0.0},
                {"POLARX", 0.0},
                {"POLARY", 0.0},
                {"RDATE", "2000-01-02"},
                {"GSTIA0", 360 * std::fmod(radio::earth_turns_at_j2000 + radio::earth_turns_per_day / 2, 1)},
                {"DEGPDY", 360 * radio::earth_turns_per_day}});
    for (int number = 1; const auto& [east, north, up] : observation.layout.stations) {
        std::array position{up * cosine - north * sine, east, up * sine + north * cosine};
        float second_feed = 90;
        for (auto [column, text] : {std::pair{1, "S" + std::to_string(number)}, {4, "X"}, {5, "Y"}}) {
            char* letters = text.data();
            file.call(ffpcls, column, number, 1, 1, &letters);
        }
        file.call(ffpcld, 2, number, 1, 3, position.data());
        file.call(ffpclk, 3, number, 1, 1, &number);
        file.call(ffpcle, 6, number++, 1, 1, &second_feed);
    }
}

} // namespace

void write_uvfits(const std::filesystem::path& path, const radio::Observation& observation,
                  const radio::Visibilities& visibilities) {
    write_atomically(path, [&](const std::filesystem::path& temporary) {
        FitsFile file = FitsFile::create(temporary);
        write_header(file, observation, visibilities);
        write_groups(file, observation, visibilities.view());
        write_antennas(file, observation, visibilities.lowest_frequency());
        file.close();
    });
}

} // namespace phasor
