#include "core/radio/plan/planner.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"
#include "core/device/fft.hpp"
#include "core/radio/plan/facets.hpp"
#include "core/radio/plan/w_axis.hpp"
#include "core/radio/plan/working_image.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

static_assert(fft_granule % tile_side == 0);

constexpr int default_facets = 16;
constexpr int largest_w_kernel = 2000;
constexpr double least_w = 1e-30; ///< a zero depth would mean that w is ignored
constexpr double most_bins = 1 << 30;
constexpr std::size_t spare_plane_bytes = std::size_t{256} << 20U;

bool needs_double(const ImagingRequest& request) {
    constexpr double best_single_accuracy = best_accuracy(Precision::single);
    if (request.precision == Precision::single && request.accuracy < best_single_accuracy) {
        throw UsageError(
            fmt::format("single precision cannot reach an accuracy of {}; ask for {} or more, or use double",
                        format_quantity(request.accuracy, Dimension::none),
                        format_quantity(best_single_accuracy, Dimension::none)));
    }
    // The w-kernels' taper costs about one and a half digits.
    const bool convolves = request.method == Method::w_facets || request.method == Method::w_projection;
    const double best = best_single_accuracy * (convolves ? 10 : 1);
    return request.precision == Precision::automatic ? request.accuracy < best
                                                     : request.precision == Precision::twofold;
}

/// Errors along u, v and w and in resampling add in quadrature, and the three tapers' gains multiply.
KernelLimits limits_per_axis(double accuracy, bool double_precision) {
    const double headroom = accuracy / 2 / (double_precision ? 1e-15 : 2e-7); // over the FFT's rounding error
    return {accuracy / 2, std::cbrt(headroom), 2 * headroom};
}

class Planner {
public:
    Planner(const ImagingRequest& request, const Coverage& coverage, const Workload& workload)
        : request_(request), coverage_(coverage), workload_(workload), plain_{.method = request.method,
                                                                              .double_precision = needs_double(request),
                                                                              .image = request.image,
                                                                              .working = request.image},
          limits_(limits_per_axis(request.accuracy, plain_.double_precision)), w_choices_(limits_) {
        for (int support = 2; support <= max_support; ++support) {
            const auto band = widest_band(KernelKind::tapered, support, limits_);
            if (band && *band > 0.04) {
                uv_kernels_.push_back({KernelKind::tapered, support, *band});
                if (*band > 0.38) {
                    break;
                }
            }
        }
    }

    Plan choose(const SkySurface& tilt) {
        const Method method = request_.method;
        if (method == Method::direct && request_.must_predict) {
            throw UsageError("the method direct only images; CLEAN needs another");
        }
        if ((method == Method::automatic && !request_.must_predict) || method == Method::direct) {
            Plan direct = plain_;
            direct.method = Method::direct;
            consider(direct);
        }
        if (method == Method::automatic || method == Method::w_stacking) {
            consider_stacking(plain_, coverage_.w_max);
            // A user who counts planes or places facets means those of the image and of w as stored.
            if (!request_.w_planes && !request_.facets) {
                consider_resampling({}, coverage_.w_max);
                consider_resampling(tilt, coverage_.tilted_w_max);
            }
        } else if (method != Method::direct) {
            consider_w_facets();
        }
        if (!best_) {
            explain_failure();
        }
        return *std::move(best_);
    }

private:
    void consider_resampling(const SkySurface& surface, double w_max) {
        const auto band = widest_band(KernelKind::flat, max_support, {request_.accuracy / 4});
        if (const auto lattice =
                band ? working_lattice(request_.image, surface, coverage_, w_max, *band) : std::nullopt) {
            Plan plan = plain_;
            plan.working = *lattice;
            plan.surface = surface;
            plan.resampler = {KernelKind::flat, max_support, band.value_or(0)};
            consider_stacking(plan, w_max);
        }
    }

    void consider_stacking(Plan plan, double w_max) {
        plan.method = Method::w_stacking;
        w_max = greater(w_max, least_w);
        std::vector<int> counts{1, 4, 9, 16, 25, 36, 64, 100, 144, 256, 576, 1024};
        if (request_.facets) {
            counts = {*request_.facets};
        }
        for (const int count : counts) {
            const double least_cost = count * workload_.rates.facet;
            const int smallest_side = lesser(plan.working.shape.rows, plan.working.shape.columns);
            if (!request_.facets && (least_cost > best_cost_ || count > smallest_side * smallest_side)) {
                break;
            }
            cut_into_facets(plan, count);
            if (request_.w_planes) {
                give_planes(plan, *request_.w_planes);
                consider_grids(plan, widest_regular_band);
                if (best_) {
                    return; // facets that came and went with the cost would hide what the planes do
                }
                continue;
            }
            lower_each(plan.facets);
            for (const WAxis& axis : w_choices_.accurate(w_max, reach_of(plan.facets))) {
                plan.w = axis;
                consider_grids(plan, widest_regular_band);
            }
        }
    }

    /// w-facets and its three limits.
    void consider_w_facets() {
        const Method method = request_.method;
        const bool faceted = method == Method::w_facets || method == Method::uv_faceting;
        const bool convolved = (method == Method::w_facets || method == Method::w_projection) && request_.w_planes != 0;
        const int count = faceted ? request_.facets.value_or(default_facets) : 1;
        Plan plan = plain_;
        cut_into_facets(plan, count);
        if (!convolved) {
            consider_grids(plan, widest_regular_band);
            return;
        }
        const auto w_max = greater<double>(coverage_.w_max, least_w);
        const int suggested = suggested_w_planes(
            w_max, greater(plan.image.shape.rows, plan.image.shape.columns) * plan.image.step_m, count);
        if (request_.classic_kernels) {
            plan.w = truncating_w_axis(request_.w_planes.value_or(suggested), w_max);
        } else {
            const int enough = w_choices_.fewest_planes(w_max, reach_of(plan.facets) / 2).value_or(1);
            give_planes(plan, request_.w_planes.value_or(greater(suggested, enough)));
        }
        // The window's value at the grid's edge is the error, once the window at the facet's edge is divided out.
        // That division amplifies rounding too, so the facet keeps well inside its grid.
        const double band = request_.accuracy < 1e-7 ? 0.18 : 0.25;
        plan.w_kernels = {.shared = request_.classic_kernels,
                          .sharpness = -std::log(limits_.error / 3) / std::sqrt(1 - 4 * band * band)};
        consider_grids(plan, band);
    }

    /// To facets that still touch the sky.
    void give_planes(Plan& plan, int planes) const {
        if (planes == 0) {
            return;
        }
        const bool has_profile = request_.w_profile && coverage_.w_max > 0;
        const WProfile profile =
            has_profile ? *request_.w_profile : WProfile(greater<double>(coverage_.w_max, least_w));
        plan.w = w_choices_.with_planes(planes, profile, reach_of(plan.facets) / 2);
        if (plan.w.start) {
            lower_alike(plan.facets);
        } else {
            lower_each(plan.facets);
        }
    }

    static void cut_into_facets(Plan& plan, int count) {
        const auto per_side = static_cast<int>(std::lround(std::sqrt(count)));
        if (const int side = lesser(plan.working.shape.rows, plan.working.shape.columns); per_side > side) {
            throw UsageError(fmt::format("{} facets do not fit in an image of size {}", count, side));
        }
        plan.facets = lay_out_facets(plan.working, plan.surface, per_side);
        plan.facet_shape = {divide_up(plan.working.shape.rows, per_side),
                            divide_up(plan.working.shape.columns, per_side)};
    }

    /// A wider kernel allows a smaller grid.
    void consider_grids(Plan& plan, double band_limit) {
        const Shape half{plan.facet_shape.rows / 2, plan.facet_shape.columns / 2};
        for (const KernelSpec& kernel : uv_kernels_) {
            if (plan.w_kernels && kernel.band < band_limit && &kernel != &uv_kernels_.back()) {
                continue; // more padding would widen the w-kernels
            }
            const double band = lesser(kernel.band, band_limit);
            plan.grid = {fast_fft_length(half.rows / band), fast_fft_length(half.columns / band)};
            plan.uv_kernel = kernel;
            plan.uv_kernel.band = greater(1.0 * half.rows / plan.grid.rows, 1.0 * half.columns / plan.grid.columns);
            const auto spare = static_cast<int>(lesser<std::size_t>(spare_plane_bytes / plan.plane_bytes(), 60));
            plan.planes_held = lesser(plan.w.planes(), plan.w.kernel.support + spare);
            if (plan.w_kernels) {
                size_w_kernels(plan, *plan.w_kernels);
            }
            consider(plan);
        }
    }

    static void size_w_kernels(const Plan& plan, WKernels& kernels) {
        double steepest = 0;
        for (const Facet& facet : kernels.shared ? std::vector{central_facet(plan.working)} : plan.facets) {
            steepest = greater(steepest, steepest_residual(facet, plan.grid));
        }
        if (steepest == HUGE_VAL) {
            throw Error("w-kernels cannot be made this near the horizon: use a smaller field, more facets, or the "
                        "method auto or w-stacking");
        }
        kernels.growth = steepest * greater(plan.grid.rows, plan.grid.columns);
        const double furthest_w = plan.w.start.value_or(0) + plan.w.slab_depth * plan.w.slabs;
        if (const double width = 2 * kernels.growth * furthest_w; width > largest_w_kernel) {
            throw Error(
                fmt::format("the w-kernels would be {:.0f} cells wide, and the limit is {}: use more facets, or "
                            "the method auto or w-stacking",
                            width, largest_w_kernel));
        }
    }

    void consider(const Plan& plan) {
        const double bytes = predicted_bytes(plan, workload_, request_.must_predict);
        // A gibibyte is worth 4% of the time, or plans would take much memory for next to no gain.
        const double cost = predicted_cost(plan, workload_) * (1 + 0.04 * bytes / 0x1p30);
        const bool is_direct = plan.method == Method::direct;
        if (static_cast<double>(plan.tiles().size()) * plan.w.slabs > most_bins ||
            (is_direct && request_.method == Method::automatic &&
             cost * workload_.passes > 1e9)) { // too slow to be a way out of a lack of memory
            return;
        }
        least_bytes_ = lesser(least_bytes_, bytes);
        if (bytes <= static_cast<double>(workload_.free_bytes) && cost < best_cost_) {
            best_cost_ = cost;
            best_ = plan;
        }
    }

    [[noreturn]] void explain_failure() const {
        if (least_bytes_ < HUGE_VAL) {
            require_memory(least_bytes_, workload_.free_bytes,
                           fmt::format("an image of size {}", request_.image.shape.rows));
        }
        throw Error(fmt::format("w reaches {:.3g} wavelengths, which needs too many planes over this field: make the "
                                "image smaller, or use more facets",
                                coverage_.w_max));
    }

    const ImagingRequest& request_;
    const Coverage& coverage_;
    const Workload& workload_;
    Plan plain_;
    KernelLimits limits_;
    WAxisChoices w_choices_;
    std::vector<KernelSpec> uv_kernels_; ///< each with its widest band

    std::optional<Plan> best_;
    double best_cost_ = HUGE_VAL;
    double least_bytes_ = HUGE_VAL;
};

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace

Plan plan_imaging(const ImagingRequest& request, const Coverage& coverage, const SkySurface& tilt,
                  const Workload& workload) {
    return Planner(request, coverage, workload).choose(tilt);
}

int suggested_w_planes(double w_max, double image_width, int facets) {
    return static_cast<int>(clamped(std::round(w_max * image_width / (2 * std::sqrt(facets))), 1.0, 65536.0));
}

std::string describe(const Plan& plan) {
    const std::string_view precision = plan.double_precision ? "double precision" : "single precision";
    if (plan.method == Method::direct) {
        return fmt::format("direct sum, {}", precision);
    }
    const bool faceted = plan.facets.size() > 1;
    std::string name = faceted ? "uv-faceting" : "plain FFT";
    if (plan.w_kernels) {
        name = fmt::format("{}{}", plan.w_kernels->shared ? "classic " : "", faceted ? "w-facets" : "w-projection");
    } else if (plan.w_planes() > 0) {
        name = plan.surface.a != 0 || plan.surface.b != 0 ? "w-stacking on a fitted plane" : "w-stacking";
    }
    return fmt::format("{}: {}, {}, grid {} x {}, kernel {} x {} x {}{}, {}", name,
                       counted(plan.facets.size(), "facet"), counted(plan.w_planes(), "w-plane"), plan.grid.rows,
                       plan.grid.columns, plan.uv_kernel.support, plan.uv_kernel.support, plan.w.kernel.support,
                       plan.resampler ? ", resampled" : "", precision);
}

} // namespace phasor::radio
