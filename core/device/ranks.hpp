#pragma once

#include <span>
#include <string>
#include <vector>

namespace phasor {

/// The processes that share one job, and take the same steps in it. All must make the same calls in the same order.
/// This base class is a process that works alone.
class Ranks {
public:
    virtual ~Ranks() = default;

    static Ranks& alone() {
        static Ranks one;
        return one;
    }

    [[nodiscard]] virtual int index() const { return 0; }
    [[nodiscard]] virtual int count() const { return 1; }

    /// What each rank gave, in their order.
    virtual std::vector<std::string> exchange(const std::string& mine) { return {mine}; }

    // Leave the same sums on every rank.
    virtual void add_up(std::span<float> /*numbers*/) {}
    virtual void add_up(std::span<double> /*numbers*/) {}

    /// As `exchange`, for plain data.
    template <class T>
    std::vector<T> each(const T& mine) {
        static_assert(std::is_trivially_copyable_v<T>);
        std::vector<T> all;
        for (const std::string& bytes : exchange(std::string(reinterpret_cast<const char*>(&mine), sizeof mine))) {
            bytes.copy(reinterpret_cast<char*>(&all.emplace_back(mine)), sizeof mine);
        }
        return all;
    }

    /// Every rank's total, joined by `Total::merge`.
    template <class Total>
    Total merged(const Total& mine) {
        Total total;
        for (const Total& part : each(mine)) {
            total.merge(part);
        }
        return total;
    }

    /// This rank's run of `items`: its first, and the one after its last.
    [[nodiscard]] std::pair<std::size_t, std::size_t> share_of(std::size_t items) const {
        return {items * index() / count(), items * (index() + 1) / count()};
    }
};

} // namespace phasor
