#include "app/window/comparison.hpp"

#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "app/runs/repeated_run.hpp"

#include <fmt/format.h>

namespace phasor {

Comparison::Comparison(Recipe recipe, QString name, int repeat)
    : recipe_(std::move(recipe)), name_(std::move(name)), repeat_(repeat), engine_(find_engine(recipe_.engine).make()) {
}

void Comparison::compare(const Layer& layer, Reading reading, double milliseconds) {
    waiting_ = {layer, reading, milliseconds};
    submit_waiting();
}

void Comparison::submit_waiting() {
    if (is_working_ || !waiting_) {
        return;
    }
    is_working_ = true;
    worker_.submit([this, request = std::move(*waiting_)](Progress& progress) {
        Counterpart counterpart;
        try {
            counterpart = counterpart_of(request, progress);
        } catch (const std::exception& error) {
            counterpart = {.difference = {.summary = explain(error)}, .caption = "No comparison with " + name_};
        }
        QMetaObject::invokeMethod(this, [this, counterpart] {
            is_working_ = false;
            has_answered_ = true;
            submit_waiting();
            emit ready(counterpart);
        });
    });
    waiting_.reset();
}

Counterpart Comparison::counterpart_of(const Request& request, Progress& progress) {
    if (!result_) {
        Result result = run_repeatedly(*engine_, settings_of(recipe_), repeat_, progress);
        engine_->check(result, progress);
        result_ = std::move(result);
    }
    engine_->fill_layer(*result_, result_->layer(request.layer.name).name, progress);
    Layer layer = result_->layer(request.layer.name);
    if (const auto planes = layer.planes) {
        const auto same = std::ranges::find(*planes, request.layer.title, &Layer::title);
        layer = same != planes->end() ? *same : throw Error("its cube has no plane of these channels");
    }
    const double time = result_->milliseconds.compute;
    const std::string caption =
        fmt::format("{}: {}, {:.3g} times this run's time{}{}", name_.toStdString(), format_milliseconds(time),
                    time / request.milliseconds, result_->headline.empty() ? "" : "; ", result_->headline);
    return {layer.read_as(request.reading), difference(request.layer, layer, request.reading == Reading::phase), name_,
            QString::fromStdString(caption)};
}

} // namespace phasor
