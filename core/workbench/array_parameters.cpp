#include "core/workbench/array_parameters.hpp"

#include "core/formats/arrays/array_readers.hpp"
#include "core/formats/arrays/array_repairs.hpp"

namespace phasor {

ParameterGroup array_parameters() {
    using enum Parameter::Kind;
    const std::vector<std::string> types = raw_type_names();
    std::vector<std::string> choices = types;
    choices.insert(choices.begin(), std::string(automatic));
    const std::vector<Condition> headerless{{"raw-type", types}};
    std::vector<Parameter> parameters{
        {.name = "variable",
         .label = "Variable",
         .kind = text,
         .initial = "auto",
         .help = "Of a MAT, netCDF or HDF5 file, such as s.phase or group/phase. auto takes its only complex array, or "
                 "else its only array."},
        {.name = "band",
         .label = "Band",
         .kind = integer,
         .initial = "auto",
         .allowed = {1, 65535},
         .slider = {1, 8},
         .help = "Of a file that GDAL reads. auto takes the only one, a pair of I and Q, or the second of an ISCE or "
                 "ROI_PAC pair."},
        {.name = "raw-type",
         .label = "Raw type",
         .kind = choice,
         .initial = "auto",
         .choices = choices,
         .help = "Reads the file as headerless rows of this type. auto expects a known format. alt-line and alt-sample "
                 "are SNAPHU's pairs of floats, of which the second is read."},
        {.name = "width",
         .label = "Width",
         .kind = integer,
         .initial = std::string(unset),
         .allowed = {2, 1 << 22},
         .slider = {16, 32768},
         .applies_when = headerless,
         .help = "Values in a row; a complex one counts once."},
        {.name = "byte-order",
         .label = "Byte order",
         .kind = choice,
         .initial = "little",
         .choices = {"little", "big"},
         .applies_when = headerless,
         .help = "GAMMA's files are big-endian."},
        {.name = "header-bytes",
         .label = "Header",
         .kind = integer,
         .initial = "0",
         .allowed = {0, 1e9},
         .slider = {0, 4096},
         .applies_when = headerless,
         .help = "Bytes to skip at the start."},
    };
    return {array_group, std::move(parameters), when_read_from_file()};
}

ArraySelection array_selection(const Settings& settings) {
    return {settings.optional_text("variable"),   settings.optional_integer("band"),
            settings.optional_text("raw-type"),   settings.optional_integer("width"),
            settings.text("byte-order") == "big", static_cast<std::size_t>(settings.integer("header-bytes"))};
}

Parameter swap_iq_parameter() {
    return choice_parameter("swap-iq", "Swap I and Q", {"no", "yes"},
                            "yes is for a file that has Q first, or the conjugate of the signal.",
                            {when_read_from_file()});
}

void swap_iq_if_asked(HostArray& array, const Settings& settings) {
    if (settings.text("swap-iq") == "yes") {
        swap_iq(array);
    }
}

Remedy swap_iq_remedy(const Settings& settings) {
    return {{"swap-iq", settings.text("swap-iq") == "yes" ? "no" : "yes"}};
}

} // namespace phasor
