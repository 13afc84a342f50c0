#include "core/sar/engine/diagnosis.hpp"

#include "core/formats/arrays/array_repairs.hpp"
#include "core/sar/doppler/sightings.hpp"
#include "core/workbench/array_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::sar {
namespace {

constexpr Range steering_factors{0.02, 50};

Radar with_centroid(Radar radar, double centroid) {
    radar.centroid = std::abs(radar.sine(centroid)) <= widest_sine ? centroid : 0;
    return radar;
}

/// Simulated echoes change with every slider, so a glance must do if it can.
CentroidEstimate first_estimate(const Echoes& echoes, const PulsePairs& pulses, bool are_simulated) {
    const CentroidEstimate quick =
        are_simulated ? estimate_centroid(echoes, pulses, Effort::glance) : CentroidEstimate{};
    return quick.is_sure ? quick : estimate_centroid(echoes, pulses, Effort::thorough);
}

/// Of powers over a spectrum's mean.
bool is_clearly_above(double power, double gap) {
    return power > 1.2 * gap + 0.1;
}

/// Of echoes whose beam drifts at this rate, whatever their radar says.
double centroid_with_drift(Echoes echoes, double drift) {
    Radar& radar = echoes.radar;
    radar.mode = drift > 0 ? Mode::tops : Mode::sliding;
    radar.steering_factor = clamped(1 + drift / radar.doppler_rate(), steering_factors.low, steering_factors.high);
    return estimate_centroid(echoes).hertz;
}

std::optional<Note> note_on_mode(const Radar& radar, double drift) {
    constexpr double alike = 0.1; // steering factors this near cannot be told apart
    const double factor = round_to_digits(1 + drift / radar.doppler_rate(), 2);
    if (std::abs(factor - radar.steering_factor) < alike * radar.steering_factor) {
        return std::nullopt;
    }
    if (std::abs(factor - 1) < alike) {
        return Note("the Doppler centroid does not drift, so the beam was probably not steered",
                    {{"mode", "stripmap"}});
    }
    const std::string drifts = fmt::format("the Doppler centroid drifts by {:.3g} kHz/s, as in {}", drift / 1000,
                                           factor > 1 ? "TOPS" : "spotlight");
    if (factor < steering_factors.low || factor > steering_factors.high) {
        return Note(drifts + ", but at a rate that no steering-factor gives");
    }
    return Note(fmt::format("{} with a steering-factor of about {}", drifts, factor),
                {{"mode", factor > 1 ? "tops" : "sliding"}, {"steering-factor", fmt::format("{}", factor)}});
}

} // namespace

Diagnosis::Diagnosis(const Echoes& echoes, bool are_simulated)
    : are_simulated_(are_simulated), pulses_(echoes), estimate_(first_estimate(echoes, pulses_, are_simulated)),
      estimated_(with_centroid(echoes.radar, estimate_.hertz)), spectrum_(echoes, estimated_.steering_rate()) {
    if (are_simulated) {
        return;
    }
    try_other_signs(echoes);
    if (!signs_.reverses_chirp && !signs_.swaps_iq) {
        look_for_drift({estimated_, echoes.samples});
    }
    if (drift_) {
        drifting_centroid_ = centroid_with_drift({estimated_, echoes.samples}, *drift_);
    }
}

/// Swapping I and Q reverses the chirps in range and in azimuth, and a wrong chirp-rate only the first.
void Diagnosis::try_other_signs(const Echoes& echoes) {
    constexpr double clearly = 1.6;
    double to_beat = clearly * estimate_.match;
    for (const Signs signs : {Signs{true, false}, Signs{false, true}, Signs{true, true}}) {
        Echoes other{echoes.radar, echoes.samples, signs.swaps_iq};
        other.radar.chirp_rate *= signs.reverses_chirp ? -1 : 1;
        const CentroidEstimate found =
            estimate_centroid(other, estimate_.is_seen ? Effort::glance : Effort::second_look);
        if (found.is_seen && found.match > to_beat) {
            to_beat = found.match;
            signs_ = signs;
        }
    }
}

void Diagnosis::look_for_drift(const Echoes& echoes) {
    constexpr double least_agreement = 4.5;
    constexpr double clearly = 2;
    constexpr double least_prfs = 0.6;
    constexpr double alike = 0.2;
    const double given = echoes.radar.steering_rate();
    const double found = pulses_.best_rate();
    const bool is_far = std::abs(found - given) * pulses_.duration() > least_prfs * echoes.radar.prf;
    const bool is_better =
        is_far && pulses_.agreement(found) > greater(least_agreement, clearly * pulses_.agreement(given));
    const bool is_doubted = is_better || (is_far && !pulses_.all_follow(given));
    if (!is_doubted && estimate_.is_sure && !estimate_.is_disputed) {
        return;
    }
    const Sightings sightings(echoes);
    // One target's Doppler falls in any mode. So the pulses' drift counts only for a scene that fills the beam, or
    // where it rises and the features rise with it; and only if the radar's own rate leaves echoes all round the PRF.
    const bool features_rise = found > 0 && std::abs(sightings.rate().value_or(0) / found - 1) < alike;
    if (is_better && (features_rise || !sightings.are_few()) && pulses_.all_follow(found) &&
        !sightings.rule_out(found)) {
        if (const BeamSpectrum best(echoes, found);
            (features_rise || best.is_broad()) && is_clearly_above(spectrum_.floor(), best.floor())) {
            const bool may_be_fixed = !is_clearly_above(BeamSpectrum(echoes, 0).floor(), best.floor());
            drift_ = may_be_fixed ? 0 : found;
            return;
        }
    }
    if (sightings.rule_out(given)) {
        drift_ = sightings.rate();
    }
}

bool Diagnosis::serves(const Radar& radar) const {
    constexpr double slight = 0.03;
    const auto are_within = [&](double share, std::initializer_list<double Radar::*> members) {
        return std::ranges::all_of(members, [&](double Radar::* member) {
            return std::abs(radar.*member - estimated_.*member) <= share * std::abs(estimated_.*member);
        });
    };
    // The last two decide the focus in range, so the least change in them may bring out features.
    return radar.mode == estimated_.mode && radar.echoes == estimated_.echoes &&
           are_within(slight, {&Radar::carrier, &Radar::prf, &Radar::pulse_length, &Radar::near_range, &Radar::speed,
                               &Radar::steering_factor, &Radar::beam_bandwidth}) &&
           are_within(estimate_.is_sure ? slight : 0, {&Radar::chirp_rate, &Radar::sample_rate});
}

/// Only the whole PRFs are kept from the radar that was diagnosed, so that the image does not depend on earlier runs.
CentroidEstimate Diagnosis::estimate(const Radar& radar) const {
    const double scale = radar.prf / estimated_.prf;
    CentroidEstimate found = estimate_;
    found.hertz *= scale;
    const double rate = with_centroid(radar, found.hertz).steering_rate() / (scale * scale);
    found.hertz += std::remainder(scale * pulses_.baseband(rate) - found.hertz, radar.prf);
    return found;
}

bool Diagnosis::has_phase() const {
    constexpr double least_agreement = 2;
    return pulses_.agreement(estimated_.steering_rate()) > least_agreement;
}

/// The mean Doppler is the beam's only if both sides of the beam saw the same ground. What the first or the last pulses
/// see has crossed only one side; and in a burst shorter than the dwell, nothing crosses both.
bool Diagnosis::may_be_lopsided(const Radar& radar) const {
    constexpr double most_pull = 0.1; // in PRFs
    constexpr double most_leeway = 0.15;
    constexpr double lever = 0.125; // the variance of Doppler in the beam, over its band squared, with a margin
    constexpr double end_of_dwell = 1.0 / 16;
    const double dwells = radar.echoes.rows / radar.prf / with_centroid(radar, estimate_.hertz).dwell_time();
    const double pull = lever * radar.beam_bandwidth / radar.prf * pulses_.imbalance(end_of_dwell / dwells) / dwells;
    // Features in opposite skirts can mimic a beam half a PRF away, but then they do not all walk as it says.
    constexpr double least_likeness = 0.3;
    const bool is_mimicked = !estimate_.is_even && estimate_.likeness < least_likeness;
    return pull > most_pull ||
           (dwells < 1 && (is_mimicked || spectrum_.leeway(estimate_.hertz, radar.beam_bandwidth) > most_leeway));
}

std::optional<Note> Diagnosis::on_estimate(const Radar& radar) const {
    const auto note = [](std::string_view doubt) {
        return Note(fmt::format("{}; set doppler-centroid if you know it", doubt));
    };
    if (!has_phase()) {
        return note("the centroid is unsure, since neighbouring pulses share no phase");
    }
    if (may_be_lopsided(radar)) {
        return note("the centroid is unsure, since the brightest features crossed only part of the beam");
    }
    if (!estimate_.is_sure) {
        return note("the scene has too little contrast to be sure of the centroid's whole PRFs");
    }
    return std::nullopt;
}

std::optional<Note> Diagnosis::on_radar(const Radar& radar, const Settings& settings) const {
    if (drift_) {
        const bool is_given = settings.optional_number("doppler-centroid").has_value();
        return note_on_mode(is_given ? radar : with_centroid(radar, drifting_centroid_), *drift_);
    }
    Remedy remedy = signs_.swaps_iq ? swap_iq_remedy(settings) : Remedy{};
    if (signs_.reverses_chirp) {
        remedy["chirp-rate"] = fmt::format("{:.12g}", -radar.chirp_rate);
        return Note(signs_.swaps_iq
                        ? "I and Q are probably swapped, and the chirp-rate has the wrong sign as well: the "
                          "echoes focus in range but not in azimuth"
                        : "the chirp-rate probably has the wrong sign: the echoes focus with the other",
                    remedy);
    }
    if (signs_.swaps_iq) {
        return Note("I and Q are probably swapped: the echoes focus the other way round", remedy);
    }
    return std::nullopt;
}

std::optional<Note> Diagnosis::on_length(const Radar& radar, const Settings& settings) const {
    const bool knows_beam = settings.optional_number("beam-bandwidth") || (spectrum_.is_broad() && estimate_.is_seen);
    if (!are_simulated_ && radar.mode == Mode::stripmap && knows_beam &&
        radar.echoes.rows < radar.dwell_time() * radar.prf / 2) {
        return Note("the pulses span under half an aperture, as in a ScanSAR burst; a stripmap image leaves out most "
                    "of what they saw",
                    {{"mode", "scansar"}});
    }
    return std::nullopt;
}

std::optional<Note> Diagnosis::on_centroid(const Radar& radar) const {
    // In PRFs. A scene's bright parts can pull the estimate towards the beam's edge, but no further.
    constexpr double alike = 0.1;
    constexpr double beyond_beam = 0.6;
    const double given = radar.centroid;
    const double found = estimate(radar).hertz;
    const auto prfs_off = [&](double centroid) {
        return std::abs(estimate_.is_sure ? centroid - found : std::remainder(centroid - found, radar.prf)) / radar.prf;
    };
    // A few features may be seen only through the beam's skirt, so their spectrum must show the whole beam and its gap.
    constexpr double gap_depth = 3;
    const double at_edge = spectrum_.opposite(given * estimated_.prf / radar.prf);
    const double gap = spectrum_.opposite(estimate_.hertz);
    const bool cuts_beam = estimate_.is_even ? is_clearly_above(at_edge, gap)
                                             : spectrum_.is_broad() && at_edge > greater(1.0, gap_depth * gap);
    if (!has_phase() || prfs_off(given) < (cuts_beam ? alike : beyond_beam)) {
        return std::nullopt;
    }
    const double best = estimate_.is_sure ? found : given + std::remainder(found - given, radar.prf);
    const auto note = [&](std::string_view cause, double mended) {
        return Note(fmt::format("the echoes have a Doppler centroid of {:.0f} Hz{}; the doppler-centroid of {:g} Hz {}",
                                found, estimate_.is_sure ? "" : " plus a whole number of PRFs", given, cause),
                    {{"doppler-centroid", fmt::format("{:.7g}", mended)}});
    };
    if (prfs_off(-given) < alike) {
        return note("probably has the wrong sign", -given);
    }
    if (estimate_.is_sure && given != 0 && prfs_off(given * radar.prf) < beyond_beam) {
        return note("is probably counted in PRFs", prfs_off(given * radar.prf) < alike ? given * radar.prf : best);
    }
    if (const double whole = std::round((found - given) / radar.prf); prfs_off(given + whole * radar.prf) < alike) {
        return note(fmt::format("has the wrong ambiguity, by {:.0f} PRF", std::abs(whole)), given + whole * radar.prf);
    }
    return note("does not fit them", best);
}

} // namespace phasor::sar
