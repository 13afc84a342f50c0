#pragma once

#include "core/base/progress.hpp"
#include "core/device/overlap.hpp"
#include "core/device/scratch.hpp"
#include "core/radio/data/visibilities.hpp"
#include "core/radio/plan/spreading.hpp"

namespace phasor::radio {

/// A rank's samples as a device sees them: resident where they fit, and else a chunk of rows at a time.
template <class Device>
class SampleChunks {
public:
    /// A run takes `working_bytes` for each sample that it has in hand. Being `frugal` leaves nearly all memory to the
    /// grids.
    SampleChunks(const Visibilities& visibilities, std::size_t working_bytes, bool frugal)
        : host_(visibilities.share()), frequencies_(visibilities.inverse_wavelengths()) {
        constexpr std::size_t most_samples = 2'000'000'000; // the sort counts in 32 bits
        const std::size_t free = free_bytes<Device>() / (frugal ? 6 : 1);
        const std::size_t stored_row = host_.part(0, 1).bytes();
        const std::size_t working_row = sizeof(FacetRow) + host_.shape.columns * working_bytes;
        const bool is_in_reach = Device::reads_host_memory && !is_on_disk(host_.values);
        // The rest is for the grids.
        if (host_.shape.size() <= most_samples &&
            host_.shape.rows * (working_row + (is_in_reach ? 0 : stored_row)) <= free / 2) {
            rows_ = host_.shape.rows;
            resident_ = is_in_reach || !Device::reads_host_memory ? in_reach(host_) : copied(host_);
            Device::wait();
            return;
        }
        const std::size_t row_bytes = working_row + 2 * stored_row;
        require_memory(3.0 * static_cast<double>(row_bytes), free, "imaging one row of samples");
        const auto most_rows = static_cast<int>(
            lesser(free / 3 / row_bytes, divide_up<std::size_t>(most_samples / 2, host_.shape.columns)));
        count_ = 1 + (host_.shape.rows - 1) / most_rows;
        rows_ = 1 + (host_.shape.rows - 1) / count_;
        count_ = 1 + (host_.shape.rows - 1) / rows_;
    }

    [[nodiscard]] bool are_resident() const { return resident_.has_value(); }
    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] Shape whole() const { return host_.shape; }
    [[nodiscard]] Shape largest() const { return {rows_, host_.shape.columns}; }
    /// Of a chunk, or of all if they are resident.
    [[nodiscard]] std::size_t bytes() const { return host_.part(0, rows_).bytes(); }

    /// Calls `use(samples, first_row)` for each chunk, while the next is read and uploaded.
    void for_each(Progress& progress, const std::function<void(const SampleView&, int)>& use) const {
        if (resident_) {
            if (rows_ > 0) {
                use(view(*resident_), 0);
            }
            return;
        }
        std::array<Chunk, 2> chunks;
        const auto fetch = [&](int index) {
            chunks[index % 2] = copied(host_.part(index * rows_, lesser(rows_, host_.shape.rows - index * rows_)));
            Device::wait();
        };
        const auto work = [&](int index) {
            progress.enter_part(index, count_);
            progress.report(0);
            use(view(chunks[index % 2]), index * rows_);
            Device::wait();
            chunks[index % 2] = {};
        };
        overlapped(count_, fetch, work, [](int) {});
    }

private:
    struct Chunk {
        Shape shape;
        Resident<Row, Device> rows;
        Resident<Complex<float>, Device> values;
        Resident<float, Device> weights;
    };

    template <class Hold>
    static Chunk held(const SampleView& host, Hold hold) {
        return {host.shape, hold(std::span(host.rows, host.shape.rows)),
                hold(std::span(host.values, host.shape.size())), hold(std::span(host.weights, host.shape.size()))};
    }

    static Chunk in_reach(const SampleView& host) {
        return held(host, []<class T>(std::span<const T> part) { return Resident<T, Device>(part); });
    }

    /// Even for the CPU, which takes samples in no order that a disk could serve.
    static Chunk copied(const SampleView& host) {
        return held(host, []<class T>(std::span<const T> part) {
            return Resident<T, Device>(Buffer<T, Device>::copy_of(part));
        });
    }

    [[nodiscard]] SampleView view(const Chunk& chunk) const {
        return {chunk.shape, chunk.rows.data(), frequencies_.data(), chunk.values.data(), chunk.weights.data()};
    }

    SampleView host_;
    Resident<double, Device> frequencies_;
    int count_ = 1;
    int rows_ = 0;
    std::optional<Chunk> resident_;
};

} // namespace phasor::radio
