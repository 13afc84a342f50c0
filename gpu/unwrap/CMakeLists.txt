phasor_room(USES gpu/runtime core/unwrap/solver)
