#include "core/formats/arrays/variable_choice.hpp"

#include "core/base/text.hpp"
#include "core/formats/arrays/iq_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

using Places = std::vector<std::size_t>;

std::size_t long_axes(const StoredVariable& variable) {
    return std::ranges::count_if(variable.lengths, [](double length) { return length > 1; });
}

/// What speaks against taking a variable, the gravest first.
std::array<bool, 4> drawbacks(const StoredVariable& variable, ArrayNeeds needs) {
    const bool is_pairs = !variable.is_complex && ends_in_pairs(variable.lengths, needs);
    return {needs.complex && !variable.is_complex && !is_pairs, variable.is_secondary,
            long_axes(variable) > needs.most_axes && !(is_pairs && needs.complex), !variable.is_complex};
}

std::string listed(const std::vector<StoredVariable>& variables, const Places& places) {
    constexpr std::size_t most = 30;
    std::vector<std::string_view> names;
    for (const std::size_t place : std::span(places).first(lesser(most, places.size()))) {
        names.emplace_back(variables[place].name);
    }
    return fmt::format("{}{}", fmt::join(names, ", "), places.size() > most ? ", ..." : "");
}

/// By its whole name, or else by how that ends.
Places named(const std::vector<StoredVariable>& variables, Places places, std::string_view typed) {
    const std::string wanted(typed.substr(std::min(typed.find_first_not_of('/'), typed.size())));
    const bool has_whole_name =
        std::ranges::any_of(places, [&](std::size_t place) { return variables[place].name == wanted; });
    std::erase_if(places, [&](std::size_t place) {
        const std::string& name = variables[place].name;
        return has_whole_name ? name != wanted : !name.ends_with("/" + wanted) && !name.ends_with("." + wanted);
    });
    return places;
}

} // namespace

bool is_image(const StoredVariable& variable) {
    return long_axes(variable) >= 2;
}

std::size_t choose_variable(const std::vector<StoredVariable>& variables, const ArraySelection& selection,
                            ArrayNeeds needs) {
    Places images;
    for (std::size_t place = 0; place < variables.size(); ++place) {
        if (is_image(variables[place])) {
            images.push_back(place);
        }
    }
    if (images.empty()) {
        throw Error("it holds no full 2-D array of numbers of a type that is read, or is truncated");
    }
    Places likely = images;
    if (selection.variable) {
        likely = named(variables, images, trimmed(*selection.variable));
        if (likely.empty()) {
            throw Error(fmt::format("it has no array '{}'; it has {}", *selection.variable, listed(variables, images)));
        }
    } else {
        const auto against = [&](std::size_t place) { return drawbacks(variables[place], needs); };
        const std::size_t best = std::ranges::min(images, {}, against);
        if (against(best).front()) {
            return best; // none will do, and the caller says why
        }
        std::erase_if(likely, [&](std::size_t place) { return against(place) != against(best); });
    }
    if (likely.size() > 1) {
        throw Error(fmt::format("it has several {}arrays; set {}variable to one of {}",
                                variables[likely.front()].is_complex ? "complex " : "", selection.prefix,
                                listed(variables, likely)));
    }
    return likely.front();
}

} // namespace phasor
