phasor_room(USES core/image)
