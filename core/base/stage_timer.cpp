#include "core/base/stage_timer.hpp"

#include <algorithm>

namespace phasor {

void StageTimer::finish(std::string_view stage) {
    auto entry = std::ranges::find(stages_, stage, &StageTime::name);
    if (entry == stages_.end()) {
        entry = stages_.insert(entry, {std::string(stage)});
    }
    const double now = watch_.milliseconds();
    entry->milliseconds += now - charged_;
    charged_ = now;
}

} // namespace phasor
