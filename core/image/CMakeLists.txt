phasor_room(USES core/device)
