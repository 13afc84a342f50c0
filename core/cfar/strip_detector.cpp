#include "core/cfar/strip_detector.hpp"

#include "core/device/overlap.hpp"
#include "core/formats/arrays/resident_array.hpp"
#include "core/image/host_arrays.hpp"
#include "core/image/layer.hpp"

namespace phasor::cfar {
namespace {

/// Bytes that a run takes beside its input.
constexpr std::size_t bytes_per_cell = 9; ///< a map of powers, its mask and its thresholds
constexpr std::size_t bytes_per_raw_sample = 36;

struct Source {
    const float* numbers;
    Shape shape;
    bool is_complex;

    /// Its rows may lie up to a period outside the array, and then wrap.
    [[nodiscard]] HostArray cut(const Region& region) const {
        HostArray strip(region.shape, is_complex);
        const Shape from{shape.rows, shape.columns * strip.parts()};
        const int width = region.shape.columns * strip.parts();
        for (int done = 0, rows = 0; done < region.shape.rows; done += rows) {
            const int row = (region.first.row + done + shape.rows) % shape.rows;
            rows = lesser(region.shape.rows - done, shape.rows - row);
            copy_host_block(strip.numbers.data() + Shape{done, width}.size(), width,
                            numbers + from.index(row, region.first.column * strip.parts()), from.columns,
                            {rows, width});
        }
        return strip;
    }
};

struct Strip {
    Region read;          ///< of the source
    Region filled;        ///< of the result
    int skipped_rows = 0; ///< of what the strip gives, before those that count
};

class StripDetector final : public Detector {
public:
    StripDetector(const Detector& model, std::function<void(double)> report)
        : model_(model.another()), report_(std::move(report)) {}

    [[nodiscard]] std::string name() const override { return model_->name(); }
    [[nodiscard]] std::string description() const override { return model_->description(); }
    [[nodiscard]] bool is_host() const override { return model_->is_host(); }
    [[nodiscard]] std::size_t free_bytes() const override { return model_->free_bytes(); }
    [[nodiscard]] bool has_failed() const override { return model_->has_failed(); }
    [[nodiscard]] std::unique_ptr<Detector> another() const override { return make_strip_detector(*model_, report_); }
    [[nodiscard]] std::size_t peak_bytes() const override { return model_->peak_bytes(); }

    void load(const HostArray& input) override {
        held_ = ResidentArray<Cpu>(input);
        map_ = input_ = {held_.data(), input.shape, input.is_complex};
        on_host_->load(input);
    }

    void begin() override { model_->begin(); }

    void run_chain(const ChainPlan& plan, StageTimer& timer) override {
        const auto lines = range_lines(plan);
        timer.finish("range");
        auto powers = by_columns<float>(plan, lines, plan.map.rows, [](Detector& detector, const ChainPlan& narrow) {
            StageTimer unused;
            detector.run_chain(narrow, unused);
            return detector.map();
        });
        map_ = {powers.data(), plan.map, false};
        chain_map_ =
            std::make_unique<HostArray>(Layer{.raster = host_raster(std::move(powers), plan.map, Reading::decibels)});
        on_host_->load(*chain_map_);
        timer.finish("Doppler");
    }

    std::shared_ptr<const Raster> stage(const ChainPlan& plan, Stage stage) override {
        if (stage == Stage::raw) {
            return first_channel(plan, reinterpret_cast<const Complex<float>*>(input_.numbers), input_.shape.columns);
        }
        const auto lines = range_lines(plan);
        if (stage == Stage::range) {
            return first_channel(plan, lines.data(), plan.map.columns);
        }
        const Shape shape{static_cast<int>(plan.doppler_window.size()), plan.map.columns};
        return host_raster(by_columns<Complex<float>>(plan, lines, shape.rows,
                                                      [](Detector& detector, const ChainPlan& narrow) {
                                                          return detector.stage(narrow, Stage::cancelled);
                                                      }),
                           shape, Reading::decibels);
    }

    std::shared_ptr<const Raster> map() override { return chain_map_ ? chain_map_->linked : on_host_->map(); }

    std::shared_ptr<const Raster> mask(const Design& design) override {
        return over_map<std::uint8_t>(design, Reading::largest,
                                      [](Detector& detector, const Design& own) { return detector.mask(own); });
    }

    Thresholds thresholds(const Design& design) override {
        return {over_map<float>(design, Reading::decibels,
                                [](Detector& detector, const Design& own) { return detector.thresholds(own).levels; }),
                mask(design)};
    }

    std::vector<double> thresholds_at(const Design& design, std::span<const Pixel> cells) override {
        return on_host_->thresholds_at(design, cells);
    }

    std::vector<Detection> detections(const Raster& mask, std::size_t count) override {
        return on_host_->detections(mask, count);
    }

private:
    using Work = std::function<std::shared_ptr<const Raster>(Detector&, const Strip&)>;

    /// How many lines of `length` cells make a strip, beside `margin` lines that it only reads.
    [[nodiscard]] int lines_in_strip(int length, int margin) const {
        const std::size_t line = pieces_in_flight * (sizeof(Complex<float>) + bytes_per_raw_sample) * length;
        const std::size_t free = free_bytes();
        require_memory(static_cast<double>(line * (margin + 1)), free, "detecting in strips");
        const auto worthwhile =
            greater<std::size_t>(largest_piece_bytes / sizeof(Complex<float>) / length, 8 * margin + 1);
        return static_cast<int>(lesser(free / line, worthwhile)) - margin;
    }

    /// Puts together an array of `shape` from what `work` makes of each strip.
    template <class T>
    [[nodiscard]] Buffer<T, Cpu> assembled(const Source& source, Shape shape,
                                           const std::function<std::vector<Strip>()>& cut, const Work& work) const {
        auto whole = host_buffer<T>(shape.size());
        const std::vector<Strip> strips = cut(); // now that it is known what is left
        struct Piece {
            std::unique_ptr<HostArray> input;
            std::unique_ptr<Detector> detector;
            std::shared_ptr<const Raster> result;
        };
        std::array<Piece, pieces_in_flight> pieces;
        const auto fetch = [&](int index) {
            Piece& piece = pieces.at(index % pieces_in_flight);
            piece.input = std::make_unique<HostArray>(source.cut(strips[index].read));
            piece.detector = model_->another();
            piece.detector->load(*piece.input);
        };
        const auto compute = [&](int index) {
            report_(1.0 * index / static_cast<double>(strips.size()));
            Piece& piece = pieces.at(index % pieces_in_flight);
            piece.result = work(*piece.detector, strips[index]);
            piece.detector.reset();
            piece.input.reset();
        };
        const auto store = [&](int index) {
            const auto& [first, size] = strips[index].filled;
            const HostPixels pixels = std::exchange(pieces.at(index % pieces_in_flight).result, {})
                                          ->crop({{strips[index].skipped_rows, 0}, size});
            copy_host_block(whole.data() + shape.index(first.row, first.column), shape.columns,
                            std::get<std::vector<T>>(pixels).data(), size.columns, size);
        };
        overlapped(static_cast<int>(strips.size()), fetch, compute, store);
        return whole;
    }

    /// Each strip reads `halo` more rows to each side, where there are any.
    [[nodiscard]] std::vector<Strip> row_strips(Shape source, int result_columns, int halo, bool wraps) const {
        std::vector<Strip> strips;
        const int step = lines_in_strip(source.columns, 2 * halo);
        for (int row = 0; row < source.rows; row += step) {
            const int rows = lesser(step, source.rows - row);
            const int before = wraps ? halo : lesser(halo, row);
            const int after = wraps ? halo : lesser(halo, source.rows - row - rows);
            strips.push_back({{{row - before, 0}, {before + rows + after, source.columns}},
                              {{row, 0}, {rows, result_columns}},
                              before});
        }
        return strips;
    }

    template <class T, class Judge>
    [[nodiscard]] std::shared_ptr<const Raster> over_map(const Design& design, Reading reading, Judge judge) const {
        Design unwrapped = design; // a strip brings the rows that wrap with it
        unwrapped.stencil.wraps = false;
        return host_raster(assembled<T>(
                               map_, map_.shape,
                               [&] {
                                   return row_strips(map_.shape, map_.shape.columns, design.stencil.halo().row,
                                                     design.stencil.wraps);
                               },
                               [&](Detector& detector, const Strip&) { return judge(detector, unwrapped); }),
                           map_.shape, reading);
    }

    /// The range cells of every pulse and channel.
    [[nodiscard]] Buffer<Complex<float>, Cpu> range_lines(const ChainPlan& plan) const {
        ChainPlan flat = plan;
        flat.channels = 1;
        return assembled<Complex<float>>(
            input_, {input_.shape.rows, plan.map.columns},
            [&] { return row_strips(input_.shape, plan.map.columns, 0, false); },
            [&](Detector& detector, const Strip& strip) {
                flat.map.rows = strip.read.shape.rows;
                return detector.stage(flat, Stage::range);
            });
    }

    /// `finish(detector, plan)` takes a few columns of `lines` through the rest of the chain, and gives `rows` rows.
    template <class T, class Finish>
    [[nodiscard]] Buffer<T, Cpu> by_columns(const ChainPlan& plan, const Buffer<Complex<float>, Cpu>& lines, int rows,
                                            Finish finish) const {
        const Source source{&lines.data()->re, {input_.shape.rows, plan.map.columns}, true};
        ChainPlan narrow = plan;
        narrow.range_window.clear();
        narrow.range_filter.clear();
        const auto cut = [&] {
            std::vector<Strip> strips;
            const int step = lines_in_strip(source.shape.rows, 0);
            for (int column = 0; column < source.shape.columns; column += step) {
                const int width = lesser(step, source.shape.columns - column);
                strips.push_back({{{0, column}, {source.shape.rows, width}}, {{0, column}, {rows, width}}});
            }
            return strips;
        };
        return assembled<T>(source, {rows, plan.map.columns}, cut, [&](Detector& detector, const Strip& strip) {
            narrow.line_length = narrow.map.columns = strip.read.shape.columns;
            return finish(detector, narrow);
        });
    }

    static std::shared_ptr<const Raster> first_channel(const ChainPlan& plan, const Complex<float>* lines, int length) {
        return raster_of_block(lines, Shape{plan.channels, length}.size(), {plan.map.rows, length});
    }

    std::unique_ptr<Detector> model_;
    std::function<void(double)> report_;
    ResidentArray<Cpu> held_;
    Source input_{};
    Source map_{};
    std::unique_ptr<HostArray> chain_map_;
    std::unique_ptr<Detector> on_host_ = make_cpu_detector(); ///< for what concerns only a few cells
};

} // namespace

bool fits_whole(const Detector& detector, const HostArray& input, bool is_raw) {
    const std::size_t needed = input.shape.size() * (is_raw ? bytes_per_raw_sample : bytes_per_cell);
    return needed + (detector.is_host() ? 0 : input.bytes()) <= detector.free_bytes();
}

std::unique_ptr<Detector> make_strip_detector(const Detector& model, std::function<void(double)> report) {
    return std::make_unique<StripDetector>(model, std::move(report));
}

} // namespace phasor::cfar
