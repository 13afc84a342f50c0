#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace phasor {

/// Up to `hann`, in the order of `window_names`.
enum class WindowKind : std::uint8_t { none, taylor, kaiser, hamming, hann, rectangle };

inline std::vector<std::string> window_names() {
    return {"none", "taylor", "kaiser", "hamming", "hann"};
}

/// A taper over a band, to lower side lobes.
class Window {
public:
    Window() = default;
    /// `side_lobe_db`, below zero, shapes Taylor and Kaiser windows.
    explicit Window(WindowKind kind, double side_lobe_db = -30);

    /// `x` runs from -1/2 to 1/2 over the band. Outside it all windows are zero, but for `none`, which is 1 everywhere.
    [[nodiscard]] double operator()(double x) const;
    [[nodiscard]] bool is_flat() const { return kind_ == WindowKind::none; }

private:
    WindowKind kind_ = WindowKind::none;
    std::vector<double> harmonics_; ///< of cos(2 pi m x), from m = 1
    double kaiser_beta_ = 0;
};

} // namespace phasor
