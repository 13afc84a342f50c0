phasor_room(USES core/base)
