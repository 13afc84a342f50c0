#include "core/base/overlap.hpp"

#include <future>
#include <vector>

namespace phasor {

void overlapped(int count, const std::function<void(int)>& fetch, const std::function<void(int)>& work,
                const std::function<void(int)>& store) {
    for (int round = 0; round < count + 2; ++round) {
        const auto exists = [&](int piece) { return piece >= 0 && piece < count; };
        std::vector<std::future<void>> transfers;
        if (exists(round)) {
            transfers.push_back(std::async(std::launch::async, std::cref(fetch), round));
        }
        if (exists(round - 2)) {
            transfers.push_back(std::async(std::launch::async, std::cref(store), round - 2));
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
