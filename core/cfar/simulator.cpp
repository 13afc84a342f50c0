#include "core/cfar/simulator.hpp"

#include "core/base/decibels.hpp"
#include "core/base/random.hpp"
#include "core/cfar/pulse.hpp"

#include <algorithm>

namespace phasor::cfar {
namespace {

/// In the order of the `clutter` parameter's choices.
enum class Clutter : std::uint8_t { none, ground, edge, spiky };

enum class Purpose : std::uint8_t { placing, noise, clutter, texture, strength };

struct Mover {
    TrueTarget place;
    double snr;
};

class Simulation {
public:
    explicit Simulation(const Settings& settings)
        : kind_(settings.choice<InputKind>("input-kind")), clutter_(settings.choice<Clutter>("clutter")),
          seed_(settings.integer("seed")), channels_(settings.integer("channels")),
          fluctuates_(settings.text("fluctuation") == "swerling"), falls_(has_falling_chirp(settings)),
          size_{settings.integer("pulses"), settings.integer("samples")},
          clutter_power_(power_at(settings.number("clutter-level"))) {
        if (kind_ == InputKind::pulses) {
            pulse_ = settings.text("compression") == "none" ? std::vector{Complex<float>{1, 0}}
                                                            : pulse_from(settings, size_.columns).samples();
        }
        cells_ = size_.columns - greater(static_cast<int>(pulse_.size()) - 1, 0);
        place_movers(settings);
    }

    Cube run(Progress& progress) const {
        Cube cube{.array = HostArray(std::vector{1.0 * size_.rows * channels_, 1.0 * size_.columns}, true),
                  .channels = channels_};
        std::vector<TrueTarget>& truth = cube.truth.emplace();
        std::ranges::transform(movers_, std::back_inserter(truth), &Mover::place);
        parallel_for(cube.array.shape.rows, [&](std::size_t row) {
            const std::span line(cube.array.pairs() + row * size_.columns, size_.columns);
            const auto [pulse, channel] = Shape{size_.rows, channels_}.pixel(row);
            Random noise = random(Purpose::noise, row);
            std::ranges::generate(line, [&] { return unit_noise(noise); });
            add_clutter(line, pulse, channel);
            for (std::size_t index = 0; index < movers_.size(); ++index) {
                add_mover(line, pulse, channel, index);
            }
            progress.throw_if_cancelled();
        });
        return cube;
    }

private:
    [[nodiscard]] Random random(Purpose purpose, std::size_t stream) const {
        return Random(8 * seed_ + static_cast<std::size_t>(purpose), stream);
    }

    void place_movers(const Settings& settings) {
        const double snr = power_at(settings.number("snr"));
        if (settings.text("arrangement") == "pair") {
            const int row = size_.rows * 3 / 4;
            const int column = cells_ / 2;
            movers_ = {{{1.0 * row, 1.0 * column}, 16 * snr},
                       {{1.0 * row, 1.0 * lesser(column + settings.integer("separation"), cells_ - 1)}, snr}};
            return;
        }
        Random places = random(Purpose::placing, 0);
        for (int index = 0; index < settings.integer("movers"); ++index) {
            // Raw targets move fast enough to pass a canceller, and lie between the Doppler bins.
            const double share = kind_ == InputKind::map ? places.uniform() : std::fmod(places.uniform(0.62, 1.38), 1);
            const double row = kind_ == InputKind::map ? std::floor(share * size_.rows) : share * (size_.rows - 1);
            movers_.push_back({{row, std::floor(places.uniform(0, cells_))}, snr});
        }
    }

    void add_mover(std::span<Complex<float>> line, int pulse, int channel, std::size_t index) const {
        const auto [row, column] = movers_[index].place;
        if (kind_ == InputKind::map && row != pulse) {
            return;
        }
        Random strength = random(Purpose::strength, index * channels_ + channel);
        Complex<float> echo = fluctuates_ ? unit_noise(strength) : unit_phasor<float>(strength.uniform());
        const std::size_t length = kind_ == InputKind::pulses ? pulse_.size() : line.size();
        const double gain = kind_ == InputKind::map ? 1 : static_cast<double>(length) * size_.rows;
        const int middle = size_.rows / 2;
        echo = echo * unit_phasor<float>((row - middle) * pulse / size_.rows) *
               static_cast<float>(std::sqrt(movers_[index].snr / gain));
        if (kind_ != InputKind::fmcw) {
            add_echo(line, static_cast<int>(column), echo);
            return;
        }
        const double beat = falls_ ? -column : column;
        for (int sample = 0; sample < size_.columns; ++sample) {
            line[sample].add_product(echo, unit_phasor<float>(beat * sample / size_.columns));
        }
    }

    /// What one range cell returns; the part past the end of the line is lost.
    void add_echo(std::span<Complex<float>> line, int cell, Complex<float> echo) const {
        if (pulse_.empty()) {
            line[cell] += echo;
        }
        for (int i = greater(-cell, 0); i < lesser(static_cast<int>(pulse_.size()), size_.columns - cell); ++i) {
            line[cell + i].add_product(echo, pulse_[i]);
        }
    }

    /// Ground is the same at every pulse. The other kinds fill all Doppler rows, as rain and sea nearly do.
    void add_clutter(std::span<Complex<float>> line, int pulse, int channel) const {
        const bool is_ground = clutter_ == Clutter::ground;
        if (clutter_ == Clutter::none || (is_ground && kind_ == InputKind::map && pulse != size_.rows / 2)) {
            return;
        }
        Random speckle =
            random(Purpose::clutter, (is_ground ? 0 : pulse) * static_cast<std::size_t>(channels_) + channel);
        Random texture = random(Purpose::texture, kind_ == InputKind::map ? pulse : 0);
        const double spread =
            kind_ == InputKind::fmcw ? size_.columns : greater(static_cast<double>(pulse_.size()), 1.0);
        std::vector<Complex<float>> returns(size_.columns);
        for (int cell = 1 - greater(static_cast<int>(pulse_.size()), 1); cell < size_.columns; ++cell) {
            // An exponential texture gives the K distribution of shape 1.
            const double share = clutter_ == Clutter::spiky        ? -std::log(texture.uniform())
                                 : is_ground || cell >= cells_ / 2 ? 1
                                                                   : 0;
            add_echo(returns, cell,
                     unit_noise(speckle) * static_cast<float>(std::sqrt(clutter_power_ * share / spread)));
        }
        if (kind_ == InputKind::fmcw) {
            Cpu::transform_rows(returns.data(), {1, size_.columns},
                                falls_ ? FftDirection::forward : FftDirection::inverse);
        }
        for (int sample = 0; sample < size_.columns; ++sample) {
            line[sample] += returns[sample];
        }
    }

    InputKind kind_;
    Clutter clutter_;
    std::size_t seed_;
    int channels_;
    bool fluctuates_;
    bool falls_;
    Shape size_;
    double clutter_power_;
    std::vector<Complex<float>> pulse_;
    int cells_ = 0; ///< of the map, in range
    std::vector<Mover> movers_;
};

} // namespace

Cube simulate(const Settings& settings, Progress& progress) {
    return Simulation(settings).run(progress);
}

} // namespace phasor::cfar
