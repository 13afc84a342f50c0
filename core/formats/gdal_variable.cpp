#include "core/formats/gdal_variable.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/gdal_frame.hpp"

#include <fmt/format.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cmath>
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

/// Two doubles, which GDAL fills from the members of those names.
auto record_of(const std::vector<std::string>& members) {
    const auto part = owned(CALL_GDAL(GDALExtendedDataTypeCreate, GDT_Float64));
    const std::array parts{CALL_GDAL(GDALEDTComponentCreate, members[0].c_str(), 0, part.get()),
                           CALL_GDAL(GDALEDTComponentCreate, members[1].c_str(), sizeof(double), part.get())};
    auto record = owned(CALL_GDAL(GDALExtendedDataTypeCreateCompound, "pair", 2 * sizeof(double), 2, parts.data()));
    for (GDALEDTComponentH component : parts) {
        CALL_GDAL(GDALEDTComponentRelease, component);
    }
    return record;
}

enum class Direction : std::uint8_t { none, east, north };

struct Axis {
    PlainAxis plain;
    Direction direction;
};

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
    coordinates->read(0, places.size(), places.data());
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
    return Axis{plain, direction_of(*coordinates)};
}

} // namespace

Variable::Variable(GDALMDArrayH array, std::string name)
    : array_(OWNED_BY_GDAL(array, GDALMDArrayRelease)), name_(std::move(name)) {
    require(array != nullptr);
    for_each_dimension(array, [&](std::size_t, GDALDimensionH dimension) {
        lengths_.push_back(static_cast<double>(CALL_GDAL(GDALDimensionGetSize, dimension)));
    });
    find_type();
}

void Variable::find_type() {
    const auto type = owned(CALL_GDAL(GDALMDArrayGetDataType, array_.get()));
    GDALDataType numeric = CALL_GDAL(GDALExtendedDataTypeGetNumericDataType, type.get());
    std::size_t count = 0;
    GDALEDTComponentH* components = CALL_GDAL(GDALExtendedDataTypeGetComponents, type.get(), &count);
    for (GDALEDTComponentH component : std::span(components, count == 2 ? count : 0)) {
        members_.emplace_back(CALL_GDAL(GDALEDTComponentGetName, component));
        numeric = CALL_GDAL(GDALExtendedDataTypeGetNumericDataType,
                            owned(CALL_GDAL(GDALEDTComponentGetType, component)).get());
    }
    CALL_GDAL(GDALExtendedDataTypeFreeComponents, components, count);
    // "r" comes before "i", as in re and im, but "i" before "q".
    std::string initials;
    for (const std::string& member : members_) {
        initials += lower_case(member.substr(0, 1));
    }
    if (initials == "ir" || initials == "qi") {
        std::ranges::reverse(members_);
    } else if (!members_.empty() && initials != "ri" && initials != "iq") {
        return;
    }
    is_complex_ = !members_.empty() || CALL_GDAL(GDALDataTypeIsComplex, numeric) != 0;
    part_type_ = CALL_GDAL(GDALGetNonComplexDataType, numeric);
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
    const double fill = members_.empty() ? CALL_GDAL(GDALMDArrayGetNoDataValueAsDouble, array_.get(), &has_fill) : 0;
    return has_fill != 0 ? fill : NAN;
}

Variable Variable::slice(std::size_t axis, int index) const {
    std::vector<std::string> ranges(lengths_.size(), ":");
    ranges[axis] = std::to_string(index);
    return {CALL_GDAL(GDALMDArrayGetView, array_.get(), fmt::format("[{}]", fmt::join(ranges, ",")).c_str()), name_};
}

std::size_t Variable::block() const {
    std::size_t count = 0;
    GUInt64* sizes = CALL_GDAL(GDALMDArrayGetBlockSize, array_.get(), &count);
    const auto owner = OWNED_BY_GDAL(sizes, VSIFree);
    return count > 0 ? sizes[0] : 1;
}

void Variable::read(std::size_t first, std::size_t count, double* numbers) const {
    std::vector<GUInt64> starts(lengths_.size());
    std::vector<std::size_t> counts(lengths_.begin(), lengths_.end());
    starts.front() = first;
    counts.front() = count;
    const auto type = members_.empty()
                          ? owned(CALL_GDAL(GDALExtendedDataTypeCreate, is_complex_ ? GDT_CFloat64 : GDT_Float64))
                          : record_of(members_);
    CALL_GDAL(CPLErrorReset);
    require(CALL_GDAL(GDALMDArrayRead, array_.get(), starts.data(), counts.data(), nullptr, nullptr, type.get(),
                      numbers, nullptr, 0) != 0);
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
        OGRSpatialReferenceH stated = CALL_GDAL(OSRNewSpatialReference, system_text.c_str());
        system = OWNED_BY_GDAL(stated, OSRRelease);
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
