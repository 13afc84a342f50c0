#include "core/cfar/pulse.hpp"

#include "core/base/error.hpp"
#include "core/device/cpu.hpp"

#include <fmt/format.h>

namespace phasor::cfar {

Complex<float> Pulse::at(int sample) const {
    const double time = sample - length / 2.0;
    return unit_phasor<float>((slope / 2 * time + centre) * time);
}

std::vector<Complex<float>> Pulse::samples() const {
    std::vector<Complex<float>> values(length);
    for (int sample = 0; sample < length; ++sample) {
        values[sample] = at(sample);
    }
    return values;
}

Pulse pulse_from(const Settings& settings, int samples) {
    if (!settings.is_simulated()) {
        settings.require_set({"chirp-rate", "pulse-length", "sample-rate"},
                             "the pulse is not described in the samples");
    }
    const double rate = settings.optional_number("sample-rate").value_or(2e6);
    const double duration = settings.optional_number("pulse-length").value_or(32 / rate);
    const double slope = settings.optional_number("chirp-rate").value_or(0.8 * rate / duration);
    const double length = greater(std::round(duration * rate), 1.0);
    if (std::abs(slope) * duration > 1.001 * rate) {
        throw UsageError(fmt::format("the pulse is aliased: chirp-rate times pulse-length is {}, above the sample-rate",
                                     format_quantity(std::abs(slope) * duration, Dimension::frequency)));
    }
    if (length >= samples) {
        throw UsageError(fmt::format(
            "the pulse is {:.0f} samples long, and a row has only {}; check axes and pulse-length", length, samples));
    }
    return {static_cast<int>(length), slope / (rate * rate), settings.number("band-centre") / rate};
}

std::vector<Complex<float>> matched_filter(std::vector<Complex<float>> replica, int length) {
    replica.resize(length);
    Cpu::transform_rows(replica.data(), {1, length}, FftDirection::forward);
    for (Complex<float>& bin : replica) {
        bin = bin.conjugate() * (1 / static_cast<float>(length));
    }
    return replica;
}

} // namespace phasor::cfar
