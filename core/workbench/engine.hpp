#pragma once

// What the programs and the engines share: parameters, recipes, settings and results.

#include "core/base/progress.hpp"
#include "core/image/inspection.hpp"
#include "core/workbench/result.hpp"

#include <functional>

namespace phasor {

/// Turns settings into results. It keeps its input between runs, and serves one thread.
class Engine {
public:
    virtual ~Engine() = default;

    /// The main layer, as soon as it can be had.
    virtual Result run(const Settings& settings, Progress& progress) = 0;

    // These add to the result of the latest run, which must have finished.

    /// Takes one step of work that improves the picture by degrees. Returns false if none was left. A step that is
    /// cancelled can be taken again.
    virtual bool refine(Result& /*result*/, Progress& /*progress*/) { return false; }

    /// Computes a layer that the run left empty.
    virtual void fill_layer(Result& result, std::string_view name, Progress& progress) = 0;
    /// Adds the measurements that must not delay the picture, the error among them.
    virtual void check(Result& result, Progress& progress) = 0;

    /// A close look at one place in the latest run, once that is checked. With no pick, the engine chooses.
    virtual Inspection inspect(const Result& /*result*/, const std::optional<Pick>& /*pick*/) { return {}; }
};

/// Up to `cuda`, in the order of the parameter's choices.
enum class Backend : std::uint8_t {
    automatic,
    cpu,
    cuda,
    nearest ///< for a job that the CPU would finish before a GPU has started: the GPU only if it is in use already
};

/// Makes an engine's processor for a back end, or throws an Error that says why it cannot.
template <class Processor>
using Factory = std::function<std::unique_ptr<Processor>(Backend)>;

// Every engine has these.
Parameter backend_parameter();
Parameter memory_limit_parameter();

/// The sweep that an engine's users want most.
struct SuggestedSweep {
    std::string title;                                        ///< empty for none
    std::vector<std::pair<std::string, std::string>> axes;    ///< a parameter and its values
    std::vector<std::pair<std::string, std::string>> changes; ///< that bring those parameters into play
    std::string metric;
    std::string against; ///< empty for the time
};

/// A way to send a layer on to another engine.
struct Outlet {
    std::string title;
    std::string layer;
    std::string engine;
    std::map<std::string, std::string, std::less<>> parameters; ///< of that engine, which suit the layer
};

/// What the programs know about an engine before they run it.
struct EngineDescription {
    std::string name; ///< in recipes
    std::string title;
    std::string command;
    std::string summary;
    std::vector<Parameter> parameters;
    std::string inspection_hint;      ///< how to pick a place; empty if the engine inspects nothing
    std::vector<std::string> layers;  ///< all that a run can have
    std::vector<std::string> outputs; ///< the extensions that its results can be written as
    SuggestedSweep suggested_sweep;
    std::size_t sources = 0; ///< that a linked input needs; 0 if it takes no link
    std::vector<Outlet> outlets;
    bool can_be_shared = false; ///< one run, by several ranks
};

} // namespace phasor
