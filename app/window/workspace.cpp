#include "app/window/workspace.hpp"

#include "app/files/outputs.hpp"
#include "app/runs/chain.hpp"
#include "app/window/lesson_panel.hpp"
#include "app/window/method_panel.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/run_list.hpp"
#include "app/window/sweep_panel.hpp"
#include "gpu/display/interop.hpp"
#include "widgets/array_plot.hpp"
#include "widgets/banner.hpp"
#include "widgets/compare_pane.hpp"
#include "widgets/histogram_plot.hpp"
#include "widgets/image_panel.hpp"
#include "widgets/image_view.hpp"
#include "widgets/inspector.hpp"
#include "widgets/metric_table.hpp"
#include "widgets/parameter_form.hpp"
#include "widgets/result_plots.hpp"
#include "widgets/table_view.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QTabBar>
#include <QTabWidget>

namespace phasor {
namespace {

constexpr auto checking = "…";

struct Pane {
    QWidget* widget;
    int size;
    int stretch;
};

QSplitter* arrange(QSplitter* splitter, std::initializer_list<Pane> panes) {
    QList<int> sizes;
    for (const Pane& pane : panes) {
        splitter->addWidget(pane.widget);
        splitter->setStretchFactor(splitter->count() - 1, pane.stretch);
        sizes.push_back(pane.size);
    }
    splitter->setHandleWidth(1);
    splitter->setSizes(sizes);
    return splitter;
}

QWidget* stacked(std::initializer_list<QWidget*> parts, const QWidget* growing, QMargins margins = {}) {
    auto* pane = new QWidget;
    auto* column = new QVBoxLayout(pane);
    column->setContentsMargins(margins);
    column->setSpacing(2);
    for (QWidget* part : parts) {
        column->addWidget(part, part == growing ? 1 : 0);
    }
    return pane;
}

QWidget* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

QLabel* wrapping(QLabel* label) {
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

} // namespace

Workspace::Workspace(const EngineDescription& engine, History& history, Painting painting)
    : form_(new RecipeForm(engine)), view_(new ImageView(gpu::make_texture_bridge(), painting)),
      compare_pane_(new ComparePane(view_, [painting] { return new ImageView(gpu::make_texture_bridge(), painting); })),
      banner_(new Banner), scatter_(new ScatterPlot), stages_(new StagePlot), metrics_(new MetricTable),
      table_(new TableView), inspector_(new Inspector(engine.inspection_hint.empty() ? Qt::Horizontal : Qt::Vertical)),
      shelf_(new QTabWidget), runs_(new RunList(history)), sweep_(new SweepPanel(engine, *form_)),
      methods_(new MethodPanel(*form_)), array_(new ArrayPlot), corner_(new QTabWidget), lesson_(new LessonPanel),
      input_title_(wrapping(plain_label({}, "title"))), input_summary_(wrapping(plain_label({}, "quiet"))),
      time_(plain_label({}, "figure")), error_(plain_label({}, "figure")), plan_(wrapping(plain_label({}, "quiet"))),
      inspects_(!engine.inspection_hint.empty()) {
    auto* histogram = new HistogramPlot;
    auto* cuts = new CutPlot;
    panel_ = new ImagePanel(compare_pane_, view_, histogram, cuts, QString::fromStdString(engine.inspection_hint));
    connect(view_, &ImageView::picked, this, [this](const Place& place) { form_->last().offer_pixel(place.start); });
    connect(compare_pane_, &ComparePane::picked, panel_, &ImagePanel::pick);
    connect(table_, &TableView::picked, panel_, &ImagePanel::pick);

    const int line = fontMetrics().height();
    QWidget* picture = stacked({panel_, stacked({banner_}, nullptr, {10, 0, 10, 0}), make_headline()}, panel_);
    QSplitter* plots = arrange(new QSplitter(Qt::Horizontal), {{histogram, 22 * line, 1}, {stages_, 20 * line, 1}});
    shelf_->setObjectName("shelf");
    shelf_->setDocumentMode(true);
    shelf_->tabBar()->setDrawBase(false);
    shelf_->addTab(table_, "Targets");
    shelf_->addTab(plots, "Levels and times");
    shelf_->addTab(runs_, "Runs");
    shelf_->addTab(sweep_, "Sweep");
    shelf_->addTab(methods_, "Methods");
    shelf_->setTabVisible(shelf_->indexOf(methods_), engine.name == "radio");
    const auto show_failure = [this](const QString& why) { banner_->show_error(why, false); };
    connect(sweep_, &SweepPanel::failed, this, show_failure);
    connect(methods_, &MethodPanel::failed, this, show_failure);
    connect(array_, &ArrayPlot::edited, &form_->last(), &ParameterForm::append_item);
    shelf_->setTabVisible(0, false);
    corner_->setDocumentMode(true);
    corner_->setTabBarAutoHide(true);
    corner_->tabBar()->setDrawBase(false);
    array_->setParent(corner_);
    array_->hide();

    QWidget* middle = arrange(new QSplitter(Qt::Vertical), {{picture, 40 * line, 1}, {shelf_, 16 * line, 0}});
    QSplitter* right = arrange(new QSplitter(Qt::Vertical), {{corner_, (inspects_ ? 42 : 19) * line, 1},
                                                             {scatter_, 18 * line, 1},
                                                             {scrolling(metrics_), 18 * line, inspects_ ? 0 : 1}});
    if (inspects_) {
        corner_->addTab(inspector_, {});
        plots->insertWidget(0, cuts);
        plots->setSizes(QList<int>(3, 18 * line));
    } else {
        corner_->addTab(cuts, "Cuts");
        shelf_->setTabVisible(shelf_->insertTab(2, inspector_, "Charts"), false);
    }
    scatter_->hide();
    if (current_theme().is_presenting) {
        shelf_->hide();
        right->widget(right->count() - 1)->hide();
    }
    arrange(this, {{make_input_pane(engine), (current_theme().is_presenting ? 17 : 22) * line, 0},
                   {middle, 40 * line, 1},
                   {right, (current_theme().is_presenting ? 18 : 20) * line, 0}});
    if (!current_theme().is_presenting) {
        remember_sizes(engine);
    }
}

/// Only what the user has dragged is kept, so that the rest still follows the font.
void Workspace::remember_sizes(const EngineDescription& engine) {
    int index = 0;
    for (QSplitter* splitter : findChildren<QSplitter*>() + QList<QSplitter*>{this}) {
        const QString key = QString("panes/%1-%2").arg(QString::fromStdString(engine.name)).arg(index++);
        splitter->restoreState(QSettings().value(key).toByteArray());
        connect(splitter, &QSplitter::splitterMoved, this,
                [key, splitter] { QSettings().setValue(key, splitter->saveState()); });
    }
}

QWidget* Workspace::make_input_pane(const EngineDescription& engine) {
    QWidget* form = scrolling(form_);
    auto* suggest = new QPushButton(QString::fromStdString(engine.suggested_sweep.title));
    suggest->setObjectName("suggested-sweep");
    connect(suggest, &QPushButton::clicked, this, [this] {
        bring_up(sweep_);
        sweep_->start_suggested();
    });
    auto* survey = new QPushButton("Compare all methods");
    survey->setObjectName("compare-methods");
    connect(survey, &QPushButton::clicked, this, [this] {
        bring_up(methods_);
        methods_->start();
    });
    QWidget* footer = stacked({suggest, survey}, nullptr, {10, 4, 10, 6});
    survey->setVisible(engine.name == "radio");
    QWidget* pane = stacked(
        {stacked({input_title_, input_summary_, form_->step_box()}, nullptr, {10, 10, 10, 0}), lesson_, form, footer},
        form);
    const bool sweeps = !engine.suggested_sweep.title.empty() && !current_theme().is_presenting;
    footer->setVisible(sweeps);
    connect(lesson_, &LessonPanel::step_shown, this, [=, this](const Lesson::Step* step) {
        form_->last().show_only(step != nullptr ? std::optional(step->controls) : std::nullopt);
        panel_->prefer_layer(step != nullptr ? step->layer : "");
        footer->setVisible(sweeps && step == nullptr);
    });
    return pane;
}

void Workspace::bring_up(QWidget* page) {
    shelf_->setCurrentWidget(page);
    auto* middle = static_cast<QSplitter*>(shelf_->parentWidget());
    const int wanted = std::max(shelf_->height(), middle->height() * (page == sweep_ ? 40 : 33) / 100);
    middle->setSizes({middle->height() - wanted, wanted});
}

/// The time, with the measured quality beside it.
QWidget* Workspace::make_headline() {
    time_->setObjectName("time");
    error_->setObjectName("error");
    time_->setToolTip("From samples in the back end's memory to the finished image");
    error_->setToolTip("Measured on this image; the measurements on the right say more");
    auto* headline = new QWidget;
    auto* row = new QHBoxLayout(headline);
    row->setContentsMargins(12, 0, 10, 4);
    row->setSpacing(14);
    // Fixed sizes, so that the image does not jump as the texts change.
    time_->setMinimumWidth(fontMetrics().horizontalAdvance("0") * 11);
    error_->setMinimumWidth(fontMetrics().horizontalAdvance("0") * 16);
    plan_->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
    row->addWidget(time_);
    row->addWidget(error_);
    row->addWidget(plan_, 1);
    return headline;
}

void Workspace::require_safe(const QString& path) const {
    require_safe_output(path.toStdString(), files_read(form_->recipe()));
}

void Workspace::show_input(const Recipe& recipe) {
    input_title_->setText(QString::fromStdString(recipe.title));
    input_summary_->clear();
}

void Workspace::show_run(const Run& run, bool is_new_input) {
    const Result& result = run.result;
    for (QWidget* part : std::initializer_list<QWidget*>{table_, metrics_, inspector_}) {
        part->setEnabled(true);
    }
    panel_->show_layers(result.layers, is_new_input);
    form_->last().show_in_use(result.parameters);
    input_summary_->setText(QString::fromStdString(result.input_summary));
    time_->setText(QString::fromStdString(format_milliseconds(result.milliseconds.compute)));
    plan_->setText(QString::fromStdString(result.plan_summary));
    error_->setText(checking);
    if (!result.headline.empty()) {
        error_->setText(QString::fromStdString(result.headline));
    } else if (run.checked) {
        show_unchecked();
    }
    stages_->show_stages(result.milliseconds.stages);
    metrics_->show_result(result);
    methods_->show_hint();
    if (is_new_input) {
        inspector_->forget_ghosts();
    }
    show_plots(run);
    show_table(run);
    show_notes(result.notes);
}

void Workspace::show_notes(const std::vector<Note>& notes) {
    QStringList texts;
    for (const Note& note : notes) {
        texts.push_back("Note: " + QString::fromStdString(note.text));
    }
    banner_->show_notes(texts);
    ParameterForm& form = form_->last();
    for (const Note& note : notes) {
        if (!note.remedy.empty()) {
            banner_->offer(form.describe(note.remedy), [&form, remedy = note.remedy] { form.apply(remedy); });
        }
    }
}

void Workspace::show_table(const Run& run) {
    if (const auto& table = run.result.table) {
        table_->show_table(table);
        shelf_->setTabText(0, table->name == "sources" ? "Sources" : "Targets");
        if (!shelf_->isTabVisible(0)) {
            shelf_->setTabVisible(0, true);
            shelf_->setCurrentIndex(shelf_->currentIndex() == 1 ? 0 : shelf_->currentIndex());
        }
    } else if (run.checked) {
        shelf_->setTabVisible(0, false);
    }
    table_->setEnabled(run.result.table != nullptr);
}

void Workspace::show_plots(const Run& run) {
    const Result& result = run.result;
    if (!inspects_) {
        shelf_->setTabVisible(shelf_->indexOf(inspector_), !result.charts.empty());
        inspector_->show_inspection({}, result.charts, run.recipe);
        if (const bool is_iterative = result.has_layer("residual");
            std::exchange(was_iterative_, is_iterative) != is_iterative && is_iterative &&
            shelf_->currentIndex() <= 1) {
            shelf_->setCurrentWidget(inspector_);
        }
    }
    bool has_array = false;
    scatter_->setVisible(!result.scatters.empty());
    for (const auto& scatter : result.scatters) {
        has_array = has_array || !scatter->parameter.empty();
        if (scatter->parameter.empty()) {
            scatter_->show_points(scatter);
        } else if (run.recipe == form_->recipe()) { // an older one counts the stations otherwise
            array_->show_array(scatter);
        }
    }
    if (has_array && corner_->count() == 1) {
        corner_->addTab(array_, "Array");
    } else if (!has_array) {
        corner_->removeTab(1);
    }
}

void Workspace::show_inspection(const Run& run, const Inspection& inspection) {
    inspector_->show_inspection(inspection, run.result.charts, run.recipe);
    if (inspection.subject) {
        panel_->mark(*inspection.subject);
        table_->select_at(*inspection.subject);
    }
}

void Workspace::show_counterpart(const std::optional<Counterpart>& counterpart) {
    compare_pane_->show_counterpart(counterpart);
    panel_->set_reference(counterpart ? counterpart->layer : Layer());
}

void Workspace::show_outdated(const Recipe& shown) {
    time_->setText("outdated");
    error_->clear();
    plan_->setText(QString::fromStdString("This is an earlier run of " + shown.title));
    for (QWidget* part : std::initializer_list<QWidget*>{table_, metrics_, inspector_}) {
        part->setEnabled(false);
    }
}

void Workspace::show_unchecked() {
    if (error_->text() == checking) {
        error_->setText("not measured");
    }
}

} // namespace phasor
