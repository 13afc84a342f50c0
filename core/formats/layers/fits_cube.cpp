#include "core/formats/layers/fits_cube.hpp"

#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"

#include <algorithm>
#include <numeric>

namespace phasor {
namespace {

/// Beyond this, blank planes would only waste the disk.
std::size_t most_planes_for(const std::vector<Layer>& planes) {
    constexpr std::size_t most_padding = 16;
    constexpr std::size_t few_pixels = 1 << 28;
    constexpr std::size_t most_of_all = 9999;
    const std::size_t affordable =
        greater(most_padding * planes.size(), few_pixels / planes.front().raster->shape().size());
    return lesser(affordable, most_of_all);
}

/// NaN if it has none.
double stated(const Layer& plane, std::string_view keyword) {
    const auto entry = std::ranges::find(plane.header, keyword, &HeaderEntry::keyword);
    return entry == plane.header.end() ? NAN : std::get<double>(entry->value);
}

void state(Layer& layer, const HeaderEntry& entry) {
    std::erase_if(layer.header, [&](const HeaderEntry& other) { return other.keyword == entry.keyword; });
    layer.header.push_back(entry);
}

bool has_beam(const Layer& plane) {
    return stated(plane, "BMAJ") > 0;
}

/// The mean step between neighbours that have no gap between them.
double own_step(const std::vector<double>& offsets) {
    std::vector<double> steps(offsets.size() - 1);
    std::transform(offsets.begin() + 1, offsets.end(), offsets.begin(), steps.begin(), std::minus());
    constexpr double nearly_twice = 1.9;
    std::erase_if(steps, [least = std::ranges::min(steps)](double step) { return step > nearly_twice * least; });
    return std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
}

/// The planes' places on the shortest even axis, no coarser than they are, that meets each within half its width. Empty
/// if there is none.
std::vector<std::size_t> places_on_even_axis(const std::vector<Layer>& planes) {
    std::vector<double> offsets;
    std::vector<double> widths;
    for (const Layer& plane : planes) {
        offsets.push_back(stated(plane, "CRVAL3") - stated(planes.front(), "CRVAL3"));
        widths.push_back(stated(plane, "CDELT3"));
    }
    constexpr double half_with_slack = 0.501;

    const auto shortest =
        greater(static_cast<std::size_t>(std::round(offsets.back() / own_step(offsets))) + 1, planes.size());
    for (std::size_t length = shortest; length <= most_planes_for(planes); ++length) {
        const double step = offsets.back() / static_cast<double>(length - 1);
        std::vector<std::size_t> places;
        for (const double offset : offsets) {
            const double leeway = half_with_slack * widths[places.size()];
            const double nearest = std::round(offset / step);
            const auto place = static_cast<std::size_t>(nearest);
            if (std::abs(offset - nearest * step) > leeway || (!places.empty() && place == places.back())) {
                break;
            }
            places.push_back(place);
        }
        if (places.size() == planes.size()) {
            return places;
        }
    }
    return {};
}

std::vector<Layer> with_blanks(const std::vector<Layer>& planes, const std::vector<std::size_t>& places) {
    Layer blank;
    if (places.back() >= planes.size()) {
        blank.raster =
            raster_of<float, Cpu>(planes.front().raster->shape(), Reading::largest, [](int, int) { return no_value; });
    }
    std::vector<Layer> all(places.back() + 1, blank);
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        all[places[plane]] = planes[plane];
    }
    return all;
}

} // namespace

Layer as_fits_cube(const Layer& cube) {
    const std::vector<Layer>& planes = *cube.planes;
    Layer whole = cube;
    // Readers that know of one beam only take the first.
    const auto first_with_beam = std::ranges::find_if(planes, has_beam);
    whole.header = (first_with_beam != planes.end() ? *first_with_beam : planes.front()).header;
    std::erase_if(whole.header,
                  [](const HeaderEntry& entry) { return entry.keyword == "NVIS" || entry.keyword == "SUMWT"; });

    if (const std::vector<std::size_t> places = places_on_even_axis(planes); !places.empty()) {
        const double first = stated(planes.front(), "CRVAL3");
        state(whole, {"CRVAL3", first});
        state(whole, {"CDELT3", (stated(planes.back(), "CRVAL3") - first) / static_cast<double>(places.back())});
        whole.planes = std::make_shared<const std::vector<Layer>>(with_blanks(planes, places));
    } else {
        for (const HeaderEntry& entry :
             {HeaderEntry{"CTYPE3", "PLANE"}, {"CRVAL3", 1.0}, {"CDELT3", 1.0}, {"CUNIT3", ""}}) {
            state(whole, entry);
        }
    }
    for (int number = 1; const Layer& plane : *whole.planes) {
        if (const double frequency = stated(plane, "CRVAL3"); frequency > 0) {
            whole.header.push_back({"FREQ" + std::to_string(number), frequency, "[Hz]"});
        }
        ++number;
    }
    return whole;
}

void write_beams(const FitsFile& file, const std::vector<Layer>& planes) {
    const auto first_with_beam = std::ranges::find_if(planes, has_beam);
    if (first_with_beam == planes.end()) {
        return;
    }
    if (file.text("CTYPE3") == "FREQ") { // or casacore could not match the table to an axis
        file.call(ffpkyl, "CASAMBM", 1, "a beam for each plane");
    }
    file.call(ffcrtb, BINARY_TBL, 0, 0, nullptr, nullptr, nullptr, "BEAMS");
    struct Heading {
        std::string name;
        std::string form;
        std::string unit;
    };
    int column = 0;
    for (Heading heading : {Heading{"BMAJ", "1E", "arcsec"},
                            {"BMIN", "1E", "arcsec"},
                            {"BPA", "1E", "deg"},
                            {"CHAN", "1J"},
                            {"POL", "1J"}}) {
        file.call(fficol, ++column, heading.name.data(), heading.form.data());
        file.write({{"TUNIT" + std::to_string(column), heading.unit}});
    }
    file.call(ffpkyj, "NCHAN", std::ssize(planes), "");
    file.call(ffpkyj, "NPOL", 1, "");
    // casacore refuses a table with a hole, so a blank plane borrows its neighbour's beam.
    const Layer* lender = &*first_with_beam;
    for (int row = 1; const Layer& plane : planes) {
        lender = has_beam(plane) ? &plane : lender;
        column = 0;
        for (double value :
             {3600 * stated(*lender, "BMAJ"), 3600 * stated(*lender, "BMIN"), stated(*lender, "BPA"), row - 1.0, 0.0}) {
            file.call(ffpcld, ++column, row, 1, 1, &value);
        }
        ++row;
    }
}

} // namespace phasor
