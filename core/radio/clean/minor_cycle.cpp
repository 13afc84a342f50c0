#include "core/radio/clean/minor_cycle.hpp"

#include "core/device/buffer.hpp"
#include "core/device/cpu.hpp"

#include <algorithm>
#include <bit>

namespace phasor::radio {
namespace {

/// The PSF at every listed pixel, when centred on one of them. The loop returns to the same few, so it keeps them.
class Responses {
public:
    Responses(const std::vector<Component>& pixels, const Psf& psf)
        : psf_(psf), slots_(pixels.size(), unseen),
          most_kept_(static_cast<int>(lesser(room() / pixels.size(), pixels.size()))),
          kept_((most_kept_ + 1) * pixels.size()) {
        for (const Component& point : pixels) {
            rows_.push_back(point.pixel.row);
            columns_.push_back(point.pixel.column);
        }
    }

    const float* centred_on(std::size_t index) {
        const std::size_t count = rows_.size();
        if (slots_[index] >= 0) {
            return kept_.data() + slots_[index] * count;
        }
        float* out = kept_.data() + used_ * count; // the last slot serves all that find no room
        // Only from its second time on, since fresh memory costs more than the sum.
        slots_[index] = slots_[index] == seen && used_ < most_kept_ ? used_++ : seen;
        const Shape shape = psf_.shape;
        const Pixel shift{psf_.centre.row - rows_[index], psf_.centre.column - columns_[index]};
        vectorised([&, rows = rows_.data(), columns = columns_.data(), values = psf_.values.data()](auto) {
#pragma GCC ivdep
            for (std::size_t other = 0; other < count; ++other) {
                const int row = clamped(rows[other] + shift.row, 0, shape.rows - 1);
                const int column = clamped(columns[other] + shift.column, 0, shape.columns - 1);
                const int outside = (row - rows[other] - shift.row) | (column - columns[other] - shift.column);
                out[other] = values[row * shape.columns + column] * (outside == 0 ? 1.0F : 0.0F);
            }
        });
        return out;
    }

private:
    static constexpr int unseen = -2;
    static constexpr int seen = -1;

    /// In numbers.
    static std::size_t room() { return lesser<std::size_t>(128 << 20, free_bytes<Cpu>() / 2) / sizeof(float); }

    const Psf& psf_;
    std::vector<int> rows_;
    std::vector<int> columns_;
    std::vector<int> slots_;
    int most_kept_;
    int used_ = 0;
    Buffer<float, Cpu> kept_;
};

/// Subtracts `amount` times the response, and returns where the largest size then is.
std::size_t subtract(std::vector<float>& residuals, const float* response, float amount) {
    constexpr std::size_t block = 512;
    std::size_t best_block = 0;
    std::uint32_t largest = 0;
    // Sizes order as their bits do, and a maximum of integers vectorises.
    const auto size_of = [](float value) { return std::bit_cast<std::uint32_t>(value) & 0x7fffffffU; };
    vectorised([&](auto) {
        float* values = residuals.data();
        for (std::size_t first = 0; first < residuals.size(); first += block) {
            const std::size_t last = lesser(first + block, residuals.size());
            std::uint32_t own = 0;
#pragma GCC ivdep
            for (std::size_t index = first; index < last; ++index) {
                values[index] -= amount * response[index];
                own = greater(own, size_of(values[index]));
            }
            best_block = own > largest ? first : best_block;
            largest = greater(largest, own);
        }
    });
    while (size_of(residuals[best_block]) != largest) {
        ++best_block;
    }
    return best_block;
}

} // namespace

MinorCycle minor_cycle(std::vector<Component>& pixels, const Psf& psf, MinorRules rules, const Progress& progress) {
    if (pixels.empty()) {
        return {};
    }
    Responses responses(pixels, psf);
    std::vector<float> residuals(pixels.size());
    std::vector<float> taken(pixels.size());
    std::ranges::transform(pixels, residuals.begin(), &Component::value);

    MinorCycle cycle;
    std::size_t peak = subtract(residuals, taken.data(), 0);
    const float runaway = 2 * std::abs(residuals[peak]);
    for (; cycle.iterations < rules.most_iterations && std::abs(residuals[peak]) > rules.floor &&
           std::abs(residuals[peak]) < runaway;
         ++cycle.iterations) {
        const float amount = rules.gain * residuals[peak];
        taken[peak] += amount;
        peak = subtract(residuals, responses.centred_on(peak), amount);
        progress.throw_if_cancelled();
    }
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        pixels[index].value = residuals[index];
        if (taken[index] != 0) {
            cycle.found.push_back({pixels[index].pixel, taken[index]});
        }
    }
    return cycle;
}

} // namespace phasor::radio
