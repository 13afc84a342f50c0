#include "core/formats/report_file.hpp"

#include "core/formats/files.hpp"

#include <nlohmann/json.hpp>

namespace phasor {
namespace {

using Json = nlohmann::ordered_json;

/// Counts are written without a decimal point.
Json number(double value) {
    return value == std::rint(value) && std::abs(value) < 0x1p53 ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

} // namespace

void write_report(const std::filesystem::path& path, const Recipe& recipe, const Result& result) {
    const Timings& times = result.milliseconds;
    Json report{{"phasor", PHASOR_VERSION},
                {"engine", recipe.engine},
                {"input", recipe.input},
                {"backend", result.backend},
                {"device", result.device},
                {"plan", result.plan_summary},
                {"parameters", Json::object()},
                {"milliseconds",
                 {{"load", times.load},
                  {"upload", times.upload},
                  {"compute", times.compute},
                  {"first_compute", times.first_compute.value_or(times.compute)},
                  {"check", times.check},
                  {"stages", Json::object()}}},
                {"metrics", Json::object()},
                {"notes", result.notes}};
    for (const auto& [name, value] : result.parameters) {
        const auto* text = std::get_if<std::string>(&value);
        report["parameters"][name] = text != nullptr ? Json(*text) : number(std::get<double>(value));
    }
    for (const StageTime& stage : times.stages) {
        report["milliseconds"]["stages"][stage.name] = stage.milliseconds;
    }
    for (const Metric& metric : result.metrics) {
        report["metrics"][metric.name] = number(metric.value);
    }
    write_file(path, {report.dump(2, ' ', false, Json::error_handler_t::replace), "\n"});
}

} // namespace phasor
