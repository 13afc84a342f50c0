#pragma once

#include "core/base/progress.hpp"
#include "core/base/stage_timer.hpp"
#include "core/device/buffer.hpp"
#include "core/sar/focusing/plan.hpp"

namespace phasor::sar {

/// Runs a pass down the first `columns` columns, from one array into another or in place.
struct ColumnJob {
    const ColumnPass* pass;
    const Complex<float>* from;
    Shape from_shape; ///< beyond it, the input is zero
    Complex<float>* to;
    Shape to_shape;
    int columns;
    // The rows that are wanted, and where they are to lie in the end. `to` is spoilt if that is elsewhere.
    int first_kept = 0;
    Shape kept = to_shape;
    Complex<float>* out = to;
};

// Beside a `Device`, a back end's Loops has:
//
//     static void columns(const ColumnJob&, const Progress&);
//     static void rows(const RowPass&, Complex<float>* array, Shape used, const Progress&);
//
// `rows` takes the columns past those used as zero, and need not leave anything in them.

/// The three passes over an array that fits the device, and the memory that they work in.
template <class Loops, class Device = typename Loops::Device>
struct Passes {
    Passes(const Plan& to_follow, StageTimer& clock, Progress& watcher)
        : plan(to_follow), timer(clock), progress(watcher), phases(plan.rows), window(plan.range_window),
          work(plan.padded.size()) {}

    /// Runs two passes, and returns the third.
    ColumnJob start(const BurstPlan& burst, const Complex<float>* echoes, Shape stored) {
        const int columns = plan.input.columns;
        Loops::columns({&plan.to_doppler, echoes, stored, work.data(), plan.padded, columns}, progress);
        finish("to Doppler");
        Loops::rows({phases.data(), window.data(), plan.middle_sample, plan.padded.columns}, work.data(),
                    {plan.padded.rows, plan.image.columns}, progress);
        finish("range");
        return {&burst.to_image, work.data(), plan.padded, work.data(), plan.padded, columns};
    }

    void end(const ColumnJob& last) {
        Loops::columns(last, progress);
        finish("to image");
    }

    void finish(const char* stage) {
        Device::wait();
        timer.finish(stage);
        progress.report(lesser(++finished / (3.0 * static_cast<double>(plan.bursts.size())), 1.0));
    }

    const Plan& plan;
    StageTimer& timer;
    Progress& progress;
    Resident<RowPhases, Device> phases;
    Resident<float, Device> window;
    Buffer<Complex<float>, Device> work;
    int finished = 0;
};

} // namespace phasor::sar
