// Files of bands, such as GeoTIFF, ENVI and VRT.

#include "core/base/text.hpp"
#include "core/formats/arrays/array_readers.hpp"
#include "core/formats/arrays/input_files.hpp"
#include "core/formats/arrays/iq_pairs.hpp"
#include "core/formats/arrays/stored_values.hpp"
#include "core/formats/files.hpp"
#include "core/formats/gdal/gdal_frame.hpp"
#include "core/formats/gdal/gdal_sources.hpp"
#include "core/formats/gdal/tiff_orientation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

namespace fs = std::filesystem;
using gdal::Dataset;
using gdal::metadata;
using gdal::require;
using Band = GDALRasterBandH;
using Notes = std::vector<std::string>;

Dataset open_raster(const fs::path& path, std::string_view advice, Notes& notes) {
    std::ranges::move(gdal::check_files(path), std::back_inserter(notes));
    Dataset dataset = gdal::open(fs::absolute(path));
    if (!dataset) {
        require(CALL_GDAL(CPLGetLastErrorType) < CE_Failure); // it knows the format, but finds a fault
        throw UnknownFormat(fmt::format("its format is not NPY, MAT or one that GDAL knows{}", advice));
    }
    return dataset;
}

/// Some files hold several images, such as the pages of a TIFF. They are chosen by number.
Dataset chosen_image(Dataset file, const ArraySelection& selection, Notes& notes) {
    const auto entry = [&](std::size_t number, const char* field) {
        return metadata(file.get(), fmt::format("SUBDATASET_{}_{}", number, field).c_str(), "SUBDATASETS");
    };
    std::vector<std::string> images;
    while (!entry(images.size() + 1, "NAME").empty()) {
        images.push_back(fmt::format("{} for {}", images.size() + 1, entry(images.size() + 1, "DESC")));
    }
    const double number = parse_number(selection.variable.value_or("")).value_or(0);
    if (number >= 1 && number <= static_cast<double>(images.size())) {
        Dataset image = gdal::open(entry(static_cast<std::size_t>(number), "NAME"));
        require(image != nullptr);
        return image;
    }
    if (!images.empty() && (selection.variable || CALL_GDAL(GDALGetRasterCount, file.get()) == 0)) {
        throw Error(
            fmt::format("it holds several images; set {}variable to {}", selection.prefix, fmt::join(images, ", or ")));
    }
    if (images.size() > 1) {
        notes.push_back(fmt::format("the first of the file's {} images was read; {}variable chooses by number",
                                    images.size(), selection.prefix));
    }
    return file;
}

GDALDataType type_of(Band band) {
    return CALL_GDAL(GDALGetRasterDataType, band);
}

bool is_complex(Band band) {
    return CALL_GDAL(GDALDataTypeIsComplex, type_of(band)) != 0;
}

Shape shape_of(Band band) {
    return {CALL_GDAL(GDALGetRasterBandYSize, band), CALL_GDAL(GDALGetRasterBandXSize, band)};
}

/// Those of data, or else those of opacity.
std::vector<Band> bands_of(GDALDatasetH dataset, bool alpha = false) {
    std::vector<Band> bands;
    for (int number = 1; number <= CALL_GDAL(GDALGetRasterCount, dataset); ++number) {
        Band band = CALL_GDAL(GDALGetRasterBand, dataset, number);
        if ((number > 1 && CALL_GDAL(GDALGetRasterColorInterpretation, band) == GCI_AlphaBand) == alpha) {
            bands.push_back(band);
        }
    }
    return bands;
}

Encoding encoding_of(Band band) {
    Encoding encoding{.is_single = type_of(band) == GDT_Float32 || type_of(band) == GDT_CFloat32,
                      .is_short =
                          CALL_GDAL(GDALGetDataTypeSizeBits, CALL_GDAL(GDALGetNonComplexDataType, type_of(band))) <= 16,
                      .scale = CALL_GDAL(GDALGetRasterScale, band, nullptr),
                      .offset = CALL_GDAL(GDALGetRasterOffset, band, nullptr)};
    int has_blank = 0;
    if (const double blank = CALL_GDAL(GDALGetRasterNoDataValue, band, &has_blank); has_blank != 0) {
        encoding.blanks.push_back(blank);
    }
    if (gdal::holds_signed_bytes(band)) {
        encoding.whole_numbers = Range{-128, 127};
    }
    return encoding;
}

void read_region(Band band, const Region& region, GDALDataType type, void* numbers) {
    const auto [rows, columns] = region.shape;
    CALL_GDAL(CPLErrorReset); // a VRT goes on past a source that fails
    require(CALL_GDAL(GDALRasterIO, band, GF_Read, region.first.column, region.first.row, columns, rows, numbers,
                      columns, rows, type, 0, 0) == CE_None &&
            CALL_GDAL(CPLGetLastErrorType) < CE_Failure);
}

HostArray room_for(Band band, bool complex) {
    const Shape shape = shape_of(band);
    float last = 0; // a file that is cut short fails here, before any room is made for it
    read_region(band, {{shape.rows - 1, shape.columns - 1}, {1, 1}}, GDT_Float32, &last);
    return {shape, complex};
}

void read_values(Band band, const Encoding& encoding, HostArray& array, Destination destination, Progress& progress) {
    Shape block;
    CALL_GDAL(GDALGetBlockSize, band, &block.columns, &block.rows);
    const bool complex = is_complex(band);
    const auto read = [&](std::size_t first, std::size_t count, bool as_floats, void* numbers) {
        read_region(band, {{static_cast<int>(first), 0}, {static_cast<int>(count), array.shape.columns}},
                    gdal::floating_type(as_floats, complex), numbers);
    };
    decode({encoding, static_cast<std::size_t>(array.shape.rows), static_cast<std::size_t>(block.rows), complex, read},
           array, destination, progress);
}

/// GDAL counts opacity as a mask only beside bytes and short numbers.
void apply_masks(GDALDatasetH dataset, Band band, HostArray& array) {
    std::vector<Band> masks = bands_of(dataset, true);
    const int flags = CALL_GDAL(GDALGetMaskFlags, band);
    if ((flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && flags != GMF_NODATA) {
        masks.push_back(CALL_GDAL(GDALGetMaskBand, band));
    }
    const int columns = array.shape.columns;
    std::vector<float> kept(columns);
    for (Band mask : masks) {
        for (int row = 0; row < array.shape.rows; ++row) {
            read_region(mask, {{row, 0}, {1, columns}}, GDT_Float32, kept.data());
            for (int column = 0; column < columns; ++column) {
                if (kept[column] == 0) {
                    std::fill_n(array.numbers.data() + array.shape.index(row, column) * array.parts(), array.parts(),
                                no_value);
                }
            }
        }
    }
}

std::string unit_of(GDALDatasetH dataset, Band band) {
    for (const std::string& unit : {gdal::text_of(CALL_GDAL(GDALGetRasterUnitType, band)), metadata(band, "units"),
                                    metadata(dataset, "units"), metadata(dataset, "DATA_UNITS")}) {
        if (!unit.empty()) {
            return unit;
        }
    }
    return "";
}

HostArray read_band(GDALDatasetH dataset, Band band, Progress& progress) {
    HostArray array = room_for(band, is_complex(band));
    const Encoding encoding = encoding_of(band);
    read_values(band, encoding, array, Destination::whole, progress);
    apply_masks(dataset, band, array);
    array.unit = unit_of(dataset, band);
    array.is_from_bytes = CALL_GDAL(GDALGetDataTypeSizeBytes, type_of(band)) == 1 && !encoding.is_scaled();
    return array;
}

struct Part {
    GDALDatasetH dataset;
    Band band;
};

HostArray read_parts(Part real, Part imaginary, PairEvidence evidence, std::string_view refusal, Progress& progress) {
    if (shape_of(real.band) != shape_of(imaginary.band) || is_complex(real.band) || is_complex(imaginary.band)) {
        throw Error("its I and Q are not two real arrays of one size");
    }
    HostArray array = room_for(real.band, true);
    bool is_unsigned = true;
    bool zero_is_blank = false;
    for (const auto& [part, destination] :
         {std::pair{real, Destination::real_part}, {imaginary, Destination::imaginary_part}}) {
        Encoding encoding = encoding_of(part.band);
        is_unsigned = is_unsigned && CALL_GDAL(GDALDataTypeIsSigned, type_of(part.band)) == 0 &&
                      !encoding.whole_numbers && !encoding.is_scaled();
        // One part alone may well be zero.
        zero_is_blank = encoding.offset == 0 && std::erase(encoding.blanks, 0) > 0;
        read_values(part.band, encoding, array, destination, progress);
    }
    for (Complex<float>& value : std::span(array.pairs(), array.shape.size())) {
        if (std::isnan(value.re) || std::isnan(value.im) || (zero_is_blank && value.is_zero())) {
            value = {no_value, no_value};
        }
    }
    apply_masks(real.dataset, real.band, array);
    apply_masks(imaginary.dataset, imaginary.band, array);
    settle_pairs(array, is_unsigned, evidence, refusal);
    return array;
}

std::string name_of(Band band) {
    return gdal::text_of(CALL_GDAL(GDALGetDescription, band));
}

/// The bands that are named as I and Q of one image: all such pairs, or that of the band `wanted`.
std::vector<std::array<Band, 2>> named_pairs(const std::vector<Band>& bands, Band wanted) {
    std::vector<std::array<Band, 2>> pairs;
    for (Band band : bands) {
        if (const auto name = part_name(name_of(band)); name && name->is_real_part) {
            const auto other = std::ranges::find(bands, name->other, name_of);
            if (other != bands.end() && (wanted == nullptr || wanted == band || wanted == *other)) {
                pairs.push_back({band, *other});
            }
        }
    }
    return pairs;
}

HostArray read_chosen_bands(GDALDatasetH dataset, const ArraySelection& selection, ArrayNeeds needs,
                            Progress& progress) {
    const std::vector<Band> bands = bands_of(dataset);
    if (const int count = CALL_GDAL(GDALGetRasterCount, dataset); selection.band.value_or(1) > count) {
        throw Error(count == 0 ? "it holds no image" : fmt::format("its last band is {}", count));
    }
    Band wanted = selection.band ? CALL_GDAL(GDALGetRasterBand, dataset, *selection.band) : nullptr;
    const bool wants_complex = needs.complex || needs.prefers_complex;
    if (const auto pairs = named_pairs(bands, wanted);
        pairs.size() == 1 && !needs.keeps_real && (wanted == nullptr || wants_complex)) {
        return read_parts({dataset, pairs[0][0]}, {dataset, pairs[0][1]}, PairEvidence::stated, "", progress);
    }
    if (wanted != nullptr) {
        return read_band(dataset, wanted, progress);
    }
    // These formats put an amplitude before a phase or a coherence.
    const std::string_view driver = gdal::driver_of(dataset);
    if (bands.size() == 1 || (bands.size() == 2 && (driver == "ISCE" || driver == "ROI_PAC"))) {
        return read_band(dataset, bands.back(), progress);
    }
    const std::string refusal = fmt::format("it has {} bands; choose one with {}band", bands.size(), selection.prefix);
    if (bands.size() != 2 || !wants_complex || is_complex(bands.front())) {
        throw Error(refusal);
    }
    HostArray array = read_parts({dataset, bands[0]}, {dataset, bands[1]}, PairEvidence::none, refusal, progress);
    array.notes.emplace_back("the file's two bands were read as I and Q");
    return array;
}

/// Empty unless this is one of two files, as SNAP writes them.
std::optional<HostArray> read_halves(const fs::path& path, GDALDatasetH dataset, ArrayNeeds needs, Notes& notes,
                                     Progress& progress) {
    const auto name = part_name(path.filename().string());
    const std::vector<Band> bands = bands_of(dataset);
    const bool is_wanted = needs.complex || needs.prefers_complex || extension_of(path) == ".img";
    if (!name || !is_wanted || needs.keeps_real || bands.size() != 1 || is_complex(bands.front())) {
        return std::nullopt;
    }
    const fs::path other_path = path.parent_path() / name->other;
    if (!fs::exists(other_path)) {
        if (needs.complex) {
            throw Error(fmt::format("the array is real-valued, and its other half {} is not beside it", name->other));
        }
        return std::nullopt;
    }
    const Dataset other = naming_the_file(other_path, [&] { return open_raster(other_path, "", notes); });
    std::array parts{Part{dataset, bands.front()}, Part{other.get(), CALL_GDAL(GDALGetRasterBand, other.get(), 1)}};
    require(parts[1].band != nullptr);
    if (!name->is_real_part) {
        std::swap(parts[0], parts[1]);
    }
    notes.push_back(fmt::format("{} was read as its {} part", name->other, name->is_real_part ? "imaginary" : "real"));
    return read_parts(parts[0], parts[1], PairEvidence::stated, "", progress);
}

/// Names what turns the image, or changes its values, and is not applied.
void note_what_is_left(GDALDatasetH dataset, const fs::path& path, Notes& notes) {
    const double stated = parse_number(metadata(dataset, "EXIF_Orientation")).value_or(tiff_orientation(path));
    if (stated != 1) {
        notes.push_back(
            fmt::format("the file's orientation tag, {}, is not applied: row 0 is the first stored", stated));
    }
    if (const std::string factor = metadata(dataset, "reflectance_scale_factor", "ENVI");
        parse_number(factor).value_or(1) != 1) {
        notes.push_back(fmt::format("the header's reflectance scale factor, {}, is not applied", factor));
    }
}

void note_what_is_not_carried(GDALDatasetH dataset, Notes& notes) {
    if (CALL_GDAL(GDALGetRasterColorTable, CALL_GDAL(GDALGetRasterBand, dataset, 1)) != nullptr) {
        notes.emplace_back("the file's colour table is not applied: the values are its indices");
    }
    for (const auto& [domain, what] :
         {std::pair{"RPC", "rational polynomial coefficients"}, {"GEOLOCATION", "arrays of longitude and latitude"}}) {
        if (CALL_GDAL(GDALGetMetadata, dataset, domain) != nullptr) {
            notes.push_back(fmt::format("the file's {} are not carried to outputs", what));
        }
    }
}

/// Replaces a palette's indices with their colours' brightness.
void apply_palette(GDALColorTableH palette, HostArray& picture) {
    std::vector<float> brightness(CALL_GDAL(GDALGetColorEntryCount, palette));
    for (int index = 0; index < std::ssize(brightness); ++index) {
        const GDALColorEntry& colour = *CALL_GDAL(GDALGetColorEntry, palette, index);
        brightness[index] = static_cast<float>(colour.c1 + colour.c2 + colour.c3);
    }
    for (float& value : std::span(picture.numbers.data(), picture.numbers.size())) {
        value = value >= 0 && value < static_cast<float>(brightness.size()) ? brightness[static_cast<int>(value)] : 0;
    }
}

} // namespace

HostArray read_raster(const fs::path& path, const ArraySelection& selection, ArrayNeeds needs, Progress& progress) {
    Notes notes;
    const Dataset file = open_raster(path, ". For headerless data, give raw-type and width", notes);
    const Dataset dataset = chosen_image(file, selection, notes);
    std::optional<HostArray> joined =
        selection.band && !needs.complex ? std::nullopt : read_halves(path, dataset.get(), needs, notes, progress);
    HostArray array = joined ? std::move(*joined) : read_chosen_bands(dataset.get(), selection, needs, progress);
    array.frame = gdal::frame_of(dataset.get());
    note_what_is_left(dataset.get(), path, notes);
    note_what_is_not_carried(dataset.get(), notes);
    array.notes.insert(array.notes.end(), notes.begin(), notes.end());
    return array;
}

HostArray read_raster_picture(const fs::path& path, Progress& progress) {
    Notes notes;
    const Dataset dataset = open_raster(path, "", notes);
    const std::vector<Band> bands = bands_of(dataset.get());
    if (bands.empty()) {
        throw Error("it holds no single picture");
    }
    HostArray picture = read_band(dataset.get(), bands.front(), progress);
    if (GDALColorTableH palette = CALL_GDAL(GDALGetRasterColorTable, bands.front())) {
        apply_palette(palette, picture);
    }
    float* numbers = picture.numbers.data();
    for (std::size_t band = 1; band < 3 && bands.size() >= 3; ++band) {
        const HostArray colour = read_band(dataset.get(), bands[band], progress);
        for (std::size_t i = 0; i < lesser(picture.numbers.size(), colour.numbers.size()); ++i) {
            numbers[i] += colour.numbers.data()[i];
        }
    }
    std::replace_if(numbers, numbers + picture.numbers.size(), [](float value) { return std::isnan(value); }, 0.0F);
    reverse_rows(picture);
    note_what_is_left(dataset.get(), path, notes);
    picture.notes = std::move(notes);
    return picture;
}

} // namespace phasor
