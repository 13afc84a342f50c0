#include "core/workbench/report_file.hpp"

#include "core/formats/files.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace phasor {
namespace {

using Json = nlohmann::ordered_json;

/// Counts are written without a decimal point.
Json number(double value) {
    return value == std::rint(value) && std::abs(value) < 0x1p53 ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json to_json(const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? Json(*text) : number(std::get<double>(value));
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
                {"notes", Json::array()},
                {"remedies", Json::object()}};
    for (const Note& note : result.notes) {
        report["notes"].push_back(note.text);
        report["remedies"].update(Json(note.remedy));
    }
    for (const auto& [name, value] : result.parameters) {
        report["parameters"][name] = to_json(value);
    }
    for (const StageTime& stage : times.stages) {
        report["milliseconds"]["stages"][stage.name] = stage.milliseconds;
    }
    for (const Metric& metric : result.metrics) {
        report["metrics"][metric.name] = number(metric.value);
    }
    for (const Chart& chart : result.charts) {
        for (const Series& series : chart.series) {
            report["curves"][chart.title][series.name] = {{chart.x_label, series.x}, {chart.y_label, series.y}};
        }
    }
    if (result.table) {
        const Table& table = *result.table;
        Json& rows = report["metrics"][table.name] = Json::array();
        for (const std::vector<Value>& values : table.rows) {
            Json& row = rows.emplace_back();
            for (std::size_t column = 0; column < values.size(); ++column) {
                std::string key = "/" + table.columns[column].name;
                std::ranges::replace(key, '.', '/');
                row[Json::json_pointer(key)] = to_json(values[column]);
            }
        }
        report["conventions"][table.name] = table.caption;
    }
    write_file(path, {report.dump(2, ' ', false, Json::error_handler_t::replace), "\n"});
}

} // namespace phasor
