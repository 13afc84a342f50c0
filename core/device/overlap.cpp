#include "core/device/overlap.hpp"

#include "core/device/memory.hpp"

#include <future>
#include <vector>

namespace phasor {

void overlapped(int count, const std::function<void(int)>& fetch, const std::function<void(int)>& work,
                const std::function<void(int)>& store) {
    const auto start = [limit = MemoryLimit::current()](const std::function<void(int)>& transfer, int piece) {
        return std::async(std::launch::async, [&transfer, piece, limit] {
            const LimitScope scope(limit);
            transfer(piece);
        });
    };
    for (int round = 0; round < count + 2; ++round) {
        const auto exists = [&](int piece) { return piece >= 0 && piece < count; };
        std::vector<std::future<void>> transfers;
        if (exists(round)) {
            transfers.push_back(start(fetch, round));
        }
        if (exists(round - 2)) {
            transfers.push_back(start(store, round - 2));
        }
        if (exists(round - 1)) {
            work(round - 1);
        }
        for (std::future<void>& transfer : transfers) {
            transfer.get();
        }
    }
}

} // namespace phasor
