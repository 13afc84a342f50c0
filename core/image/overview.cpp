#include "core/image/overview.hpp"

#include "core/device/scratch.hpp"

#include <utility>

namespace phasor {
namespace {

constexpr int side = 4;
constexpr std::size_t fewest_pixels = 1 << 23;

template <class T>
Buffer<float, Cpu> largest_sizes(const PixelReader<T>& image, Shape block) {
    const Shape coarse = image.shape.in_tiles(block);
    auto sizes = host_buffer<float>(coarse.size());
    Cpu::for_each_task(coarse.rows, [&](int row) {
        constexpr float nothing = -std::numeric_limits<float>::infinity();
        std::vector<float> line(static_cast<std::size_t>(coarse.columns) * block.columns, nothing);
        for (int y = row * block.rows; y < lesser((row + 1) * block.rows, image.shape.rows); ++y) {
            const PixelReader<T> one{image.pixels + image.shape.index(y, 0), image.shape, image.reading};
            for (int x = 0; x < one.shape.columns; ++x) {
                line[x] = greater(line[x], static_cast<float>(one.size(x))); // NaN wins no comparison
            }
        }
        float* out = sizes.data() + coarse.index(row, 0);
        for (int column = 0; column < coarse.columns; ++column) {
            const float* run = &line[column * block.columns];
            const float largest =
                block.columns == 1 ? run[0] : greater(greater(run[0], run[1]), greater(run[2], run[side - 1]));
            out[column] = largest == nothing ? no_value : largest;
        }
    });
    return sizes;
}

} // namespace

template <class T>
std::optional<std::vector<float>> Overview::read(const PixelReader<T>& image, const Excerpt& excerpt) {
    const Shape block{std::abs(excerpt.row_step) >= side ? side : 1, std::abs(excerpt.column_step) >= side ? side : 1};
    const bool keeps_largest =
        image.reading == Reading::decibels || image.reading == Reading::amplitude || image.reading == Reading::largest;
    if (block.size() == 1 || image.shape.size() < fewest_pixels || !keeps_largest) {
        return std::nullopt;
    }
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(was_wanted_, true)) {
        return std::nullopt;
    }
    if (block != block_) {
        sizes_ = largest_sizes(image, block);
        block_ = block;
    }
    // Stretched a little, so that the last blocks, which may be short, still end with the image.
    const Shape coarse = image.shape.in_tiles(block);
    const double down = (coarse.rows + 1e-6) / image.shape.rows;
    const double across = (coarse.columns + 1e-6) / image.shape.columns;
    return read_cells<Cpu>(PixelReader<float>{sizes_.data(), coarse, image.reading},
                           {excerpt.shape, excerpt.first_row * down, excerpt.first_column * across,
                            excerpt.row_step * down, excerpt.column_step * across});
}

template std::optional<std::vector<float>> Overview::read(const PixelReader<float>&, const Excerpt&);
template std::optional<std::vector<float>> Overview::read(const PixelReader<double>&, const Excerpt&);
template std::optional<std::vector<float>> Overview::read(const PixelReader<Complex<float>>&, const Excerpt&);
template std::optional<std::vector<float>> Overview::read(const PixelReader<std::uint8_t>&, const Excerpt&);
template std::optional<std::vector<float>> Overview::read(const PixelReader<std::int32_t>&, const Excerpt&);

} // namespace phasor
