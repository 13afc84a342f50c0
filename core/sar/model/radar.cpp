#include "core/sar/model/radar.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

namespace phasor::sar {
namespace {

std::string hertz(double value) {
    return format_quantity(value, Dimension::frequency);
}

} // namespace

Range Radar::whole_track(double range) const {
    const auto under_beam = [&](double time, double edge) {
        return speed * time + range * tangent(centroid + steering_rate() * time + edge * beam_bandwidth / 2);
    };
    const double half = echoes.rows / prf / 2;
    const double later_bursts = (bursts - 1) * burst_period * speed;
    if (mode == Mode::scansar) {
        return {under_beam(half, -1), under_beam(-half, 1) + later_bursts};
    }
    return {under_beam(-half, 1), under_beam(half, -1) + later_bursts};
}

bool Radar::records_whole(double range, double along_track) const {
    const Range track = whole_track(range);
    return std::abs(range - reference_range()) <= whole_width() / 2 && along_track >= track.low &&
           along_track <= track.high;
}

void require_focusable(const Radar& radar) {
    const auto refuse_if = [](bool wrong, const std::string& why) {
        if (wrong) {
            throw UsageError(why);
        }
    };
    refuse_if(radar.chirp_rate == 0, "the chirp-rate cannot be zero");
    refuse_if(radar.bandwidth() > radar.sample_rate * 1.001,
              fmt::format("the pulse is aliased: chirp-rate times pulse-length is {}, above the sample-rate of {}",
                          hertz(radar.bandwidth()), hertz(radar.sample_rate)));
    refuse_if(radar.pulse_length * radar.sample_rate > radar.echoes.columns,
              fmt::format("the range window is shorter than the pulse: {} samples against {:.0f}, so nothing can be "
                          "fully compressed. Rows must be pulses",
                          radar.echoes.columns, radar.pulse_length * radar.sample_rate));
    refuse_if(radar.beam_bandwidth > radar.prf,
              fmt::format("the Doppler is aliased: the beam-bandwidth of {} is above the prf of {}",
                          hertz(radar.beam_bandwidth), hertz(radar.prf)));
    refuse_if(radar.sine(std::abs(radar.centroid)) > widest_sine || radar.sine(radar.widest_doppler()) > widest_sine,
              fmt::format("a Doppler of {} looks more than 30 degrees from broadside at this speed and carrier, which "
                          "Phasor cannot focus",
                          hertz(std::fmax(std::abs(radar.centroid), radar.widest_doppler()))));
    refuse_if(radar.mode == Mode::sliding && radar.steering_factor > 0.98,
              "sliding spotlight needs a steering-factor below 1; 0.98 at most");
    refuse_if(radar.mode == Mode::tops && radar.steering_factor < 1.02,
              "TOPS needs a steering-factor above 1; 1.02 at least");
    refuse_if(radar.mode == Mode::scansar && radar.echoes.rows / radar.prf >= radar.dwell_time(),
              fmt::format("a ScanSAR burst must be shorter than the aperture of {:.0f} pulses; this is stripmap",
                          radar.dwell_time() * radar.prf));
    if (radar.bursts > 1) {
        const auto seconds = [](double value) { return format_quantity(value, Dimension::time); };
        const double shortest = radar.echoes.rows / radar.prf;
        const double longest = radar.whole_length() / radar.speed;
        refuse_if(
            radar.burst_period < 0.999 * shortest,
            fmt::format("the bursts overlap: each lasts {}, which is more than the burst-period", seconds(shortest)));
        refuse_if(radar.burst_period > longest,
                  fmt::format("the bursts leave gaps: with this beam-bandwidth each covers {}, which is less than the "
                              "burst-period",
                              seconds(longest)));
    }
}

} // namespace phasor::sar
