#include "core/radio/simulator/array_layout.hpp"

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/radio/data/earth.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

class LayoutBuilder {
public:
    LayoutBuilder(std::string name, double latitude, double diameter)
        : layout_{std::move(name), {}, latitude * degree}, diameter_(diameter) {}

    /// Refuses a station that would touch another.
    bool place(double east, double north) {
        const auto touches = [&](const auto& other) {
            return std::hypot(other[0] - east, other[1] - north) < 1.1 * diameter_;
        };
        if (std::ranges::any_of(layout_.stations, touches)) {
            return false;
        }
        // The ground rolls and the Earth curves, so that no plane fits the array exactly.
        constexpr double earth_radius = 6.371e6;
        const double up =
            2.5 * std::sin(east / 700 + 1) * std::cos(north / 900) - (east * east + north * north) / (2 * earth_radius);
        layout_.stations.push_back({east, north, up});
        return true;
    }

    /// Scatters stations over a ring. An `exponent` of 1/2 fills a disc evenly, and larger ones crowd the middle.
    void scatter(int count, double inner, double outer, double exponent, Complex<double> centre = {}) {
        while (count > 0) {
            const double radius = inner + (outer - inner) * std::pow(random_.uniform(), exponent);
            const Complex<double> offset = unit_phasor<double>(random_.uniform()) * radius;
            count -= place(centre.re + offset.re, centre.im + offset.im) ? 1 : 0;
        }
    }

    ArrayLayout finish() { return std::move(layout_); }

private:
    ArrayLayout layout_;
    double diameter_;
    Random random_{2013};
};

ArrayLayout like_mwa() {
    LayoutBuilder array("MWA-like", -26.70, 4.5);
    array.scatter(50, 0, 50, 0.5);
    array.scatter(62, 50, 750, 1.3);
    array.scatter(16, 750, 1450, 1);
    return array.finish();
}

ArrayLayout like_ska_low() {
    constexpr int clusters_per_arm = 16;
    LayoutBuilder array("SKA-Low-like", -26.82, 38);
    array.scatter(224, 0, 500, 0.5);
    for (int arm = 0; arm < 3; ++arm) {
        for (int cluster = 0; cluster < clusters_per_arm; ++cluster) {
            const double along = cluster / (clusters_per_arm - 1.0);
            array.scatter(6, 0, 90, 0.5, unit_phasor<double>(arm / 3.0 + 0.7 * along) * (650 * std::pow(60, along)));
        }
    }
    return array.finish();
}

ArrayLayout like_meerkat() {
    LayoutBuilder array("MeerKAT-like", -30.71, 13.5);
    array.scatter(48, 0, 500, 0.8);
    array.scatter(16, 600, 4000, 1.2);
    return array.finish();
}

ArrayLayout like_vla() {
    LayoutBuilder array("VLA-like", 34.08, 25);
    for (const double azimuth : {355.0, 115.0, 236.0}) {
        for (int dish = 1; dish <= 9; ++dish) {
            const double distance = 21000 * std::pow(dish / 9.0, 1.716);
            array.place(distance * std::sin(azimuth * degree), distance * std::cos(azimuth * degree));
        }
    }
    return array.finish();
}

struct Generator {
    std::string_view name;
    ArrayLayout (*generate)();
};

constexpr std::array generators{Generator{"mwa", like_mwa}, Generator{"ska-low", like_ska_low},
                                Generator{"meerkat", like_meerkat}, Generator{"vla", like_vla}};

} // namespace

std::vector<std::string> generated_layout_names() {
    std::vector<std::string> names;
    names.reserve(generators.size());
    for (const Generator& generator : generators) {
        names.emplace_back(generator.name);
    }
    return names;
}

ArrayLayout generate_layout(std::string_view name) {
    for (const Generator& generator : generators) {
        if (generator.name == name) {
            return generator.generate();
        }
    }
    throw UsageError("there is no layout called " + std::string(name));
}

ArrayLayout layout_from_geocentric(const std::vector<std::array<double, 3>>& positions) {
    const std::array centre = middle_of(positions);
    const double longitude = std::atan2(centre[1], centre[0]);
    const double latitude = std::atan2(centre[2], std::hypot(centre[0], centre[1]) * squared_axis_ratio);
    ArrayLayout layout{.latitude = latitude};
    for (const auto& position : positions) {
        const double x = position[0] - centre[0];
        const double y = position[1] - centre[1];
        const double z = position[2] - centre[2];
        const double outward = x * std::cos(longitude) + y * std::sin(longitude);
        layout.stations.push_back({y * std::cos(longitude) - x * std::sin(longitude),
                                   z * std::cos(latitude) - outward * std::sin(latitude),
                                   z * std::sin(latitude) + outward * std::cos(latitude)});
    }
    return layout;
}

ArrayLayout edited(ArrayLayout layout, std::string_view edits) {
    const std::vector<std::string_view> words = list_items(edits);
    auto& stations = layout.stations;
    std::size_t next = 0;
    const auto wrong = [&](const std::string& why) {
        return UsageError("array-edits: " + why +
                          R"(; write "move STATION EAST NORTH", "add EAST NORTH" or "remove STATION", in metres)");
    };
    const auto number = [&] {
        const auto value = next < words.size() ? parse_number(words[next++]) : std::nullopt;
        return value && std::abs(*value) < 1e8 ? *value : throw wrong("a number is missing or too large");
    };
    const auto station = [&] {
        const double place = number();
        if (place < 1 || place > static_cast<double>(stations.size()) || place != std::rint(place)) {
            throw wrong("the stations count from 1 to " + std::to_string(stations.size()));
        }
        return stations.begin() + std::lround(place) - 1;
    };
    while (next < words.size()) {
        const std::string verb = lower_case(words[next++]);
        if (verb == "move") {
            const auto moved = station();
            *moved = {number(), number(), moved->back()};
        } else if (verb == "add") {
            stations.push_back({number(), number(), stations.front().back()});
        } else if (verb == "remove") {
            stations.erase(stations.size() > 2 ? station()
                                               : throw UsageError("array-edits: an array needs at least two stations"));
        } else {
            throw wrong("'" + verb + "' is no edit");
        }
    }
    return layout;
}

} // namespace phasor::radio
