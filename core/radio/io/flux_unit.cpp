#include "core/radio/io/flux_unit.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <map>

namespace phasor::radio {

std::optional<double> janskys_in(std::string_view unit) {
    if (unit == "MJY") {
        throw Error("the unit MJY may be mJy or MJy; write one of those");
    }
    if (unit == "MJy") {
        return 1e6;
    }
    const std::map<std::string, double> sizes{{"jy", 1},     {"jansky", 1}, {"janskys", 1}, {"kjy", 1e3}, {"mjy", 1e-3},
                                              {"ujy", 1e-6}, {"µjy", 1e-6}, {"μjy", 1e-6},  {"njy", 1e-9}};
    const auto size = sizes.find(lower_case(unit));
    return size == sizes.end() ? std::nullopt : std::optional(size->second);
}

} // namespace phasor::radio
