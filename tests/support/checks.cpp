#include "tests/support/checks.hpp"

namespace phasor::test {

std::vector<double> pixels_of(const Raster& raster) {
    return std::visit(
        [](const auto& pixels) {
            std::vector<double> values;
            for (const auto pixel : pixels) {
                if constexpr (std::is_arithmetic_v<decltype(pixel)>) {
                    values.push_back(pixel);
                } else {
                    values.push_back(pixel.re);
                    values.push_back(pixel.im);
                }
            }
            return values;
        },
        raster.to_host());
}

std::vector<double> amplitudes_of(const Raster& raster) {
    const std::vector<double> parts = pixels_of(raster);
    std::vector<double> amplitudes(raster.shape().size());
    const bool is_complex = parts.size() > amplitudes.size();
    for (std::size_t i = 0; i < amplitudes.size(); ++i) {
        amplitudes[i] = is_complex ? std::hypot(parts[2 * i], parts[2 * i + 1]) : std::abs(parts[i]);
    }
    return amplitudes;
}

double measured(const Result& result, std::string_view metric) {
    const std::optional<double> value = result.metric(metric);
    if (!value) {
        throw std::out_of_range("the result has no metric " + std::string(metric));
    }
    return *value;
}

double relative_error(const std::vector<double>& found, const std::vector<double>& exact) {
    double difference = found.size() == exact.size() ? 0 : HUGE_VAL;
    double size = 0;
    for (std::size_t i = 0; i < std::min(found.size(), exact.size()); ++i) {
        if (std::isnan(found[i]) != std::isnan(exact[i])) {
            return HUGE_VAL;
        }
        if (!std::isnan(exact[i])) {
            difference += std::pow(found[i] - exact[i], 2);
            size += exact[i] * exact[i];
        }
    }
    return std::sqrt(difference / size);
}

Value cell(const Result& result, std::size_t row, const std::string& column) {
    return result.table->rows.at(row).at(result.table->column(column));
}

double figure(const Result& result, std::size_t row, const std::string& column) {
    return std::get<double>(cell(result, row, column));
}

std::vector<std::string> notes_of(const Result& result) {
    std::vector<std::string> texts;
    std::ranges::transform(result.notes, std::back_inserter(texts), &Note::text);
    return texts;
}

Remedy remedies_of(const Result& result) {
    Remedy all;
    for (const Note& note : result.notes) {
        all.insert(note.remedy.begin(), note.remedy.end());
    }
    return all;
}

std::string failure_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return {};
}

} // namespace phasor::test
