#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace phasor {

/// A failure whose message names the cause in the user's terms.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The request itself is wrong: an unknown name, or a value out of range.
class UsageError : public Error {
public:
    using Error::Error;
};

class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// Unwinds a run that nobody waits for any more.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// What to tell the user about an exception.
std::string explain(const std::exception& error);

} // namespace phasor
