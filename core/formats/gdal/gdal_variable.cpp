#include "core/formats/gdal/gdal_variable.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/gdal/gdal_frame.hpp"

#include <fmt/format.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <span>

namespace phasor::gdal {
namespace {

auto owned(GDALExtendedDataTypeH type) {
    return OWNED_BY_GDAL(type, GDALExtendedDataTypeRelease);
}

auto attribute_of(GDALMDArrayH array, const char* name) {
    GDALAttributeH attribute = CALL_GDAL(GDALMDArrayGetAttribute, array, name);
    return OWNED_BY_GDAL(attribute, GDALAttributeRelease);
}

template <class Use>
void for_each_dimension(GDALMDArrayH array, Use use) {
    std::size_t count = 0;
    GDALDimensionH* dimensions = CALL_GDAL(GDALMDArrayGetDimensions, array, &count);
    for (std::size_t axis = 0; axis < count; ++axis) {
        use(axis, dimensions[axis]);
    }
    CALL_GDAL(GDALReleaseDimensions, dimensions, count);
}

enum class Direction : std::uint8_t { none, east, north };

struct Axis {
    PlainAxis plain;
    Direction direction;
    bool is_geographic;
};

/// The axes around a rotated pole are in plain degrees too, but have other names.
bool is_geographic(const PlainAxis& axis) {
    const std::string name = lower_case(axis.name);
    const std::string unit = lower_case(axis.unit);
    const bool is_named = name == "lon" || name == "longitude" || name == "lat" || name == "latitude";
    return unit.ends_with("_east") || unit.ends_with("_north") ||
           (is_named && (unit.empty() || unit.starts_with("deg")));
}

Direction direction_of(const Variable& coordinates) {
    const std::string name = lower_case(coordinates.name());
    const std::string unit = lower_case(coordinates.text("units"));
    const auto is = [&](const char* letter, const char* angle, const char* towards) {
        return name == letter || name.starts_with(angle) || unit.ends_with(towards) ||
               lower_case(coordinates.text("axis")) == letter ||
               coordinates.text("standard_name") == fmt::format("projection_{}_coordinate", letter);
    };
    return is("x", "lon", "_east") ? Direction::east : is("y", "lat", "_north") ? Direction::north : Direction::none;
}

std::optional<Axis> even_axis(const Variable& variable, std::size_t axis, std::vector<std::string>& notes) {
    const auto coordinates = variable.coordinates(axis);
    if (!coordinates || coordinates->lengths() != std::vector{variable.lengths()[axis]}) {
        return std::nullopt;
    }
    std::vector<double> places(static_cast<std::size_t>(coordinates->lengths().front()));
    coordinates->read(0, places.size(), false, places.data());
    PlainAxis plain{coordinates->name(), coordinates->text("units"), places.front(),
                    (places.back() - places.front()) / static_cast<double>(places.size() - 1)};
    constexpr double tolerance = 0.25; // pixels; longitudes in single precision are that coarse
    bool is_even = std::isnormal(plain.step);
    for (std::size_t index = 0; is_even && index < places.size(); ++index) {
        is_even = std::abs(plain.pixel(places[index]) - static_cast<double>(index)) < tolerance;
    }
    if (!is_even) {
        notes.push_back(fmt::format("{} is not evenly spaced, so positions are given in pixels", plain.name));
        return std::nullopt;
    }
    for (const double scale : coordinates->numbers("scale_factor")) {
        plain.first *= scale;
        plain.step *= scale;
    }
    for (const double offset : coordinates->numbers("add_offset")) {
        plain.first += offset;
    }
    if (plain.unit == "km") {
        plain = {plain.name, "m", 1000 * plain.first, 1000 * plain.step};
    }
    return Axis{plain, direction_of(*coordinates), is_geographic(plain)};
}

} // namespace

Variable::Variable(GDALMDArrayH array, std::string name)
    : array_(OWNED_BY_GDAL(array, GDALMDArrayRelease)), name_(std::move(name)) {
    require(array != nullptr);
    for_each_dimension(array, [&](std::size_t, GDALDimensionH dimension) {
        lengths_.push_back(static_cast<double>(CALL_GDAL(GDALDimensionGetSize, dimension)));
    });
    std::size_t count = 0;
    GUInt64* sizes = CALL_GDAL(GDALMDArrayGetBlockSize, array, &count);
    const auto owner = OWNED_BY_GDAL(sizes, VSIFree);
    blocks_.assign(sizes, sizes + count);
    find_type();
}

void Variable::find_type() {
    const auto type = owned(CALL_GDAL(GDALMDArrayGetDataType, array_.get()));
    GDALDataType numeric = CALL_GDAL(GDALExtendedDataTypeGetNumericDataType, type.get());
    std::size_t count = 0;
    GDALEDTComponentH* components = CALL_GDAL(GDALExtendedDataTypeGetComponents, type.get(), &count);
    std::string initials;
    for (GDALEDTComponentH component : std::span(components, count == 2 ? count : 0)) {
        initials += lower_case(text_of(CALL_GDAL(GDALEDTComponentGetName, component)).substr(0, 1));
        numeric = CALL_GDAL(GDALExtendedDataTypeGetNumericDataType,
                            owned(CALL_GDAL(GDALEDTComponentGetType, component)).get());
        parts_.push_back({CALL_GDAL(GDALEDTComponentGetOffset, component), numeric});
    }
    CALL_GDAL(GDALExtendedDataTypeFreeComponents, components, count);
    is_record_ = !parts_.empty();
    // "r" comes before "i", as in re and im, but "i" before "q".
    if (initials == "ir" || initials == "qi") {
        std::ranges::reverse(parts_);
    } else if (is_record_ && initials != "ri" && initials != "iq") {
        return;
    }
    if (std::ranges::count(parts_, GDT_Unknown, &Part::type) > 0) {
        return;
    }
    part_type_ = CALL_GDAL(GDALGetNonComplexDataType, numeric);
    if (!is_record_ && part_type_ != numeric) {
        parts_ = {{0, part_type_}, {static_cast<std::size_t>(bits() / CHAR_BIT), part_type_}};
    }
}

int Variable::bits() const {
    return CALL_GDAL(GDALGetDataTypeSizeBits, part_type_);
}

std::string Variable::text(const char* attribute) const {
    const auto found = attribute_of(array_.get(), attribute);
    return found ? text_of(CALL_GDAL(GDALAttributeReadAsString, found.get())) : "";
}

std::vector<double> Variable::numbers(const char* attribute) const {
    const auto found = attribute_of(array_.get(), attribute);
    std::size_t count = 0;
    double* values = found ? CALL_GDAL(GDALAttributeReadAsDoubleArray, found.get(), &count) : nullptr;
    const auto owner = OWNED_BY_GDAL(values, VSIFree);
    return {values, values + count};
}

double Variable::default_fill() const {
    int has_fill = 0;
    const double fill = is_record_ ? 0 : CALL_GDAL(GDALMDArrayGetNoDataValueAsDouble, array_.get(), &has_fill);
    return has_fill != 0 ? fill : NAN;
}

Variable Variable::slice(std::size_t axis, int index) const {
    std::vector<std::string> ranges(lengths_.size(), ":");
    ranges[axis] = std::to_string(index);
    Variable view(CALL_GDAL(GDALMDArrayGetView, array_.get(), fmt::format("[{}]", fmt::join(ranges, ",")).c_str()),
                  name_);
    if (axis < blocks_.size()) {
        view.blocks_ = blocks_;
        view.blocks_.erase(view.blocks_.begin() + static_cast<std::ptrdiff_t>(axis));
    }
    return view;
}

void Variable::set_blocks(const std::vector<std::size_t>& blocks) {
    if (blocks.size() == lengths_.size()) {
        blocks_ = blocks;
    }
}

void Variable::read(std::size_t first, std::size_t count, bool as_floats, void* numbers) const {
    std::vector<GUInt64> starts(lengths_.size());
    std::vector<std::size_t> counts(lengths_.begin(), lengths_.end());
    starts.front() = first;
    counts.front() = count;
    const auto read_as = [&](GDALExtendedDataTypeH type, void* values) {
        CALL_GDAL(CPLErrorReset);
        require(CALL_GDAL(GDALMDArrayRead, array_.get(), starts.data(), counts.data(), nullptr, nullptr, type, values,
                          nullptr, 0) != 0);
    };
    const GDALDataType wanted = floating_type(as_floats, false);
    if (!is_complex() && bits() == CHAR_BIT) { // its own type may have the wrong sign
        read_as(owned(CALL_GDAL(GDALExtendedDataTypeCreate, wanted)).get(), numbers);
        return;
    }
    // GDAL would convert the values one at a time, which takes up to forty times as long.
    const auto stored_type = owned(CALL_GDAL(GDALMDArrayGetDataType, array_.get()));
    if (!is_record_ && part_type_ == wanted) {
        read_as(stored_type.get(), numbers);
        return;
    }
    const std::size_t values = std::accumulate(counts.begin(), counts.end(), std::size_t{1}, std::multiplies());
    const std::size_t stored_size = CALL_GDAL(GDALExtendedDataTypeGetSize, stored_type.get());
    std::vector<std::byte> stored(values * stored_size);
    read_as(stored_type.get(), stored.data());
    const int size = CALL_GDAL(GDALGetDataTypeSizeBytes, wanted);
    auto* out = static_cast<std::byte*>(numbers);
    const std::vector<Part> parts = is_complex() ? parts_ : std::vector<Part>{{0, part_type_}};
    for (const Part& part : parts) {
        CALL_GDAL(GDALCopyWords64, &stored[part.offset], part.type, static_cast<int>(stored_size), out, wanted,
                  static_cast<int>(parts.size()) * size, static_cast<GPtrDiff_t>(values));
        out += size;
    }
}

std::optional<Variable> Variable::coordinates(std::size_t axis) const {
    GDALMDArrayH found = nullptr;
    std::string axis_name;
    for_each_dimension(array_.get(), [&](std::size_t index, GDALDimensionH dimension) {
        if (index == axis) {
            found = CALL_GDAL(GDALDimensionGetIndexingVariable, dimension);
            axis_name = CALL_GDAL(GDALDimensionGetName, dimension);
        }
    });
    if (found == nullptr) {
        return std::nullopt;
    }
    Variable variable(found, CALL_GDAL(GDALMDArrayGetName, found));
    // GDAL offers any variable along the axis, if there is only one.
    const bool is_meant = variable.name() == axis_name || direction_of(variable) != Direction::none;
    return is_meant && variable.is_numeric() && !variable.is_complex() ? std::optional(variable) : std::nullopt;
}

std::shared_ptr<void> Variable::reference_system() const {
    OGRSpatialReferenceH system = CALL_GDAL(GDALMDArrayGetSpatialRef, array_.get());
    return OWNED_BY_GDAL(system, OSRRelease);
}

PlainFrame frame_of(const Variable& variable, const std::string& system_text, std::vector<std::string>& notes) {
    const auto rows = even_axis(variable, 0, notes);
    const auto columns = even_axis(variable, 1, notes);
    if (!rows || !columns) {
        return {};
    }
    const PlainAxis& x = columns->plain;
    const PlainAxis& y = rows->plain;
    auto system = variable.reference_system();
    if (!system && !system_text.empty()) {
        system = system_from_text(system_text);
    }
    if (!system && rows->is_geographic && columns->is_geographic) {
        system = system_from_text(SRS_WKT_WGS84_LAT_LONG);
        notes.emplace_back("no datum was found for its latitude and longitude, so WGS 84 was taken");
    }
    if (rows->direction == Direction::east && columns->direction == Direction::north) {
        return map_frame({y.at(-0.5), 0, y.step, x.at(-0.5), x.step, 0}, system.get());
    }
    PlainFrame frame = map_frame({x.at(-0.5), x.step, 0, y.at(-0.5), 0, y.step}, system.get());
    if (!system) {
        for (const auto& [axis, stated] : {std::pair{&frame.x, &x}, {&frame.y, &y}}) {
            axis->name = stated->name;
            axis->unit = stated->unit.starts_with("degree") ? "deg" : stated->unit.empty() ? axis->unit : stated->unit;
        }
    }
    return frame;
}

} // namespace phasor::gdal
