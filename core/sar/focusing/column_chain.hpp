#pragma once

#include "core/device/vectorised.hpp"
#include "core/sar/focusing/plan.hpp"

#include <utility>

namespace phasor::sar {

inline double sign_of(double value) {
    return value < 0 ? -1 : 1;
}

/// Builds a column pass, keeping track of what time each row stands for. Moving the origin costs only a phase ramp,
/// so the data is never shifted.
class ColumnChain {
public:
    using Factor = Complex<double>;

    /// Row i is at time (i - origin) * interval.
    ColumnChain(int length, int origin, double interval) : length_(length), origin_(origin), interval_(interval) {}

    template <class Function>
    void multiply(Function of_time) {
        pending_.resize(length_, {1, 0});
        vectorised([&](auto) {
            for (int row = 0; row < length_; ++row) {
                pending_[row] = pending_[row] * of_time((row - origin_) * interval_);
            }
        });
    }

    void modulate(double frequency) {
        multiply([&](double t) { return unit_phasor<double>(frequency * t); });
    }

    /// Convolves with exp(i pi rate t^2) in a single transform, which changes the rows' spacing.
    void convolve_with_chirp(double rate, double new_origin) {
        const auto chirp = [&](double t) { return unit_phasor<double>(rate * t * t / 2); };
        const double new_interval = interval_after(rate);
        const double new_start = -new_origin * new_interval;
        const double old_start = -origin_ * interval_;
        multiply(chirp);
        modulate(-rate * new_start);
        transform(rate > 0 ? FftDirection::forward : FftDirection::inverse);
        origin_ = new_origin;
        interval_ = new_interval;
        multiply(chirp);
        // The chirp's spectrum has a constant phase of an eighth of a turn, which is taken out here.
        multiply(
            [&](double t) { return unit_phasor<double>(-rate * old_start * (t - new_start) - sign_of(rate) / 8); });
    }

    void transform(FftDirection direction) {
        close_factors();
        pass_.directions.push_back(direction);
        pass_.factors.emplace_back();
    }

    ColumnPass finish() {
        close_factors();
        return std::exchange(pass_, {});
    }

    [[nodiscard]] double interval() const { return interval_; }
    [[nodiscard]] double interval_after(double chirp_rate) const {
        return 1 / (std::abs(chirp_rate) * length_ * interval_);
    }

private:
    void close_factors() {
        for (const Factor factor : std::exchange(pending_, {})) {
            pass_.factors.back().push_back({static_cast<float>(factor.re), static_cast<float>(factor.im)});
        }
    }

    int length_;
    double origin_;
    double interval_;
    std::vector<Factor> pending_;
    ColumnPass pass_;
};

} // namespace phasor::sar
