phasor_room(USES core/workbench core/unwrap/solver)
