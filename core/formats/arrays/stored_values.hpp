#pragma once
// From the numbers that a file stores to the values that they stand for.

#include "core/formats/arrays/array_file.hpp"

#include <functional>

namespace phasor {

/// Follows the sizes of numbers on their way to single precision.
struct Narrowing {
    /// From here on they mark missing data, as the largest double does. They become infinite.
    static constexpr double least_fill = 1e300;

    double largest = 0;
    double smallest = HUGE_VAL; ///< other than zero

    float operator()(double value) {
        const double size = std::abs(value);
        largest = size > largest && size < least_fill ? size : largest;
        smallest = size < smallest && size > 0 ? size : smallest;
        return static_cast<float>(value);
    }

    void merge(const Narrowing& other) {
        largest = greater(largest, other.largest);
        smallest = lesser(smallest, other.smallest);
    }

    /// Throws if single precision has lost values that count.
    void require_fit() const;
};

/// What a file says of its numbers.
struct Encoding {
    std::vector<double> blanks; ///< stored numbers that mean no data
    Range valid{-HUGE_VAL, HUGE_VAL};
    std::optional<Range> whole_numbers; ///< their true range, where the library gets their sign wrong
    bool is_single = false;             ///< stored as floats, to which `blanks` and `valid` are then rounded
    bool is_short = false;              ///< of at most 16 bits, so that a float holds them exactly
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
    /// Fills `numbers` with floats or with doubles.
    std::function<void(std::size_t first, std::size_t count, bool as_floats, void* numbers)> read;
};

enum class Destination : std::uint8_t { whole, real_part, imaginary_part };

void decode(const StoredValues& stored, HostArray& array, Destination destination, Progress& progress);

} // namespace phasor
