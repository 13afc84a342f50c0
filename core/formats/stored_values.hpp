#pragma once
// From the numbers that a file stores to the values that they stand for.

#include "core/formats/array_file.hpp"

#include <functional>

namespace phasor {

/// Follows the largest finite number on its way to single precision.
struct Narrowing {
    double largest = 0;

    float operator()(double value) {
        const double size = std::abs(value);
        largest = size > largest && size <= std::numeric_limits<double>::max() ? size : largest;
        return static_cast<float>(value);
    }

    /// Throws if all values were too small, and leaves a note if some were too large.
    void report(HostArray& array) const;
};

/// What a file says of its numbers.
struct Encoding {
    std::vector<double> blanks; ///< stored numbers that mean no data
    Range valid{-HUGE_VAL, HUGE_VAL};
    std::optional<Range> whole_numbers; ///< their true range, where the library gets their sign wrong
    bool is_single = false;             ///< stored as floats, to which `blanks` and `valid` are then rounded
    double scale = 1;
    double offset = 0;

    [[nodiscard]] bool is_scaled() const { return scale != 1 || offset != 0; }
};

/// Numbers that a library hands over in slices along their first axis.
struct StoredValues {
    Encoding encoding;
    std::size_t slices = 0;
    std::size_t block = 1; ///< slices that are best read together
    bool is_complex = false;
    std::function<void(std::size_t first, std::size_t count, double* numbers)> read;
};

enum class Destination : std::uint8_t { whole, real_part, imaginary_part };

void decode(const StoredValues& stored, HostArray& array, Destination destination, Progress& progress);

} // namespace phasor
