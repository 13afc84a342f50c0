#pragma once

#include <QString>

namespace phasor {

/// A widget that knows which files the work reads. The widgets inside it ask it before they write one.
class OutputGuard {
public:
    virtual ~OutputGuard() = default;

    /// Throws an Error if writing there would replace an input.
    virtual void require_safe(const QString& path) const = 0;
};

} // namespace phasor
