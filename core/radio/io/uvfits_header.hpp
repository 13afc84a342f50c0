#pragma once

#include "core/formats/fits_file.hpp"

namespace phasor {

/// One axis of a group's data. An axis that the file lacks has one element.
struct UvfitsAxis {
    std::size_t length = 1;
    std::size_t stride = 0;
    std::optional<double> reference_value;
    double reference_pixel = 1;
    double step = 1;
    std::string type;

    [[nodiscard]] double value(std::size_t index) const {
        return reference_value.value_or(0) + (static_cast<double>(index) + 1 - reference_pixel) * step;
    }
};

/// The random parameters of one group, as stored.
using Group = std::vector<double>;

/// A random parameter. Files split one into several parts to keep its digits; the parts add up.
struct GroupParameter {
    struct Part {
        std::size_t index;
        double scale;
        double zero;
    };
    std::vector<Part> parts;

    explicit operator bool() const { return !parts.empty(); }

    double operator()(const Group& group) const {
        double sum = 0;
        for (const Part& part : parts) {
            sum += group[part.index] * part.scale + part.zero;
        }
        return sum;
    }
};

/// Numbers count from 1, and are 0 where the file does not give them.
struct GroupAntennas {
    int first;
    int second;
    int subarray;
};

/// An identifier that a file stores as a real number. Throws if it cannot be one.
int whole_number(double stored, std::string_view where);

/// The layout of a random-groups file, checked against the file's size.
struct UvfitsHeader {
    std::size_t groups = 0;
    std::size_t parameter_count = 0;
    std::size_t data_size = 0; ///< numbers in a group, after its parameters

    UvfitsAxis complex, stokes, frequency, band, right_ascension, declination;
    GroupParameter u, v, w, date, baseline, antenna1, antenna2, subarray, source, frequency_setup, weight, scale;

    UvfitsHeader(const FitsFile& file, std::uintmax_t file_size);

    [[nodiscard]] std::vector<std::string> correlations() const;
    [[nodiscard]] GroupAntennas antennas(const Group& group) const;
    [[nodiscard]] bool is_autocorrelation(const Group& group) const;
    /// Of a sample's real part, in a group's data.
    [[nodiscard]] std::size_t place(std::size_t band_index, std::size_t channel, std::size_t correlation) const {
        return band_index * band.stride + channel * frequency.stride + correlation * stokes.stride;
    }

private:
    void read_axes(const FitsFile& file);
    void read_parameters(const FitsFile& file);
};

} // namespace phasor
