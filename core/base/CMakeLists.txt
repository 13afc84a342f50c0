phasor_room(EXPOSES fmt::fmt)
